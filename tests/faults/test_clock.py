"""A clock that is wrong for a while, and is then put right."""

import pytest
from helpers import texts

from mnemo import State


@pytest.mark.parametrize("days", [3_650, -3_650])
def test_a_jump_loses_nothing_and_stops_no_job(store, days_pass, days):
    store.settings.save(embedding_model="off", backups=1)
    store.remember("Before the jump")
    days_pass(days)
    store.remember("I prefer tea")
    store.maintain()
    days_pass(-days + 2)
    store.remember("After the jump")
    assert {"expire", "consolidate", "back up"} <= set(store.jobs.due())
    made = store.maintain(background=True).backup
    assert [backup.name for backup in store.home.path.glob("backups/*")] == [made]
    assert store.undo().summary == "Undid: Saved note 3 in general"
    assert store.notes.count() + store.notes.count(State.ARCHIVED) == 2
    store.notes.restore(1)
    assert sorted(texts(store.list())) == ["Before the jump", "I prefer tea"]
