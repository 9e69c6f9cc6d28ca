import pytest
from helpers import texts

from mnemo import MnemoError, State


def test_a_new_store_has_three_channels(store):
    assert {each.name: each.retention_days for each in store.channels.all()} == {
        "general": 30,
        "personal": None,
        "work": 365,
    }


def test_routing_follows_a_rename(store):
    store.remember("Before")
    store.channels.rename("general", "Inbox")
    store.remember("After")
    assert store.channels.get("inbox").notes == 2


def test_archiving_takes_the_notes_along_and_restoring_brings_back_only_those(store):
    store.channels.create("old", keywords="legacy")
    store.remember("The legacy API is frozen")
    store.forget(store.remember("Dropped", channel="old").id)
    store.channels.archive("old")
    assert (store.list(), store.notes.count(State.ARCHIVED)) == ([], 1)
    assert store.remember("More legacy talk").channel == "general"
    with pytest.raises(MnemoError, match="archived"):
        store.remember("Late", channel="old")
    store.channels.restore("old")
    assert texts(store.list(channel="old")) == ["The legacy API is frozen"]


def test_clearing_forgets_one_channel(store):
    store.remember("One", channel="work")
    store.remember("Two")
    store.channels.clear("work")
    assert texts(store.list()) == ["Two"]
    store.undo()
    assert store.channels.get("work").notes == 1


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda channels: channels.create("WORK"), "already a channel"),
        (lambda channels: channels.rename("work", "general"), "already a channel"),
        (lambda channels: channels.create("[bold]"), "cannot name"),
        (lambda channels: channels.create("x" * 65), "at most 64"),
        (lambda channels: channels.create("a", retention="soon"), "like 7d"),
        (lambda channels: channels.create("a", retention="0d"), "like 7d"),
        (lambda channels: channels.create("a", privacy="hush"), "normal, private"),
        (lambda channels: channels.archive("general"), "cannot be archived"),
        (lambda channels: channels.clear("wrok"), "did you mean work"),
    ],
)
def test_refusals(store, attempt, cause):
    before = store.channels.all()
    with pytest.raises(MnemoError, match=cause):
        attempt(store.channels)
    assert store.channels.all() == before
