"""What was to be kept out, or kept private, stays so when features meet."""

import unicodedata

import pytest
from helpers import import_records, said, texts

from mnemo import HeldForReviewError, NotKeptError, Store
from mnemo.core import clock
from mnemo.memory.backups import list_backups, restore_backup


def turn(conversation):
    return {"conversation": conversation, "text": f"Said in {conversation}", "time": clock.local_now().isoformat()}


def test_neither_a_restore_nor_another_agent_lets_it_in(store, home, days_pass):
    import_records(store, [marked := turn("marked")])
    store.back_up()
    days_pass(1)
    store.conversations.mark_private("conversation:1")
    store.conversations.exclude("plain", "excluded")
    excluded = turn("excluded")
    days_pass(1)
    store.pause()
    paused = turn("paused")
    restore_backup(store.home)
    with Store.open(home, agent="other") as other, Store.open(home, user="kim") as kim:
        assert (store.is_paused(), other.is_paused(), kim.is_paused()) == (True, True, False)
        days_pass(1)
        other.resume()
        assert [import_records(each, [excluded, paused]).messages for each in (store, other, kim)] == [0, 0, 2]
    assert (import_records(store, [marked]).messages, store.search("said").messages) == (0, [])


def test_backups_from_a_clock_that_was_wrong_give_way(store, days_pass):
    store.settings.save(embedding_model="off")
    store.remember("Old", pin=True)
    for days in (730, 1, 1, -731):
        days_pass(days)
        store.remember(f"After {days}", pin=True)
        latest = store.maintain().backup
    assert list_backups(store.home)[0].name == restore_backup(store.home).backup == latest


@pytest.mark.parametrize(
    ("test", "text", "options"),
    [
        ("salary, bonus", "The bonus is 5", {}),
        ('"bank account"', "The bank\naccount", {}),
        ("café", unicodedata.normalize("NFD", "The CAFÉ"), {}),
        ("salary", "Five", {"topic": "salary 100k"}),
    ],
)
def test_a_condition_holds_however_it_is_typed(store, test, text, options):
    store.home.channels().write_text(f"conditions:\n  - if_contains: {test}\n    memory: false\n", encoding="utf-8")
    with pytest.raises(NotKeptError):
        store.remember(text, **options)
    with pytest.raises(NotKeptError):
        store.shared.add(f"{text} salary")


def test_an_import_does_not_take_a_conversation_out_of_a_private_channel(store):
    store.channels.create("diary", privacy="private")
    import_records(store, [record := turn("c")], channel="diary")
    report = import_records(store, [record], channel="general")
    assert (report.moved, "stays in its private" in report.skipped[0], store.search("said").messages) == (0, True, [])


def test_a_private_note_is_not_given_away_by_its_source_or_by_a_guess(store):
    store.channels.create("diary", privacy="private")
    said(store, "My therapist is Dr Quill.")
    hidden = store.remember("My therapist is Dr Quill.", channel="diary", sources="message:1")
    assert store.recall("who is my therapist").context == ""
    assert store.assistant().remember(hidden.text)[0].id != hidden.id


def test_an_agents_change_to_a_pin_waits_for_the_person(store):
    pin = store.remember("Standup at 9", key="standup", pin=True)
    for how in ({"key": "standup"}, {"note_id": pin.id}):
        with pytest.raises(HeldForReviewError, match="pinned"):
            store.assistant().remember("Standup at 11", **how)
    assert texts(store.list()) == ["Standup at 9"]
    store.review.accept(store.review.ids())
    assert [(note.text, note.pinned) for note in store.list()] == [("Standup at 11", True)]


def test_a_paste_skips_what_is_known_without_its_subject(store):
    store.remember("I prefer tabs over spaces.")
    assert store.imports.paste("- Prefers tabs over spaces").known == 1
