from itertools import pairwise
from types import SimpleNamespace

import pytest

from mnemo.db import turns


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
