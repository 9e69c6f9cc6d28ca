"""The stored vectors of one kind of text, kept in memory and scanned whole."""

import numpy as np

from mnemo.db.database import Database
from mnemo.db.words import Kind
from mnemo.embedding.encoder import Encoder, Vector, unpack
from mnemo.search.arrays import Array, RowFinder, numbers

UNKNOWN = -1.0  # the similarity of a text that has no vector yet
_BLOCK_ROWS = 512  # as floats, a block still fits the processor's cache
_READ_ROWS = 2_048


class Vectors:
    def __init__(self, db: Database, kind: Kind) -> None:
        self._db, self._kind = db, kind
        self._forget(None)

    def similarities(self, encoder: Encoder, query: Vector, find_rows: RowFinder, rows: int) -> Array:
        """For each row, how like the query its best piece is: 0 for unrelated, and 1 for the same."""
        best = np.full(rows + 1, UNKNOWN, np.float32)  # the extra one takes the pieces of no row
        self.refresh(encoder.identity)
        if self._blocks:
            cosines = np.concatenate([block.astype(np.float32) @ query for block in self._blocks]) * self._scales
            alike = np.maximum((cosines - encoder.baseline) / (1 - encoder.baseline), -0.99)
            np.maximum.at(best, find_rows(self._owners), alike)
        return best[:-1]

    def _forget(self, source: object) -> None:
        self._source, self._newest = source, 0
        self._blocks: list[Array] = []
        self._owners, self._scales = np.zeros(0, np.int64), np.zeros(0, np.float32)

    def refresh(self, wanted: str | None) -> None:
        table = self._db.vectors
        model = wanted if table.model() == wanted else None
        if (model, table.epoch()) != self._source:
            self._forget((model, table.epoch()))
        if model is None or (newest := table.newest(self._kind)) <= self._newest:
            return
        owners, scales, after = [], [self._scales], self._newest
        while batch := table.read(self._kind, after, _READ_ROWS):
            after = batch[0]
            owners.append(numbers(batch[1]))
            rows, row_scales = unpack(batch[2], len(owners[-1]))
            scales.append(row_scales)
            if self._blocks and len(self._blocks[-1]) + len(rows) <= _BLOCK_ROWS:
                rows = np.concatenate([self._blocks.pop(), rows])
            self._blocks += [rows[start : start + _BLOCK_ROWS] for start in range(0, len(rows), _BLOCK_ROWS)]
        self._newest = newest
        if owners:
            new = np.concatenate(owners)
            self._owners[np.isin(self._owners, new)] = 0  # a text that was reworded has left its old pieces behind
            self._owners, self._scales = np.concatenate([self._owners, new]), np.concatenate(scales)
