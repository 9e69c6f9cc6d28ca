"""Every message's place, time, speaker and length, in memory, with each conversation's messages side by side."""

import numpy as np

from mnemo.db.database import Database
from mnemo.db.outlines import SEPARATOR
from mnemo.db.selection import Selection
from mnemo.search.arrays import Array, RowFinder, numbers

_BATCH = 100_000
_KINDS = (np.int64, np.int32, np.int64, np.int32, np.int8, np.int32)  # of the columns below


class Timeline:
    ids: Array
    conversations: Array
    times: Array
    lengths: Array
    traits: Array
    speakers: Array  # the values of `names`

    def __init__(self, db: Database) -> None:
        self._db = db
        self._version = (-1, 0)
        self.names: dict[str, int] = {}

    def refresh(self) -> None:
        """Reads only the new messages, unless some were removed."""
        epoch, newest = version = self._db.outlines.message_version()
        if version == self._version:
            return
        if epoch == self._version[0]:
            after, parts = self._version[1], [self._columns()]
        else:
            after, parts, self.names = 0, [[np.zeros(0, kind) for kind in _KINDS]], {}
        while after < newest and (batch := self._db.outlines.messages(after, _BATCH)):
            names = batch.speakers.split(SEPARATOR)
            for name in dict.fromkeys(names):
                self.names.setdefault(name, len(self.names))
            values = [*map(numbers, (batch.ids, batch.conversations, batch.times, batch.lengths, batch.traits))]
            values.append(np.fromiter(map(self.names.__getitem__, names), np.int32))
            parts.append([column.astype(kind) for column, kind in zip(values, _KINDS, strict=True)])
            after = int(values[0].max())
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = np.argsort(columns[1], kind="stable")  # within a conversation, ids rise with position
        self.ids, self.conversations, self.times, self.lengths, self.traits, self.speakers = (
            column[order] for column in columns
        )
        self.find_rows = RowFinder(self.ids)
        self._version = version

    def allowed(self, selection: Selection) -> Array:
        hidden = numbers(self._db.selector.hidden_conversations(selection))
        allowed = RowFinder(hidden)(self.conversations) < 0 if len(hidden) else np.ones(len(self.ids), bool)
        if span := selection.span:
            allowed &= (self.times >= span[0]) & (self.times <= span[1])
        return allowed

    def around(self, rows: Array, radius: int) -> Array:
        """For each row, the rows from `radius` before it to `radius` after it; -1 outside its conversation."""
        near = rows[:, None] + np.arange(-radius, radius + 1)
        inside = self.conversations.take(near, mode="clip") == self.conversations[rows, None]
        return np.where(inside & (near >= 0) & (near < len(self.ids)), near, -1)

    def _columns(self) -> list[Array]:
        return [self.ids, self.conversations, self.times, self.lengths, self.traits, self.speakers]
