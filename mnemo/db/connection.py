"""One SQLite file: running queries and transactions."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import peewee

from mnemo.core.errors import MnemoError, StoppedError, StorageError
from mnemo.db.sqlite import Sqlite

if TYPE_CHECKING:
    from mnemo.db.cipher import Cipher

_BRIEF_WAIT_MILLISECONDS = 100
_STEPS_BETWEEN_LOOKS = 200_000
# The driver keeps its last 128 statements, and a long INSERT takes megabytes, so they come in a few lengths only.
# SQLite takes 32,766 values in one, and no table has more than 32 fields.
_INSERTED_ROWS = (1_000, 200, 40)
_CACHE_KIB, _LARGE_CACHE_KIB = 16_000, 96_000

Query = Any  # a Peewee query, or SQL text
Row = tuple[Any, ...]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.catching_up = False
        self.after_commit: list[Callable[[], object]] = []
        self.on_rollback: list[Callable[[], object]] = []
        self.cancelled: Callable[[], bool] | None = None


class Connection:
    """Each thread that uses it gets its own SQLite connection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sqlite = Sqlite(
            path, foreign_keys=1, secure_delete=1, cache_size=-_CACHE_KIB, journal_size_limit=16_000_000
        )
        self.cipher: Cipher | None = None  # None while encrypted channels are locked
        self.before_use: Callable[[], None] = lambda: None  # brings in what was changed outside the database
        self.tell: Callable[[str], None] = lambda _: None  # what long work is doing; "" when it has ended
        self.refusal: str | None = None  # why nothing may be written
        self._thread = _PerThread()
        for function in (self.seal, self.unseal, casefold):
            self._sqlite.register_function(function, function.__name__, 1)

    def seal(self, value: Any) -> Any:
        """Also a function of SQL. None while locked."""
        return value if value is None or isinstance(value, bytes) else self.cipher and self.cipher.seal(value)

    def unseal(self, value: Any) -> Any:
        """Also a function of SQL. None while locked."""
        return self.cipher and self.cipher.open(value) if isinstance(value, bytes) else value

    def among_secret(self, field: Any, values: Iterable[int | str]) -> Any:
        """`among`, for a field that may be encrypted."""
        if self.cipher is None:
            return among(field, values)
        both = "(SELECT value FROM json_each(?) UNION ALL SELECT seal(value) FROM json_each(?))"
        return field.in_(peewee.SQL(both, [json.dumps(list(values))] * 2))

    def catch_up(self) -> None:
        if not (self._thread.catching_up or self._sqlite.in_transaction()):
            self._thread.catching_up = True
            try:
                self.before_use()
            finally:
                self._thread.catching_up = False

    def after_commit(self, work: Callable[[], object]) -> None:
        self._thread.after_commit.append(work)

    def on_rollback(self, work: Callable[[], object]) -> None:
        """For taking back what a transaction did to a file."""
        self._thread.on_rollback.append(work)

    def close(self) -> None:
        self._sqlite.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that takes the write lock first, so that writers queue instead of failing."""
        if self.refusal:
            raise StorageError(self.refusal)
        self.catch_up()
        if self._sqlite.in_transaction():
            with self._transaction():
                yield
            return
        if self._sqlite.cramped:  # there may be room by now
            self.close()
        after_commit = self._thread.after_commit = []
        on_rollback = self._thread.on_rollback = []
        try:
            with self._transaction(), self._interruptible(self._thread.cancelled):
                self._sqlite.cramped = False
                yield
        except BaseException:
            for work in reversed(on_rollback):
                with suppress(MnemoError):
                    work()
            raise
        if not self._thread.catching_up:
            self._thread.cancelled = None  # to stop now would leave the work half done
        for work in after_commit:
            work()

    @contextmanager
    def stoppable(self, cancelled: Callable[[], bool]) -> Iterator[None]:
        """Until this thread's first commit, a long transaction is rolled back once `cancelled` says so."""
        self._thread.cancelled = cancelled
        try:
            yield
        except KeyboardInterrupt:
            if self._thread.cancelled is not None and cancelled():
                raise StoppedError("stopped; nothing was changed") from None
            raise
        finally:
            self._thread.cancelled = None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._sqlite.explained(), self._sqlite.transaction("IMMEDIATE"):
            yield

    @contextmanager
    def roomy(self) -> Iterator[None]:
        """For a transaction that rewrites many rows, whose index pages would otherwise be written again and again."""
        self.run(f"PRAGMA cache_size = -{_LARGE_CACHE_KIB}")
        self.run(f"PRAGMA wal_autocheckpoint = {_LARGE_CACHE_KIB // 4}")
        try:
            yield
        finally:
            self.run(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self.run("PRAGMA wal_autocheckpoint = 1000")  # pages, SQLite's default

    @contextmanager
    def doing(self, what: str) -> Iterator[None]:
        """For long statements outside a transaction."""
        self.tell(what)
        try:
            with self._interruptible(None):
                yield
        finally:
            self.tell("")

    @contextmanager
    def _interruptible(self, cancelled: Callable[[], bool] | None) -> Iterator[None]:
        """Python sees Ctrl-C only while its own code runs, so SQLite calls some now and then in any case."""
        with self._sqlite.explained():
            connection = self._sqlite.connection()
        connection.set_progress_handler(cancelled or (lambda: False), _STEPS_BETWEEN_LOOKS)
        try:
            yield
        finally:
            connection.set_progress_handler(None, 0)
        if cancelled and cancelled():
            raise KeyboardInterrupt  # as an interrupted statement does

    def write_if_free(self, work: Callable[[], object]) -> None:
        """For bookkeeping that a read leaves behind: it is dropped if the store is busy or cannot be written."""
        patience = self.value("PRAGMA busy_timeout")
        self.run(f"PRAGMA busy_timeout = {min(patience, _BRIEF_WAIT_MILLISECONDS)}")
        try:
            with suppress(StorageError), self.writing():
                work()
        finally:
            self.run(f"PRAGMA busy_timeout = {patience}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Makes several reads see the same moment."""
        self.catch_up()
        with self._sqlite.explained(), self._sqlite.transaction():
            yield

    def run(self, query: Query, *parameters: object) -> sqlite3.Cursor:
        with self._sqlite.explained():
            cursor: sqlite3.Cursor = (
                self._sqlite.execute_sql(query, parameters) if isinstance(query, str) else self._sqlite.execute(query)
            )
            return cursor

    def rows(self, query: Query, *parameters: object) -> list[Row]:
        with self._sqlite.explained():
            return self.run(query, *parameters).fetchall()

    def column(self, query: Query, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    def value(self, query: Query, *parameters: object) -> Any:
        return next(iter(self.column(query, *parameters)), None)

    def insert(self, table: type[peewee.Model], rows: Sequence[Mapping[str, object]], ignore: bool = False) -> range:
        """Adds rows that all have the same fields, and returns their ids.

        Peewee takes longer to spell a large INSERT than SQLite does to run it, and FTS5 flushes its index after
        each statement, so this writes a few long statements itself.
        """
        if not rows:
            return range(0)
        head = f"INSERT {'OR IGNORE' if ignore else ''} INTO {name_of(table)} ({', '.join(rows[0])}) VALUES "
        marks = f"({','.join('?' * len(rows[0]))})"
        start = last = 0
        while left := len(rows) - start:
            length = next((each for each in _INSERTED_ROWS if each <= left), left)
            values = [value for row in rows[start : start + length] for value in row.values()]
            last = self.run(head + ",".join([marks] * length), *values).lastrowid or 0
            start += length
        return range(last - len(rows) + 1, last + 1)

    def copy_to(self, other: "Connection") -> None:
        """Replaces the other's contents in one transaction, which its other users then see."""
        with other._sqlite.explained():
            self._sqlite.connection().backup(other._sqlite.connection())

    def run_script(self, script: str) -> None:
        """Runs all of the script or none of it."""
        with self._sqlite.explained():
            try:
                self._sqlite.connection().executescript(f"BEGIN IMMEDIATE;\n{script}\nCOMMIT;")
            finally:
                self._sqlite.rollback()


class Prepared:
    """A query for the rows with given ids, spelt once: Peewee takes longer to spell it than SQLite does to run it."""

    def __init__(self, query: Query, table: Any) -> None:
        self._query, self._table = query, table

    @cached_property
    def _spelt(self) -> tuple[str, list[object]]:
        query = self._query.where(among(self._table.scope + 0, []), among(self._table.id, []))
        text, parameters = peewee.SqliteDatabase(None).get_sql_context().sql(query).query()
        return text, parameters[:-2]

    def rows(self, sql: Connection, scopes: Sequence[int], ids: Sequence[int]) -> list[Row]:
        """Those that exist, in the order asked for."""
        text, parameters = self._spelt
        found = {row[0]: row for row in sql.rows(text, *parameters, json.dumps(scopes), json.dumps(list(ids)))}
        return [found[each] for each in ids if each in found]


class ScopedTables:
    """Base of the classes that read and write one scope's rows."""

    def __init__(self, sql: Connection, scope: int) -> None:
        self._sql = sql
        self._scope = scope


class SharingTables(ScopedTables):
    """Base of those that also read the agent's shared memory."""

    def __init__(self, sql: Connection, scope: int, shared: int) -> None:
        super().__init__(sql, scope)
        self._shared = shared


def casefold(text: str | None) -> str | None:
    """SQLite's own lower() knows only ASCII."""
    return text and text.casefold()


def opened(field: Any) -> Any:
    """A field that may be encrypted, in the clear. NULL while it is locked."""
    return peewee.Case(None, [(is_sealed(field), peewee.fn.unseal(field))], field)


def is_sealed(field: Any) -> Any:
    return peewee.fn.typeof(field) == peewee.SQL("'blob'")


def name_of(table: type[peewee.Model]) -> str:
    return str(table._meta.table_name)


def among(field: Any, values: Iterable[int | str]) -> Any:
    """`field IN values`, for any number of values."""
    return field.in_(peewee.SQL("(SELECT value FROM json_each(?))", [json.dumps(list(values))]))
