"""What both rankers start from: which rows hold the query's words, its very text, and its meaning."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mnemo.core import clock
from mnemo.db.database import Database
from mnemo.db.words import Kind
from mnemo.search.arrays import Array, RowFinder, distinct, largest, numbers
from mnemo.search.english import FORMS
from mnemo.search.periods import Span
from mnemo.search.query import Query
from mnemo.search.vectors import UNKNOWN

_PRIOR_ROWS = 100  # in a store of three notes, a word that one of them has is still a telling word
_MOST_QUOTING = 2_000


@dataclass(frozen=True, slots=True)
class Hit:
    id: int
    parts: dict[str, float]  # what each signal added to its score
    coverage: float  # the share of the query's words that it holds, the rare ones counting most
    similarity: float | None  # None without a vector

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    @property
    def summary(self) -> str:
        parts = sorted(self.parts.items(), key=lambda part: -part[1])
        return f"score {self.score:.2f}: " + ", ".join(f"{name} {value:.2f}" for name, value in parts)


class Words:
    def __init__(
        self, db: Database, kind: Kind, query: Query, ids: Array, find_rows: RowFinder, allowed: Array
    ) -> None:
        """Rarity is judged among the allowed rows alone, so a score says nothing of what is hidden."""
        self._db, self._kind, self._ids, self._find_rows, self._allowed = db, kind, ids, find_rows, allowed
        total = int(np.count_nonzero(allowed)) + _PRIOR_ROWS
        self.terms: list[tuple[Array, float]] = []  # the rows that hold each, and its rarity
        self.held = np.zeros(len(ids), np.float32)  # for each row, the summed rarity of the terms that it holds
        for term in query.terms:
            found = numbers(db.words.with_any(kind, FORMS.get(term, [term])))
            if query.unfinished and term == query.terms[-1]:
                found = distinct(np.concatenate([found, numbers(db.words.starting(kind, term))]))
            rows = self._rows(found)
            rarity = math.log(1 + (total - len(rows) + 0.5) / (len(rows) + 0.5))
            self.terms.append((rows, rarity))
            self.held[rows] += rarity
        self.wanted = sum(rarity for _, rarity in self.terms) or 1.0

    def quoting(self, query: Query) -> Array:
        """For each row: 1 if it holds the query letter for letter, a half if in another letter case, or else 0."""
        quoted = np.zeros(len(self._ids), np.float32)
        if not query.terms:
            quoted[self._rows(np.array(self._db.words.holding(self._kind, query.text, []), np.int64))] = 1
        elif not query.is_one_plain_word:
            complete = self._ids[largest(self.held, _MOST_QUOTING, above=self.wanted * 0.9999)].tolist()
            if found := complete and self._db.words.quoting(self._kind, query.text, complete):
                quoted[self._find_rows(np.array(list(found)))] = [0.5 + 0.5 * same for same in found.values()]
        return quoted

    def _rows(self, ids: Array) -> Array:
        rows = self._find_rows(ids)
        rows = rows[rows >= 0]
        return rows[self._allowed[rows]]


def brevity(lengths: Array, usual: float) -> Array:
    """A word counts for less in a long text, which holds many words by chance."""
    worth: Array = 1 / (1 + 0.2 * (np.minimum(lengths / usual, 25) - 1))
    return worth


def nearness(times: Array, spans: list[Span]) -> Array:
    """1 within a span. It fades more slowly afterwards, since people tell of things some days later."""
    near = np.zeros(len(times))
    for start, end in spans:
        days = np.maximum((start - times) / 2, (times - end) / 7).clip(0) / clock.DAY
        near = np.maximum(near, np.exp(-days.clip(max=50)))
    return near


def best_hits(ids: Array, signals: Mapping[str, Array], coverage: Array, alike: Array, limit: int) -> list[Hit]:
    """The highest sums of the signals; among equals, the newest."""
    table = np.stack(list(signals.values()), axis=1)
    order = np.lexsort((-ids, -table.sum(axis=1).round(6)))[:limit]
    rows = zip(*(column[order].tolist() for column in (ids, table.round(3), coverage, alike)), strict=True)
    return [
        Hit(
            row_id,
            {name: value for name, value in zip(signals, values, strict=True) if value},
            covered,
            None if similarity == UNKNOWN else similarity,
        )
        for row_id, values, covered, similarity in rows
    ]
