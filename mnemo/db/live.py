"""What is kept about conversations that are still going on. Losing a row only repeats some work."""

import json
from dataclasses import dataclass, field

from mnemo.core import clock
from mnemo.db.connection import ScopedTables

KEPT_DAYS = 30  # as long as clients keep a conversation that can be resumed


@dataclass(frozen=True, slots=True)
class Briefed:
    given: dict[str, int] = field(default_factory=dict)
    lost_up_to: int = 0
    asked: int | None = None


@dataclass(frozen=True, slots=True)
class Bookmark:
    stamp: str = ""
    offset: int = 0
    landmark: int = 0


class LiveTables(ScopedTables):
    def briefed(self, conversation: int) -> Briefed:
        query = "SELECT given, lost_up_to, asked FROM briefing WHERE scope = ? AND conversation = ?"
        rows = self._sql.rows(query, self._scope, conversation)
        return Briefed(json.loads(rows[0][0]), *rows[0][1:]) if rows else Briefed()

    def set_briefed(self, conversation: int, briefed: Briefed) -> None:
        self._put("briefing", conversation, json.dumps(briefed.given), briefed.lost_up_to, briefed.asked)

    def bookmark(self, path: int) -> Bookmark:
        query = "SELECT stamp, offset, landmark FROM bookmark WHERE scope = ? AND path = ?"
        return Bookmark(*next(iter(self._sql.rows(query, self._scope, path)), ()))

    def set_bookmark(self, path: int, bookmark: Bookmark) -> None:
        self._put("bookmark", path, bookmark.stamp, bookmark.offset, bookmark.landmark)

    def _put(self, table: str, key: int, *values: object) -> None:
        now = clock.now()
        self._sql.run(f"DELETE FROM {table} WHERE time < ?", now - KEPT_DAYS * clock.DAY)
        self._sql.run(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?, ?, ?, ?)", self._scope, key, now, *values)
