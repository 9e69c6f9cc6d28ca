import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import import_records, said, sql, texts
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo import MergeRequest, MnemoError, Store
from mnemo.db import cipher

channel = st.sampled_from(["general", "work", "a", "b"])
text = st.sampled_from(["One", "Two", "北京 C++", "I prefer tabs over spaces."])
key = st.sampled_from([None, "k", "user-home"])
ids = st.lists(st.integers(1, 5), min_size=1, max_size=2)


def step(function, *arguments):
    return st.tuples(st.just(function), *arguments)


steps = st.lists(
    st.one_of(
        step(
            lambda store, *a: store.remember(a[0], channel=a[1], key=a[2], pin=a[3]), text, channel, key, st.booleans()
        ),
        step(lambda store, some, new, name: store.notes.edit(some[0], new, key=name), ids, text, key),
        step(lambda store, some: store.notes.forget(some), ids),
        step(lambda store, some: store.notes.restore(some), ids),
        step(lambda store, some, on: store.notes.pin(some, on), ids, st.booleans()),
        step(lambda store, some, to: store.notes.move(some, to), ids, channel),
        step(
            lambda store, verb, some: getattr(store.review, verb)(some),
            st.sampled_from(["accept", "reject", "skip"]),
            ids,
        ),
        step(
            lambda store, verb, name: getattr(store.channels, verb)(name),
            st.sampled_from(["archive", "restore", "clear"]),
            channel,
        ),
        step(lambda store, some, tier: store.notes.promote(some, tier), ids, st.sampled_from([None, "ephemeral"])),
        step(lambda store, name, on: store.channels.edit(name, encryption=on, keywords="two"), channel, st.booleans()),
        step(lambda store, new, name: store.assistant().remember(new, key=name), text, key),
        step(lambda store, to: store.conversations.move("conversation:1", to), channel),
        step(lambda store, on: store.conversations.mark_private("conversation:1", on), st.booleans()),
        step(lambda store: store.consolidation.run()),
        step(lambda store: store.agents.clear()),
        step(lambda store, old, new: store.channels.rename(old, new), channel, channel),
        step(
            lambda store, *a: store.merge.apply(MergeRequest(*a)),
            st.lists(channel, min_size=1, max_size=3),
            channel,
            st.sampled_from(["keep-all", "drop-duplicates", "newest-wins"]),
        ),
        step(
            lambda store, new, to: import_records(
                store, [{"text": new}, {"conversation": "c", "text": new}], channel=to
            ),
            text,
            channel,
        ),
    ),
    min_size=3,
    max_size=14,
)
TABLES = ["note", "note_source", "revision", "channel", "conversation", "message"]
QUEUE = ["proposal", "proposal_source"]


@pytest.fixture(autouse=True)
def cheap_guesses(monkeypatch):
    monkeypatch.setattr(cipher, "_COST", 2**4)


def fill(store):
    store.vault.set_up("correct horse")
    store.remember("One", channel="a", key="k")
    store.remember("Two", channel="b", key="k")
    store.remember("One", channel="b", key="user-home")
    said(store, "I prefer tabs over spaces.", "I live in Lisbon.", "We always deploy on Fridays.")


def play(store, chosen):
    for function, *arguments in chosen:
        with suppress(MnemoError):
            function(store, *arguments)


def assert_consistent(store):
    home = store.home.path
    counted = sql(home, "SELECT channel, state, topic, notes FROM note_count WHERE notes != 0 ORDER BY 1, 2, 3")
    assert counted == sql(home, "SELECT channel, state, topic, count(*) FROM note GROUP BY 1, 2, 3 ORDER BY 1, 2, 3")
    for index in ("note_words", "message_words"):
        sql(home, f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
    for kind in ("note", "message"):
        covered = f"SELECT owner FROM {kind}_vector UNION SELECT owner FROM {kind}_unembedded ORDER BY 1"
        assert sql(home, covered) == sql(home, f"SELECT id FROM {kind}_in_clear ORDER BY 1")
    counted = sql(home, "SELECT conversation, messages FROM conversation_count WHERE messages ORDER BY 1")
    assert counted == sql(home, "SELECT conversation, count(*) FROM message GROUP BY 1 ORDER BY 1")
    for table, field in (("note", "text"), ("conversation", "name")):
        mismatched = f"JOIN channel ON channel.id = channel WHERE encrypted != (typeof({table}.{field}) = 'blob')"
        assert sql(home, f"SELECT * FROM {table} {mismatched}") == []
    assert (store.damage(), store.problems()) == ([], [])
    assert not any(each.archived and each.notes for each in store.channels.all())
    assert not store.channels.get(store.remember("There is always somewhere to save").channel).archived


@settings(max_examples=40)
@given(steps)
def test_undoing_everything_restores_every_row(chosen):
    with tempfile.TemporaryDirectory() as folder, Store.open(Path(folder, "home")) as store:
        fill(store)
        home, start = store.home.path, store.history.recent(1)[0].id
        before = {table: sql(home, f"SELECT * FROM {table}") for table in TABLES + QUEUE}
        play(store, chosen)
        was_encrypted = sql(home, "SELECT 1 FROM inverse WHERE field = 'encrypted'")
        for change in store.history.recent(100):
            if change.id > start:
                assert store.undo(change.id).left_alone == []
        # Encrypting drops proposals for good, and consolidation's own are not changes.
        for table in TABLES:
            assert sql(home, f"SELECT * FROM {table}") == before[table]
        for table in [] if was_encrypted else QUEUE:
            assert set(sql(home, f"SELECT * FROM {table}")) >= set(before[table])
        assert_consistent(store)


@settings(max_examples=40)
@given(steps, st.lists(st.integers(1, 16), min_size=2, max_size=8))
def test_undoing_out_of_order_leaves_a_consistent_store(chosen, changes):
    with tempfile.TemporaryDirectory() as folder, Store.open(Path(folder, "home")) as store:
        fill(store)
        play(store, [*chosen, *((Store.undo, change) for change in changes)])
        assert_consistent(store)


def test_an_undo_that_would_leave_everything_alone_is_refused_and_stays_possible(store):
    note = store.remember("First")
    edit = store.notes.edit(note.id, "Second").change
    store.notes.edit(note.id, "Third")
    with pytest.raises(MnemoError, match=f"was not undone.*: note {note.id};"):
        store.undo(edit)
    assert (texts(store.list()), texts(store.notes.detail(note.id).revisions)) == (["Third"], ["Second", "First"])
    store.undo()
    assert (store.undo().change.id, texts(store.list())) == (edit, ["First"])


def test_an_undo_takes_back_what_it_can(store):
    notes = [store.remember(text).id for text in ("One", "Two")]
    moved = store.notes.move(notes, "work").change
    store.notes.move(notes[0], "personal")
    assert store.undo(moved).left_alone == [f"note {notes[0]}"]
    assert (store.history.get(moved).undone, store.notes.get(notes[1]).channel) == (True, "general")


def test_undo_passes_over_what_mnemo_did_by_itself(store, days_pass):
    store.remember("Soon stale")
    store.remember("I live in Lisbon")
    days_pass(31)
    store.maintain()
    assert store.undo().summary == "Undid: Saved note 2 in personal"


def test_nothing_to_undo(store):
    change = store.notes.save("One").change
    store.undo()
    with pytest.raises(MnemoError, match="nothing to undo"):
        store.undo()
    with pytest.raises(MnemoError, match="undone already"):
        store.undo(change)
