"""Every message's place, time, speaker and length, in memory, with each conversation's messages side by side."""

import numpy as np

from mnemo.db.blocks import Block, BlockTable, Run
from mnemo.db.database import Database
from mnemo.db.outlines import SEPARATOR
from mnemo.db.selection import Selection
from mnemo.search.arrays import Array, RowFinder, numbers

_KINDS = ("<i8", "<i4", "<i8", "<i4", "i1", "<i4")  # of the columns below
_ROW = np.dtype(",".join(_KINDS))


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
        for run, block in self._db.tables(BlockTable).runs("message", after, newest):
            parts.append(self._unpack(block or self.pack(run)))
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        if (columns[1][1:] < columns[1][:-1]).any():
            order = np.argsort(columns[1], kind="stable")  # within a conversation, ids rise with position
            columns = [column[order] for column in columns]
        self.ids, self.conversations, self.times, self.lengths, self.traits, self.speakers = columns
        self.find_rows = RowFinder(self.ids)
        self._version = version

    def pack(self, run: Run) -> Block:
        """The speakers' names, and a row for each message, whose speaker is a place among those."""
        batch = self._db.outlines.messages(run)
        if batch is None:
            return Block(b"", b"")
        speakers = batch.speakers.split(SEPARATOR)
        places = {name: place for place, name in enumerate(dict.fromkeys(speakers))}
        columns = [*map(numbers, (batch.ids, batch.conversations, batch.times, batch.lengths, batch.traits))]
        columns.append(np.fromiter(map(places.__getitem__, speakers), np.int32))
        rows = np.empty(len(speakers), _ROW)
        for name, column in zip(_ROW.names or (), columns, strict=True):
            rows[name] = column
        return Block(SEPARATOR.join(places).encode(), rows.tobytes())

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

    def _unpack(self, block: Block) -> list[Array]:
        rows = np.frombuffer(block.body, _ROW)
        *columns, places = (rows[name] for name in _ROW.names or ())
        names = block.head.decode().split(SEPARATOR)
        speakers = np.array([self.names.setdefault(name, len(self.names)) for name in names], np.int32)
        return [*columns, speakers[places]]
