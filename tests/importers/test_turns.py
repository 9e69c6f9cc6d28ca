from itertools import pairwise
from types import SimpleNamespace

import pytest
from helpers import sql

from mnemo.core.incoming import IncomingConversation, IncomingMessage
from mnemo.db import turns
from mnemo.db.tables import NoteSource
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


def test_rows_of_any_number_are_inserted_in_order(store):
    for count in (0, 1, 39, 40, 241, 1_000, 2_477):
        rows = [{"note": 1, "message": count * 10_000 + number} for number in range(count)]
        store.remember("A note")
        ids = store._db._sql.insert(NoteSource, rows)
        stored = dict(sql(store.home.path, "SELECT id, message FROM note_source"))
        assert [stored[each] for each in ids] == [row["message"] for row in rows]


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
