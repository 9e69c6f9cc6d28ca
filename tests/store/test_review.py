import pytest
from helpers import import_records, said, texts

from mnemo import NotFoundError


def test_only_the_users_durable_statements_are_proposed(store):
    turns = [
        ("user", "run the tests again"),
        ("assistant", "I always use tabs."),
        ("user", "ok. I prefer tabs over spaces."),
    ]
    import_records(store, [{"conversation": "c", "role": role, "text": text} for role, text in turns])
    assert (store.distill().proposals, store.distill().messages) == (1, 0)
    [proposal] = store.review.waiting()
    assert (proposal.text, proposal.kind, proposal.sources) == ("I prefer tabs over spaces.", "note", ("message:3",))
    assert len(store.review.detail(proposal.id).dialogue) == 3
    assert store.list() == []


def test_accepting_makes_a_linked_note_and_undo_takes_it_back(store):
    said(store, "I prefer tabs over spaces.")
    queue = store.review.waiting()
    store.review.accept([queue[0].id], text="Prefers tabs")
    [note] = store.list()
    assert (note.text, note.channel) == ("Prefers tabs", "personal")
    assert texts(store.notes.detail(note.id).sources) == ["I prefer tabs over spaces."]
    store.undo()
    assert (store.list(), store.review.waiting()) == ([], queue)


def test_a_repeat_adds_a_source(store):
    said(store, "I prefer tabs over spaces.")
    said(store, "i prefer tabs over spaces")
    assert [len(proposal.sources) for proposal in store.review.waiting()] == [2]
    store.review.accept(store.review.ids())
    said(store, "I prefer tabs over spaces!")
    assert (store.review.count(), len(store.list()[0].sources)) == (0, 3)


@pytest.mark.parametrize("fate", ["rejected", "forgotten", "edited and forgotten", "erased"])
def test_what_was_turned_down_does_not_return(store, fate):
    said(store, "I prefer tabs over spaces.")
    if fate == "rejected":
        store.review.reject(store.review.ids())
    else:
        [note] = store.review.accept(store.review.ids()).notes
        if "edited" in fate:
            store.notes.edit(note, "Tabs")
        store.eraser.erase([note]) if fate == "erased" else store.forget(note)
    said(store, "I prefer tabs over spaces.")
    assert store.review.waiting() == store.list() == []


def test_a_changed_fact_revises_the_note(store):
    said(store, "I live in Lisbon.", time="2026-01-01T00:00:00Z")
    store.review.accept(store.review.ids())
    said(store, "I moved to Porto.", time="2026-02-01T00:00:00Z")
    [proposal] = store.review.waiting()
    assert (proposal.kind, store.review.detail(proposal.id).nearest.text) == ("revision", "I live in Lisbon.")
    store.review.accept([proposal.id])
    [note] = store.list()
    assert (note.text, texts(store.notes.detail(note.id).revisions)) == ("I moved to Porto.", ["I live in Lisbon."])


@pytest.mark.parametrize("order", [1, -1])
def test_the_newest_statement_on_a_key_waits_in_whatever_order_history_arrives(store, order):
    for text, month in [("I live in Lisbon.", 1), ("I moved to Porto.", 2)][::order]:
        said(store, text, time=f"2026-0{month}-01T00:00:00Z")
    assert texts(store.review.waiting()) == ["I moved to Porto."]


def test_skipping_sends_to_the_back(store):
    said(store, "I prefer tabs over spaces.", "We always deploy on Fridays.")
    first, second = store.review.ids()
    store.review.skip([first])
    assert store.review.ids() == [second, first]
    store.undo()
    assert store.review.ids() == [first, second]


def test_a_decided_proposal_cannot_be_decided_again(store):
    said(store, "I prefer tabs over spaces.", "We always deploy on Fridays.")
    first, second = store.review.ids()
    store.review.reject([first])
    with pytest.raises(NotFoundError, match="no waiting proposal"):
        store.review.accept([second, first])
    assert store.list() == []


def test_what_is_said_in_a_private_channel_stays_there(store):
    public = store.remember("I live in Lisbon", key="user-home")
    said(store, "I moved to Porto.", channel="diary")
    store.channels.edit("diary", privacy="private")
    said(store, "I prefer tabs over spaces.", channel="diary")
    store.review.accept(store.review.ids())
    assert (texts(store.list(channel="diary")), store.list(channel="personal")) == (["I moved to Porto."], [public])
