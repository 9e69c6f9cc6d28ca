"""A word index of the encrypted rows, which exists only in memory and only while they are unlocked."""

import sqlite3
import threading

from mnemo.db.connection import Connection, Row, ScopedTables

_COLUMNS = {"note": ("text", "terms", "key"), "message": ("text", "terms")}


class SealedWords(ScopedTables):
    """Its tables are named as the store's are, so that the same queries serve both."""

    def __init__(self, sql: Connection, scope: int) -> None:
        super().__init__(sql, scope)
        self._lock = threading.Lock()
        self._epoch = -1
        self._memory: sqlite3.Connection
        self._newest: dict[str, int] = {}

    def rows(self, query: str, *parameters: object) -> list[Row]:
        if self._sql.cipher is None:
            return []
        with self._lock:
            self._refresh()
            return self._memory.execute(query, parameters).fetchall()

    def _refresh(self) -> None:
        if (epoch := self._sql.value("SELECT value FROM fact WHERE name = 'sealed_epoch'")) != self._epoch:
            self._start_over()
            self._epoch = epoch
        for kind, columns in _COLUMNS.items():
            query = f"""
                SELECT id, scope, {", ".join(f"unseal({column})" for column in columns)} FROM {kind}
                WHERE scope = ? AND id > ? AND typeof(text) = 'blob' ORDER BY id
            """
            if rows := self._sql.rows(query, self._scope, self._newest[kind]):
                names = ", ".join(columns)
                self._memory.executemany(f"INSERT INTO {kind} VALUES (?, ?{', ?' * len(columns)})", rows)
                index = f"INSERT INTO {kind}_words (rowid, {names}) SELECT id, {names} FROM {kind} WHERE id > ?"
                self._memory.execute(index, [self._newest[kind]])
                self._newest[kind] = rows[-1][0]

    def _start_over(self) -> None:
        self._memory = sqlite3.connect(":memory:", check_same_thread=False)
        self._memory.execute("PRAGMA temp_store = MEMORY")
        for kind, columns in _COLUMNS.items():
            self._memory.execute(f"CREATE TABLE {kind} (id INTEGER PRIMARY KEY, scope, {', '.join(columns)})")
            self._memory.execute(self._sql.value("SELECT sql FROM sqlite_master WHERE name = ?", f"{kind}_words"))
            self._newest[kind] = 0
