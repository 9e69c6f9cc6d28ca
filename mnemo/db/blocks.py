"""Packed copies of what search reads from runs of rows. Where a run has none, search reads the rows themselves."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mnemo.db.connection import ScopedTables

Source = Literal["message", "message_vector", "note_vector"]
SOURCES: tuple[Source, ...] = ("message", "message_vector", "note_vector")
BLOCK_IDS = 8_192  # as in the triggers


class Run(NamedTuple):
    """The ids above `after`, up to and including `last`."""

    after: int
    last: int


class Block(NamedTuple):
    head: bytes
    body: bytes


class BlockTable(ScopedTables):
    def runs(self, source: Source, after: int, last: int) -> Iterator[tuple[Run, Block | None]]:
        """These ids in runs, each with its block if it has one."""
        query = "SELECT head, body FROM block WHERE source = ? AND number = ? AND scope = ?"
        while after < last:
            number, inside = divmod(after, BLOCK_IDS)
            run = Run(after, min(_run(number).last, last))
            stored = [] if inside else self._sql.rows(query, source, number, self._scope)
            yield run, Block(*stored[0]) if stored else None
            after = run.last

    def missing(self, source: Source) -> list[Run]:
        """The runs that should have a block and lack one. The newest have none, so a small store has none at all."""
        full = (self._sql.value(f"SELECT max(id) FROM {source}") or 0) // BLOCK_IDS
        made = self._sql.column("SELECT number FROM block WHERE source = ? AND scope = ?", source, self._scope)
        runs = map(_run, sorted(set(range(full - 1)).difference(made)))
        return [run for run in runs if self._may_pack(source, run)]

    def save(self, source: Source, run: Run, block: Block) -> None:
        """Call it in the transaction that read the rows."""
        if self._may_pack(source, run):
            insert = "INSERT OR REPLACE INTO block VALUES (?, ?, ?, ?, ?)"
            self._sql.run(insert, source, run.after // BLOCK_IDS, self._scope, *block)

    def _may_pack(self, source: Source, run: Run) -> bool:
        """A block of messages names their speakers, which encrypted messages keep secret."""
        sealed = """
            SELECT 1 FROM message INDEXED BY message_sealed_rows
            WHERE scope = ? AND id > ? AND id <= ? AND typeof(text) = 'blob' LIMIT 1
        """
        return source != "message" or not self._sql.value(sealed, self._scope, *run)


def _run(number: int) -> Run:
    return Run(number * BLOCK_IDS, (number + 1) * BLOCK_IDS)
