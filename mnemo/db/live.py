"""What is kept about conversations that are still going on. Losing a row only repeats some work."""

import json
from dataclasses import dataclass, field

from mnemo.core import clock
from mnemo.db.connection import ScopedTables

KEPT_DAYS = 30  # as long as clients keep a conversation that can be resumed
EXPECTED_DAYS = 1  # the client may be waiting for the person to allow the call
_CONVERSATION = "SELECT id FROM conversation WHERE scope = ? AND identity = ?"
_MESSAGES = f"SELECT id FROM message WHERE conversation = ({_CONVERSATION})"


@dataclass(frozen=True, slots=True)
class Briefed:
    given: dict[str, int] = field(default_factory=dict)
    lost_up_to: int = 0
    asked: int | None = None
    prompt: int | None = None


@dataclass(frozen=True, slots=True)
class Bookmark:
    stamp: str = ""
    offset: int = 0
    landmark: int = 0


class LiveTables(ScopedTables):
    """A conversation is named by its identity."""

    def briefed(self, conversation: int) -> Briefed:
        query = "SELECT given, lost_up_to, asked, prompt FROM briefing WHERE scope = ? AND conversation = ?"
        rows = self._sql.rows(query, self._scope, conversation)
        return Briefed(json.loads(rows[0][0]), *rows[0][1:]) if rows else Briefed()

    def set_briefed(self, conversation: int, briefed: Briefed) -> None:
        given = json.dumps(briefed.given)
        self._put("briefing", KEPT_DAYS, conversation, given, briefed.lost_up_to, briefed.asked, briefed.prompt)

    def is_marked_private(self, conversation: int) -> bool:
        return bool(self._sql.rows(f"{_CONVERSATION} AND private", self._scope, conversation))

    def messages(self, conversation: int) -> list[int]:
        return self._sql.column(_MESSAGES, self._scope, conversation)

    def last_prompts(self, conversation: int) -> list[int]:
        """The id of the last message in which the person spoke, if there is one."""
        query = f"{_MESSAGES} AND role = 'user' ORDER BY position DESC LIMIT 1"
        return self._sql.column(query, self._scope, conversation)

    def expect_note(self, fingerprint: int, message: int) -> None:
        self._put("expected_note", EXPECTED_DAYS, fingerprint, message)

    def expected_source(self, fingerprint: int) -> int | None:
        query = "SELECT message FROM expected_note WHERE scope = ? AND fingerprint = ? AND time >= ?"
        return next(iter(self._sql.column(query, self._scope, fingerprint, _ago(EXPECTED_DAYS))), None)

    def stop_expecting(self, fingerprint: int) -> None:
        self._sql.run("DELETE FROM expected_note WHERE scope = ? AND fingerprint = ?", self._scope, fingerprint)

    def bookmark(self, path: int) -> Bookmark:
        query = "SELECT stamp, offset, landmark FROM bookmark WHERE scope = ? AND path = ?"
        return Bookmark(*next(iter(self._sql.rows(query, self._scope, path)), ()))

    def set_bookmark(self, path: int, bookmark: Bookmark) -> None:
        self._put("bookmark", KEPT_DAYS, path, bookmark.stamp, bookmark.offset, bookmark.landmark)

    def _put(self, table: str, days: int, key: int, *values: object) -> None:
        row = (self._scope, key, clock.now(), *values)
        self._sql.run(f"DELETE FROM {table} WHERE time < ?", _ago(days))
        self._sql.run(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)


def _ago(days: int) -> int:
    return clock.now() - days * clock.DAY
