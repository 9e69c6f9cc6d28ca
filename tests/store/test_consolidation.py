import numpy as np
import pytest
from helpers import import_records, said, texts

from mnemo import NotFoundError, State
from mnemo.consolidation import neighbours


def add(store, *notes, channel="work"):
    """An import adds without superseding, so both of a pair get in."""
    for number, text in enumerate(notes):
        import_records(store, [{"text": text, "channel": channel, "time": f"2026-01-{number + 1:02}"}])
    ids = {note.text: note.id for note in store.list()}
    return [ids[text] for text in notes]


def night(store):
    if store.meaning.status().on:
        store.meaning.fill(lambda: False, lambda _: None)
    return store.consolidation.run()


def test_duplicates_merge_facts_are_replaced_and_revert_is_for_good(either_way):
    store = either_way
    said(store, "one", "two")
    add(store, "I live in Lisbon", "I moved to Porto", "Tea at four")
    for text, source in (("We don't deploy on Fridays", "message:1"), ("We do not deploy on Fridays", "message:2")):
        store.remember(text, channel="work", sources=source)
    before = store.list()
    done = night(store)
    assert done.summary == store.history.recent()[0].summary == "5 memories became 3"
    assert {(each.note.state_reason, each.kept.text) for each in done.details} == {
        ("a duplicate", "We don't deploy on Fridays"),
        ("replaced by a newer fact", "I moved to Porto"),
    }
    assert store.search("deploy").notes[0].sources == ("message:1", "message:2")
    assert "Lisbon" not in store.recall("where do I live, Lisbon?", preview=True, include_archived=True).context
    store.consolidation.revert()
    assert store.list() == before
    store.notes.move([note.id for note in before], "elsewhere")
    assert (night(store).change, store.review.count()) == (None, 0)


def test_false_duplicates_are_never_merged(either_way):
    pairs = ["Use port 8080", "Use port 8081", "I like tea", "I don't like tea", "My son is 4", "My daughter is 4"]
    add(either_way, *pairs)
    night(either_way)
    assert sorted(texts(either_way.list())) == sorted(pairs)
    assert "duplicate" not in {each.kind for each in either_way.review.waiting()}


def test_what_is_unsure_is_proposed(either_way):
    store = either_way
    old, new = add(store, "The staging server uses port 8080", "The staging server uses port 9090")
    assert night(store).proposals == 1
    [proposal] = store.review.waiting()
    assert (proposal.kind, store.review.detail(proposal.id).nearest.id) == ("replacement", old)
    store.forget(new)
    assert store.review.count() == 0
    store.undo()
    store.review.accept(proposal.id)
    assert (store.notes.get(old).state, store.notes.get(old).successor) == (State.ARCHIVED, new)
    store.undo()
    assert (len(store.list()), store.review.count()) == (2, 1)


@pytest.mark.parametrize("protect", ["pin", "promote"])
def test_pinned_and_permanent_notes_are_never_touched(store, protect):
    ids = add(
        store, "I live in Lisbon", "I moved to Porto", "We don't deploy on Fridays", "We do not deploy on Fridays"
    )
    getattr(store.notes, protect)([ids[0], ids[3]])
    before = store.list()
    night(store)
    assert (store.list(), store.review.count()) == (before, 0)


def test_a_correction_outweighs_a_newer_fact(store):
    old, _ = add(store, "I live in Lisbon", "I moved to Porto")
    store.notes.edit(old, topic="corrections")
    night(store)
    assert (len(store.list()), "correction" in store.review.waiting()[0].reason) == (2, True)


def test_many_copies_become_one(store):
    add(
        store,
        *(f"{start} {verb} deploy on Fridays" for start in ("We", "we just") for verb in ("don't", "do not", "don’t")),
    )
    for name in "abcdefgh":
        store.remember("Tea at four", channel=name)
    store.notes.move([note.id for note in store.list()], "work")
    night(store)
    assert texts(store.list()).count("Tea at four") == 1


def test_it_runs_once_a_night_retires_only_stale_agent_notes_and_can_be_off(store, days_pass):
    store.settings.save(embedding_model="off")
    store.assistant().remember("An aside", channel="personal")
    store.remember("Mine", channel="personal")
    store.maintain()
    days_pass(0.5)
    assert "consolidate" not in store.jobs.due()
    days_pass(0.2)
    assert "consolidate" in store.jobs.due()
    days_pass(200)
    store.settings.save(consolidate=False)
    assert store.maintain().consolidated is None
    store.settings.save(consolidate=True)
    assert (store.maintain().consolidated, texts(store.list())) == ("2 memories became 1", ["Mine"])


def test_shared_memory_is_only_ever_cleaned(store):
    store.settings.save(embedding_model="off")
    for text in ("We don't deploy on Fridays", "We do not deploy on Fridays"):
        store.shared.add(text)
    store.remember("We use Postgres")
    store.maintain()
    assert (len(store.shared.list()), store.shared_consolidation.last().summary) == (1, "2 memories became 1")
    store.shared_consolidation.revert()
    assert len(store.shared.list()) == 2


def test_buckets_find_the_close_pairs_that_a_full_scan_does(monkeypatch):
    chance = np.random.default_rng(1)
    vectors = np.repeat(chance.normal(size=(2000, 64)), 2, axis=0) + chance.normal(size=(4000, 64)) * 0.2
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    everything = neighbours.close_pairs(vectors, np.ones(4000, bool), 0.9)
    monkeypatch.setattr(neighbours, "_ALL_WITH_ALL", 0)
    monkeypatch.setattr(neighbours, "_BUCKET_ROWS", 100)
    assert len(neighbours.close_pairs(vectors, np.ones(4000, bool), 0.9)) > 0.97 * len(everything) > 1900


@pytest.mark.parametrize("which", [0, 1])
@pytest.mark.parametrize(
    "how", [lambda notes, id: notes.edit(id, "Lunch is at one"), lambda notes, id: notes.move(id, "b")]
)
def test_a_proposal_about_two_notes_waits_only_while_both_are_as_they_were(store, which, how):
    ids = add(store, "The staging server uses port 8080", "The staging server uses port 9090")
    night(store)
    [proposal] = store.review.ids()
    how(store.notes, ids[which])
    with pytest.raises(NotFoundError):
        store.review.accept(proposal)
    store.undo()
    assert store.review.ids() == [proposal]


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_accepting_does_not_decide_which_fact_is_newer(store, order):
    said(store, "Our staging server uses port 8080.", time="2025-12-20T12:00:00Z")
    said(store, "Our staging server uses port 9090.", time="2025-12-28T12:00:00Z")
    for proposal in sorted(store.review.ids())[::order]:
        store.review.accept(proposal)
    night(store)
    store.review.accept_all()
    assert [(note.text[-5:], note.updated.day) for note in store.list()] == [("9090.", 28)]
