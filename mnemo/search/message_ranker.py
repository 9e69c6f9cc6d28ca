"""Ranks messages. What answers a query often shares few words with it, so a message is judged with its neighbours."""

import re
from dataclasses import dataclass

import numpy as np

from mnemo.core import clock, traits
from mnemo.db.database import Database
from mnemo.db.selection import Selection
from mnemo.search.arrays import Array, distinct, largest, scaled
from mnemo.search.english import ASKS_FOR_A_TIME
from mnemo.search.evidence import Hit, Words, best_hits, brevity, nearness
from mnemo.search.periods import Span, find_periods
from mnemo.search.query import Query, telling
from mnemo.search.speakers import find_speakers
from mnemo.search.timeline import Timeline
from mnemo.search.vectors import UNKNOWN, Meant, Vectors

WEIGHTS = {
    "exact text": 20.0,
    "words": 0.5,
    "words nearby": 3.5,  # in the exchange that it is part of
    "topic": 1.5,  # in the stretch of conversation around that
    "meaning": 2.0,
    "meaning nearby": 2.0,
    "speaker": 2.5,
    "date": 5.0,
    "tells a time": 1.5,
    "only asks": -0.5,
}
WITHOUT_MEANING = {"words": 1.0, "words nearby": 4.5, "topic": 2.5}
LEAST_ALIKE = 0.2
_SEEDS = 100
_EXCHANGE = np.array([0.7, 0.5, 1.0, 0.3, 0.5])  # how much a word counts, from two turns before to two after
_TOPIC_RADIUS = 8
_NEAR = slice(_TOPIC_RADIUS - 2, _TOPIC_RADIUS + 3)


@dataclass(frozen=True, slots=True)
class Question:
    """A query, taken apart into who, when and what."""

    whole: Query
    about: Query
    speakers: list[list[int]]  # for each name, in order, the speakers that it may mean
    spans: list[Span]


