"""Ranks notes: by words and meaning, raised a little for what the person has shown to matter."""

import numpy as np

from mnemo.core import clock
from mnemo.db.database import Database
from mnemo.embedding.encoder import Encoder, Vector
from mnemo.search.arrays import RowFinder, largest, numbers
from mnemo.search.evidence import Hit, Words, best_hits, brevity, nearness
from mnemo.search.periods import Span
from mnemo.search.query import Query
from mnemo.search.vectors import UNKNOWN, Vectors

LEAST_ALIKE = 0.25  # a note that shares no word with the query needs this much meaning to be a match
_CANDIDATES = 100
_USUAL_CHARS = 100
_CHARS_PER_TERM = 9
_HALF_FADED = 90 * clock.DAY


class NoteRanker:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._vectors = Vectors(db, "note")

    def rank(
        self, query: Query, spans: list[Span], meant: tuple[Encoder, Vector] | None, allowed: str, limit: int
    ) -> list[Hit]:
        ids = np.sort(numbers(allowed))
        if not len(ids):
            return []
        find_rows = RowFinder(ids)
        words = Words(self._db, "note", query, ids, find_rows, np.ones(len(ids), bool))
        quoted = words.quoting(query)
        alike = self._vectors.similarities(*meant, find_rows, len(ids)) if meant else np.full(len(ids), UNKNOWN)
        coverage, meaning, count = words.held / words.wanted, alike.clip(0), _CANDIDATES + limit
        matching = (coverage > 0) | (alike >= LEAST_ALIKE) | (quoted > 0)
        rows = np.sort(largest(matching * (coverage + meaning + 3 * quoted), count))
        if not len(rows):
            return []

        lengths, pinned, importance, updated, corrects = np.array(self._db.outlines.notes(ids[rows].tolist())).T
        signals = {
            "exact text": 3 * quoted[rows],
            "words": coverage[rows] * np.sqrt(brevity(lengths, _USUAL_CHARS)),
            "meaning": meaning[rows],
        }
        # Each of these is a share of how well the note matches, so none can lift a note that barely does.
        match = signals["words"] + signals["meaning"]
        signals |= {
            "pinned": 0.15 * match * pinned,
            "importance": 0.2 * match * (importance - 0.5),
            "recent": 0.1 * match * 0.5 ** ((clock.now() - updated).clip(0) / _HALF_FADED),
            "correction": 0.1 * match * corrects,
            "date": 0.5 * match * nearness(updated, spans),
        }
        # A long prompt covers a short note even when the note holds few of the prompt's words.
        held = sum((np.isin(rows, holders) for holders, _ in words.terms), np.zeros(len(rows)))
        covered = np.where(held > 1, held * _CHARS_PER_TERM / lengths, 0).clip(max=1)
        return best_hits(ids[rows], signals, np.maximum(coverage[rows], covered), alike[rows], limit)
