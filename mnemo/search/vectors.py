"""How like a query each note or message is.

The newest vectors are kept in memory whole, and the older ones as sketches. What a sketch shows to be among the closest
is then read from the store and compared in full.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mnemo.db.blocks import Block, BlockTable, Run, Source
from mnemo.db.database import Database
from mnemo.db.words import Kind
from mnemo.embedding.encoder import Encoder, Vector, unpack
from mnemo.search.arrays import Array, RowFinder, distinct, largest, numbers
from mnemo.search.sketches import Sketches, sketch

UNKNOWN = -1.0  # the similarity of a text that has no vector yet
Meant = tuple[Encoder, Vector]  # a query's vector, and the model that made it
_SLICE_ROWS = 512  # as floats, so many still fit the processor's cache
_CHECKED, _CHECKED_SHARE = 600, 1 / 400  # of the sketches, so many and such a share more are read in full


@dataclass(slots=True)
class _Whole:
    owners: Array
    rows: Array
    scales: Array

    @classmethod
    def read(cls, stored: tuple[str, bytes]) -> "_Whole | None":
        owners = numbers(stored[0])
        return cls(owners, *unpack(stored[1], len(owners))) if len(owners) else None

    def cosines(self, query: Vector) -> Array:
        slices = (self.rows[start : start + _SLICE_ROWS] for start in range(0, len(self.rows), _SLICE_ROWS))
        return np.concatenate([each.astype(np.float32) @ query for each in slices]) * self.scales  # type: ignore[no-any-return]


class Likeness:
    """For each row, how like the query its best piece is: 0 for unrelated, and 1 for the same."""

    def __init__(self, values: Array, estimated: Array, measure: Callable[[Array], Array]) -> None:
        self.values, self._estimated, self._measure = values, estimated, measure

    def settle(self, rows: Array) -> None:
        """Replaces these rows' estimates with their true values."""
        rows = distinct(rows[self._estimated[rows]])
        if len(rows):
            self.values[rows], self._estimated[rows] = self._measure(rows), False


class Vectors:
    def __init__(self, db: Database, kind: Kind) -> None:
        self._db, self._kind = db, kind
        self._source: Source = "note_vector" if kind == "note" else "message_vector"
        self._origin: object = None
        self._newest = 0
        self._parts: list[_Whole | Sketches] = []

    def compare(self, meant: Meant | None, ids: Array, find_rows: RowFinder, allowed: Array) -> Likeness:
        # The extra row takes the pieces of no row.
        best, estimated = np.full(len(ids) + 1, UNKNOWN, np.float32), np.zeros(len(ids) + 1, bool)
        if meant:
            self.refresh(meant[0].identity)
            for part in self._parts:
                rows = find_rows(part.owners)
                np.maximum.at(best, rows, _alike(part, meant))
                if isinstance(part, Sketches):
                    estimated[rows] = True

        def measure(rows: Array) -> Array:
            exact = np.full(len(ids), UNKNOWN, np.float32)
            if meant and (part := _Whole.read(self._db.vectors.of(self._kind, ids[rows].tolist()))):
                np.maximum.at(exact, find_rows(part.owners), _alike(part, meant))
            return exact[rows]

        best, estimated = np.where(allowed, best[:-1], np.float32(UNKNOWN)), estimated[:-1] & allowed
        # Estimates run low, so they compete only with each other.
        closest = largest(np.where(estimated, best, UNKNOWN), _CHECKED + int(len(ids) * _CHECKED_SHARE), UNKNOWN)
        likeness = Likeness(best, estimated, measure)
        likeness.settle(closest)
        return likeness

    def refresh(self, wanted: str | None) -> None:
        table = self._db.vectors
        model = wanted if table.model() == wanted else None
        if (model, table.epoch()) != self._origin:
            self._origin, self._newest, self._parts = (model, table.epoch()), 0, []
        if model is None or (newest := table.newest(self._kind)) <= self._newest:
            return
        runs = self._db.tables(BlockTable).runs(self._source, self._newest, newest)
        new = [part for run, block in runs if (part := self._load(run, block))]
        if new and self._parts:
            reworded = RowFinder(np.concatenate([part.owners for part in new]))
            for part in self._parts:
                part.owners[reworded(part.owners) >= 0] = 0  # such a text has left its old pieces behind
        for part in new:
            self._add(part)
        self._newest = newest

    def pack(self, run: Run) -> Block:
        part = _Whole.read(self._db.vectors.in_run(self._kind, run))
        return sketch(part.owners, part.rows * part.scales[:, None]) if part else Block(b"", b"")

    def _load(self, run: Run, block: Block | None) -> _Whole | Sketches | None:
        if block is None:
            return _Whole.read(self._db.vectors.in_run(self._kind, run))
        return Sketches(block) if block.body else None

    def _add(self, part: _Whole | Sketches) -> None:
        """Vectors that come a few at a time are kept together."""
        last = self._parts[-1] if self._parts else None
        if isinstance(part, _Whole) and isinstance(last, _Whole) and len(last.rows) + len(part.rows) <= _SLICE_ROWS:
            pairs = (last.owners, part.owners), (last.rows, part.rows), (last.scales, part.scales)
            self._parts[-1] = _Whole(*map(np.concatenate, pairs))
        else:
            self._parts.append(part)


def _alike(part: _Whole | Sketches, meant: Meant) -> Array:
    encoder, query = meant
    return np.maximum((part.cosines(query) - encoder.baseline) / (1 - encoder.baseline), -0.99)