class MessageRanker:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._timeline = Timeline(db)
        self._vectors = Vectors(db, "message")

    def load(self, model: str | None) -> None:
        self._timeline.refresh()
        self._vectors.refresh(model)

    def understand(self, query: Query) -> Question:
        """People rarely say their own name, or the date that it is, so those words leave the query."""
        line = self._timeline
        line.refresh()
        spans, text = find_periods(query.text)
        spans = [span for span in spans if ((line.times >= span[0]) & (line.times < span[1] + 7 * clock.DAY)).any()]
        speakers, text = find_speakers(text if spans else query.text, line.names)
        about = Query.parse(text, query.unfinished) if spans or speakers else query
        return Question(query, about if telling(about.words) else query, speakers, spans)

    def rank(self, asked: Question, meant: Meant | None, selection: Selection, limit: int) -> list[Hit]:
        line = self._timeline
        allowed = line.allowed(selection)
        if not allowed.any():
            return []
        words = Words(self._db, "message", asked.about, line.ids, line.find_rows, allowed)
        quoted = words.quoting(asked.whole)
        usual = float(line.lengths.mean())
        likeness = self._vectors.compare(meant, line.ids, line.find_rows, allowed)
        alike = likeness.values

        rows = self._candidates(asked, words, quoted, alike, allowed, usual, _SEEDS + limit)
        if not len(rows):
            return []
        stretch = line.around(rows, _TOPIC_RADIUS)
        likeness.settle(stretch[:, _NEAR][stretch[:, _NEAR] >= 0])
        signals = {
            "exact text": quoted[rows],
            **self._word_signals(words, rows, stretch, usual),
            **_meaning_signals(alike, rows, stretch[:, _NEAR]),
            **self._context_signals(asked, rows),
        }
        weights = WEIGHTS if signals["meaning"].any() else WEIGHTS | WITHOUT_MEANING
        if len(words.terms) == 1:  # someone who types one word wants the messages that hold it
            weights = weights | {"words": weights["words"] + 1.5}
        weighted = {name: weights[name] * values for name, values in signals.items()}
        return best_hits(line.ids[rows], weighted, words.held[rows] / words.wanted, alike[rows], limit)

    def _candidates(
        self, asked: Question, words: Words, quoted: Array, alike: Array, allowed: Array, usual: float, count: int
    ) -> Array:
        line = self._timeline
        holding = np.flatnonzero(words.held)
        worth = words.held[holding] * brevity(line.lengths[holding], usual)
        seeds = [holding[largest(worth, count)], largest(alike, count, LEAST_ALIKE), largest(quoted, count)]
        for start, end in asked.spans:
            dated = np.flatnonzero(allowed & (line.times >= start) & (line.times < end + 7 * clock.DAY))
            promise = words.held[dated] / words.wanted + alike[dated] + 2 + (line.times[dated] < end) / 4
            seeds.append(dated[largest(promise, count)])
        for speakers in asked.speakers[:1]:
            theirs = np.isin(line.speakers[holding], speakers)
            seeds.append(holding[largest(worth * theirs, count // 2)])
        if asked.speakers and asked.about is asked.whole:  # the query is only a name
            seeds.append(largest(allowed & np.isin(line.speakers, asked.speakers[0]), count))
        is_lookup = len(asked.whole.words) <= 1
        near = line.around(np.concatenate(seeds), 0 if is_lookup else 2)
        rows = distinct(near[near >= 0])
        return rows[allowed[rows]]

    def _word_signals(self, words: Words, rows: Array, stretch: Array, usual: float) -> dict[str, Array]:
        """Each term counts once, where it counts most, so an exchange that covers the query beats a repeated word."""
        line, before = self._timeline, stretch[:, _TOPIC_RADIUS - 2 : _TOPIC_RADIUS]
        reach = np.tile(_EXCHANGE, (len(rows), 1))
        # An answer stands for the words of the question that it answers.
        questioned = (line.traits[before] & traits.ASKS > 0) & (line.speakers[before] != line.speakers[rows, None])
        reach[:, :2][questioned] = 1
        shortness = brevity(line.lengths[stretch], usual)
        own, exchange, topic = np.zeros((3, len(rows)))
        for holders, rarity in words.terms:
            if len(holders):
                holds = np.zeros(len(line.ids) + 1, bool)  # the extra one is what -1 finds
                holds[holders] = True
                worth = holds[stretch] * shortness * rarity
                own += worth[:, _TOPIC_RADIUS]
                exchange += (worth[:, _NEAR] * reach).max(axis=1)
                topic += worth.max(axis=1)
        return {"words": scaled(own), "words nearby": scaled(exchange), "topic": scaled(topic)}

    def _context_signals(self, asked: Question, rows: Array) -> dict[str, Array]:
        line, speaker = self._timeline, np.zeros(len(rows))
        for place, speakers in reversed(list(enumerate(asked.speakers))):
            speaker[np.isin(line.speakers[rows], speakers)] = 0.5 if place else 1
        wants_time = re.search(ASKS_FOR_A_TIME, asked.whole.text) is not None
        return {
            "speaker": speaker,
            "date": nearness(line.times[rows], asked.spans),
            "tells a time": wants_time * (line.traits[rows] & traits.TELLS_TIME > 0),
            "only asks": line.traits[rows] & traits.ONLY_ASKS > 0,
        }


def _meaning_signals(alike: Array, rows: Array, exchange: Array) -> dict[str, Array]:
    """From 0 for the store's average message to 1 for its closest."""
    known = alike[alike > UNKNOWN]
    if not len(known) or known.max() < LEAST_ALIKE:
        return {"meaning": np.zeros(len(rows))}
    average = min(float(known.mean()), float(known.max()) - 0.1)
    near = np.where(exchange >= 0, alike[exchange] - average, 0).clip(0) / (known.max() - average)
    return {"meaning": near[:, 2], "meaning nearby": near.max(axis=1)}
