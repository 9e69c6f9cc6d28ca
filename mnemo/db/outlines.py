"""The few facts about each row that the ranker needs, read by the hundred thousand."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from mnemo.db.blocks import Run
from mnemo.db.connection import Row, ScopedTables

NO_TIME = -(2**62)
SEPARATOR = "\n"  # no speaker's name has one


@dataclass(frozen=True, slots=True)
class MessageColumns:
    """Each is one value for each message, joined by commas; speakers are joined by `SEPARATOR`."""

    ids: str
    conversations: str
    times: str
    lengths: str
    traits: str
    speakers: str


class Outlines(ScopedTables):
    def message_version(self) -> tuple[int, int]:
        """An epoch that changes when messages are removed or unlocked, and the newest id."""
        query = "SELECT value, (SELECT max(id) FROM message WHERE scope = ?) FROM fact WHERE name = 'message_epoch'"
        epoch, newest = self._sql.rows(query, self._scope)[0]
        return 2 * epoch + (self._sql.cipher is not None), newest or 0

    def messages(self, run: Run) -> MessageColumns | None:
        query = f"""
            SELECT group_concat(id), group_concat(conversation), group_concat(coalesce(time, {NO_TIME})),
                group_concat(length), group_concat(traits),
                group_concat(' ' || coalesce(iif(typeof(speaker) = 'blob', unseal(speaker), speaker), ''), ?)
            FROM (
                SELECT id, conversation, time, length, traits, speaker FROM message INDEXED BY message_outline
                WHERE scope = ? AND id > ? AND id <= ? ORDER BY id)
        """
        row = self._sql.rows(query, SEPARATOR, self._scope, *run)[0]
        return None if row[0] is None else MessageColumns(*row)

    def notes(self, ids: Sequence[int]) -> list[Row]:
        """(length, pinned, importance, updated, is a correction), in order of id."""
        query = """
            SELECT length(text), pinned, importance, updated, topic = 'corrections' OR revision > 1
            FROM note WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id
        """
        return self._sql.rows(query, json.dumps(ids))
