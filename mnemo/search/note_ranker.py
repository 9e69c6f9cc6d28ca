"""Ranks notes: by words and meaning, raised a little for what the person has shown to matter."""

import numpy as np

from mnemo.core import clock
from mnemo.core.model import View
from mnemo.db.database import Database
from mnemo.db.selection import Selection
from mnemo.search.arrays import RowFinder, largest, numbers
from mnemo.search.evidence import Hit, Words, best_hits, brevity, nearness
from mnemo.search.periods import Span
from mnemo.search.query import Query
from mnemo.search.vectors import Meant, Vectors

LEAST_ALIKE = 0.25  # a note that shares no word with the query needs this much meaning to be a match
_CANDIDATES = 100
_USUAL_CHARS = 100
_CHARS_PER_TERM = 9
_HALF_FADED = 90 * clock.DAY


class NoteRanker:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._vectors = Vectors(db, "note")
        self._covered_for: object = None

    def cover(self, among: Selection | View) -> bool:
        """Says which notes to rank from now on. Returns whether there are any."""
        if (wanted := (among, self._db.selector.notes_version())) != self._covered_for:
            self._ids = np.sort(numbers(self._db.selector.notes(among)))
            self._find_rows, self._covered_for = RowFinder(self._ids), wanted
        return len(self._ids) > 0

    def rank(self, query: Query, spans: list[Span], meant: Meant | None, limit: int) -> list[Hit]:
        ids, find_rows, everything = self._ids, self._find_rows, np.ones(len(self._ids), bool)
        words = Words(self._db, "note", query, ids, find_rows, everything)
        quoted, coverage = words.quoting(query), words.held / words.wanted
        likeness = self._vectors.compare(meant, ids, find_rows, everything)
        alike, worded = likeness.values, (coverage > 0) | (quoted > 0)
        promise = (worded | (alike >= LEAST_ALIKE)) * (coverage + alike.clip(0) + 3 * quoted)
        rows = np.sort(largest(promise, _CANDIDATES + limit))
        likeness.settle(rows)
        rows = rows[worded[rows] | (alike[rows] >= LEAST_ALIKE)]
        if not len(rows):
            return []

        lengths, pinned, importance, updated, corrects = np.array(self._db.outlines.notes(ids[rows].tolist())).T
        signals = {
            "exact text": 3 * quoted[rows],
            "words": coverage[rows] * np.sqrt(brevity(lengths, _USUAL_CHARS)),
            "meaning": alike[rows].clip(0),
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
        held = sum((np.isin(rows, holders, kind="table") for holders, _ in words.terms), np.zeros(len(rows)))
        covered = np.where(held > 1, held * _CHARS_PER_TERM / lengths, 0).clip(max=1)
        return best_hits(ids[rows], signals, np.maximum(coverage[rows], covered), alike[rows], limit)
