"""Lets other writers in between the transactions of long work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.db.database import Database

_LONGEST_REST = 0.11  # seconds; a writer that waits for SQLite's lock tries again every tenth


class Turns:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._resting_until = 0.0

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction. If preparing it was too quick for another writer to get the lock, it waits a little first."""
        time.sleep(max(0, self._resting_until - time.monotonic()))
        with self._db.writing():
            start = time.monotonic()
            yield
        end = time.monotonic()
        self._resting_until = end + min(_LONGEST_REST, end - start)
