from itertools import pairwise
from types import SimpleNamespace

import pytest
from mnemo.db.slices import slices

from mnemo.core.incoming import IncomingConversation, IncomingMessage
from mnemo.db import turns
from mnemo.importers import batch
from mnemo.importers.report import ImportReport


@pytest.mark.parametrize("held", [0.02, 0.2, 0.5])
def test_long_work_leaves_a_gap_that_a_waiting_writer_cannot_miss(store, monkeypatch, held):
    clock, gaps = [100.0], []

    def sleep(seconds):
        gaps.append((clock[0], seconds))
        clock[0] += seconds

    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: clock[0], sleep=sleep))
    work = turns.Turns(store._db)
    while clock[0] < 105:
        with work.writing():
            clock[0] += held
    starts = [100, *(start for start, seconds in gaps if seconds > 0.1), clock[0]]
    assert max(later - earlier for earlier, later in pairwise(starts)) < 0.75
    assert sum(seconds for _, seconds in gaps) < 1.5


def test_rows_of_any_number_are_inserted_by_a_few_long_statements():
    cuts = {count: list(slices(range(count))) for count in range(0, 4_000, 7)}
    assert all([row for some in cut for row in some] == list(range(count)) for count, cut in cuts.items())
    assert len({len(some) for cut in cuts.values() for some in cut if len(some) > 100}) == 2


def test_a_batch_grows_when_storing_is_quick_and_shrinks_when_it_is_slow(store, monkeypatch):
    monkeypatch.setattr(batch, "_FIRST_RECORDS", 20)
    work, sizes = batch.Batch(store._db, None, ImportReport()), []
    message = IncomingMessage(IncomingConversation("plain", "c"), 1, "user", "ok")
    for seconds in (0, 0.1, 0.7, 60, 0):
        sizes.append(0)
        while not work.is_full:
            work.take(message)
            sizes[-1] += 1
        with store._db.journal.unrecorded() as change:
            work.store(change, last=False)
        work.pace(seconds)
    assert sizes == [20, 40, 80, 40, 5]
