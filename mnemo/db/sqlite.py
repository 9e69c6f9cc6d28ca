"""Opening an SQLite file on any disk, and what its failures mean to a person."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import peewee

from mnemo.core.errors import StorageError

LOCK_WAIT_SECONDS = 120
_CAUSES = {
    "SQLITE_FULL": "the disk that holds {path} is full",
    "SQLITE_IOERR": "the disk refused to read or write {path} (is it full?)",
    "SQLITE_READONLY": "{path} is read-only",
    "SQLITE_CANTOPEN": "cannot open {path}: check that its folder can be written to",
    "SQLITE_BUSY": "another program keeps {path} locked",
    "SQLITE_CORRUPT": "{path} is damaged; `mnemo restore` brings back a backup",
    "SQLITE_NOTADB": "{path} is damaged, or is not a mnemo store; `mnemo restore` brings back a backup",
}


class Sqlite(peewee.SqliteDatabase):
    def __init__(self, path: Path, **pragmas: int) -> None:
        # WAL needs to make files beside the store. Where it cannot, and none are left over, reading still works.
        frozen = not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
        uri = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())  # SQLite's spelling of a network path
        super().__init__(uri + "?immutable=1" * frozen, pragmas=pragmas)
        self.path = path
        self.cramped = False  # a connection was opened for reading only, since the disk had no room

    def _connect(self) -> sqlite3.Connection:
        """Even a reader makes an index of the WAL in a file. With no room for that, it keeps the index in memory."""
        try:
            return self._open(self.database)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_IOERR_SHM", "SQLITE_FULL")):
                raise
        self.cramped = True
        return self._open(f"{self.database}?readonly_shm=1")

    def _open(self, uri: str) -> sqlite3.Connection:
        connection = sqlite3.connect(uri, LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
        try:
            self._add_conn_hooks(connection)  # type: ignore[attr-defined]
        except BaseException:
            connection.close()
            raise
        return connection

    def rollback(self) -> None:
        # On a full disk SQLite has rolled back already, and a second try would hide the real error.
        self.connection().rollback()  # type: ignore[no-untyped-call]

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (peewee.DatabaseError, sqlite3.DatabaseError) as error:
            original = error
            while hasattr(original, "orig"):  # Peewee wraps SQLite's error, and twice while it connects
                original = original.orig
            code = getattr(original, "sqlite_errorname", "")
            if code == "SQLITE_INTERRUPT":
                raise KeyboardInterrupt from None
            if self.cramped and code.startswith("SQLITE_READONLY"):
                raise StorageError(f"the disk that holds {self.path} is full: make room, and start again") from error
            for prefix, cause in _CAUSES.items():
                if code.startswith(prefix):
                    raise StorageError(cause.format(path=self.path)) from error
            raise
