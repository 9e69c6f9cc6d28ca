"""Lets other writers in between the transactions of long work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.db.database import Database

# In seconds. A writer that waits for SQLite's lock tries again every tenth, and so can miss a shorter gap.
_GAP = 0.11
_LONGEST_WITHOUT_GAP = 0.6


class Turns:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._last_gap = self._started = self._ended = 0.0

    @property
    def held(self) -> float:
        """For how many seconds the last transaction had the lock."""
        return self._ended - self._started

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction. It waits a little first, if another as long as the last would keep other writers out."""
        now = time.monotonic()
        if now + self.held - self._last_gap > _LONGEST_WITHOUT_GAP:
            time.sleep(max(0, self._ended + _GAP - now))
            self._last_gap = time.monotonic()
        with self._db.writing():
            self._started = time.monotonic()
            yield
        self._ended = time.monotonic()
