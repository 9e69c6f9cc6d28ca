from itertools import count

import pytest
from helpers import import_records, said, texts

from mnemo import MergeRequest, MnemoError, State, StoppedError, View


@pytest.fixture
def two(store, days_pass):
    store.channels.create("a", keywords="alpha", retention="90d")
    store.channels.create("b", keywords="beta, ALPHA", retention="1y")
    store.remember("Same text", channel="a", pin=True)
    store.remember("Release on Monday", channel="a", key="day")
    days_pass(1)
    store.remember("same text.", channel="b")
    store.remember("Release on Friday", channel="b", key="day")
    return store


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("keep-all", {"Same text", "same text.", "Release on Monday", "Release on Friday"}),
        ("drop-duplicates", {"same text.", "Release on Monday", "Release on Friday"}),
        ("newest-wins", {"same text.", "Release on Friday"}),
    ],
)
def test_strategies_do_what_their_preview_said_and_undo_reverts_them(two, strategy, expected):
    before = two.list(), two.channels.all()
    request = MergeRequest(["a", "b"], "both", strategy)
    assert two.merge.preview(request).notes == len(expected)
    assert (two.list(), two.channels.all()) == before
    two.merge.apply(request)
    assert set(texts(two.list(channel="both"))) == expected
    assert any(note.pinned for note in two.list())
    assert [each.name for each in two.channels.all() if each.archived] == ["a", "b"]
    assert two.undo().left_alone == []
    assert (two.list(), two.channels.all()) == before


def test_a_choice_settles_one_conflict(two):
    [conflict] = two.merge.preview(MergeRequest(["a"], "b")).conflicts
    two.merge.apply(MergeRequest(["a"], "b", "newest-wins", keep={"day": conflict.notes[-1]}))
    assert texts(two.list(key="day")) == ["Release on Monday"]
    assert "Release on Friday" in texts(two.notes.page(View(state=State.ARCHIVED)))


def test_keywords_names_and_default_routing_follow(two):
    two.merge.apply(MergeRequest(["a", "b", "general"], "both"))
    assert two.channels.get("both").keywords == ("alpha", "beta")
    saved = [two.remember("The beta is out"), two.remember("By old name", channel="a"), two.remember("Anything")]
    assert {note.channel for note in saved} == {"both"}


@pytest.mark.parametrize("into", ["a", "new", "general"])
def test_no_note_expires_sooner(two, into):
    before = {note.id: note.expires for note in two.list()}
    two.merge.apply(MergeRequest(["a", "b"], into))
    assert all(note.expires is before[note.id] is None or note.expires >= before[note.id] for note in two.list())


def test_the_duplicate_that_stays_has_all_sources_and_the_longest_life(store, days_pass):
    store.remember("We always deploy on Fridays", channel="a")
    days_pass(20)
    store.remember("We always deploy on Fridays", channel="b", key="day", tier="ephemeral")
    said(store, "We always deploy on Fridays")
    latest = max(note.expires for note in store.list())
    store.merge.apply(MergeRequest(["a", "b"], "c", "drop-duplicates"))
    [note] = store.list()
    assert (note.key, note.sources) == ("day", ("message:1",))
    assert note.expires >= latest


def test_a_permanent_note_is_never_dropped(store, days_pass):
    store.remember("Old", channel="a", key="k", tier="permanent")
    days_pass(1)
    store.remember("New", channel="b", key="k")
    store.merge.apply(MergeRequest(["a", "b"], "c", "newest-wins"))
    assert set(texts(store.list())) == {"Old", "New"}


def test_privacy_and_retention_loosen_only_by_choice(two):
    two.channels.edit("a", privacy="private")
    said(two, "A hidden message", channel="a")
    two.merge.apply(MergeRequest(["a"], "b"))
    found = two.search("Monday hidden")
    assert (found.notes, found.messages) == ([], [])
    two.undo()

    chosen = MergeRequest(["a"], "b", retention="100d", privacy="normal")
    plan = two.merge.preview(chosen)
    assert (plan.exposed, plan.shortened) == (["a"], 2)
    two.merge.apply(chosen)
    assert (two.channels.get("b").retention_days, texts(two.search("Monday").notes)) == (100, ["Release on Monday"])


def test_reverting_an_older_merge_keeps_later_work_and_names_it(two):
    merge = two.merge.apply(MergeRequest(["a", "b"], "both")).change
    monday, friday = sorted(two.list(key="day"), key=lambda note: note.id)
    two.notes.edit(monday.id, "Release on Tuesday")
    two.notes.move([friday.id], "work")
    two.remember("Saved afterwards", channel="both")
    assert two.undo(merge).left_alone == ["channel both", f"note {friday.id}"]
    where = {note.text: note.channel for note in two.list()}
    assert (where["Release on Tuesday"], where["Release on Friday"], where["Saved afterwards"]) == ("a", "work", "both")


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (MergeRequest(["a"], "a"), "other than its target"),
        (MergeRequest(["a", "nope"], "c"), 'no channel "nope"'),
        (MergeRequest(["a", "b"], "c", "fastest"), "strategy must be"),
        (MergeRequest(["a", "b"], "c", keep={"day": 1}), "not one of the notes"),
        (MergeRequest(["a", "b"], "c", keep={"night": 1}), "no conflict"),
    ],
)
def test_refusals_change_nothing(two, request_, cause):
    before = two.list(), two.channels.all()
    with pytest.raises(MnemoError, match=cause):
        two.merge.apply(request_)
    assert (two.list(), two.channels.all()) == before


def test_the_winner_of_a_conflict_lives_as_long_as_the_loser_would(store, days_pass):
    store.remember("Old", channel="personal", key="k")
    days_pass(1)
    winner = store.remember("New", channel="work", key="k", tier="ephemeral")
    store.merge.apply(MergeRequest("work", "personal", "newest-wins"))
    assert [(note.id, note.expires) for note in store.list()] == [(winner.id, None)]


def test_a_merge_that_is_stopped_at_any_point_changes_nothing(store, home):
    import_records(store, [{"text": f"Fact {number}", "channel": "ab"[number % 2]} for number in range(3_000)])
    store.channels.edit("a", keywords="alpha")
    before = store.list(), store.channels.all(), store.home.channels().read_text()
    for patience in count():
        looks = count()
        try:
            with store.stoppable(lambda: next(looks) >= patience):  # noqa: B023
                store.merge.apply(MergeRequest(["a", "b"], "c"))
            break
        except StoppedError:
            assert (store.list(), store.channels.all(), store.home.channels().read_text()) == before
    assert (patience > 2, store.channels.get("c").notes, store.damage()) == (True, 3_000, [])
