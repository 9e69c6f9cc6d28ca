"""One night's work on one scope. It compares outside any transaction, and writes in short ones."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from mnemo.config.settings import Settings
from mnemo.consolidation.neighbours import close_pairs, word_vectors
from mnemo.consolidation.verdicts import Verdict, judge
from mnemo.core import clock, topics
from mnemo.core.model import EVERYONE, Kind, Note, State, Work
from mnemo.core.text import digest, fingerprint
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.proposals import NewProposal
from mnemo.db.tidying import Tidying
from mnemo.embedding.encoder import unpack
from mnemo.facts import Relation, compare
from mnemo.facts.relation import MAX_LENGTH
from mnemo.memory.supersede import DUPLICATE, REPLACED, supersede

Item = TypeVar("Item")
JOB = "consolidate"
STALE, STALE_DAYS = "stale", 180
MOST_DOUBTS = 20  # proposals from one night
_LEAST_ALIKE, _LEAST_SHARED = 0.55, 0.45  # by the model, and by words
_ALWAYS_READ = 5_000  # the closest pairs
_PAIRS_AT_ONCE, _MARKS_AT_ONCE = 500, 5_000


@dataclass(frozen=True, slots=True)
class _Pair:
    older: int
    newer: int
    texts: tuple[str, str]
    relation: Relation
    similarity: float  # 0 for two notes with one key or one text


class Consolidator:
    def __init__(self, db: Database, settings: Settings, with_model: bool, cancelled: Callable[[], bool]) -> None:
        self._db, self._table = db, db.tables(Tidying)
        self._settings, self._with_model, self._cancelled = settings, with_model, cancelled
        self._before = db.notes.count_active()
        self._successors: dict[int, int] = {}
        self._archived = 0
        self.change: int | None = None
        self.proposals = 0

    def run(self, tell: Callable[[str], None]) -> None:
        encrypted = {channel.id for channel in self._db.channels.all() if channel.encrypted}
        changed = [row for row in self._table.changed(self._with_model) if row[2] not in encrypted]
        by_channel, doubtful, left = defaultdict[int, list[int]](list), list[_Pair](), len(changed)
        for note, _, channel in changed:
            by_channel[channel].append(note)
        for channel, notes in by_channel.items():
            for pairs in self._related(channel, notes):
                tell(f"consolidating: {left:,} left")
                if self._cancelled():
                    return
                doubtful += self._settle([pair for pair in pairs if pair.relation in (Relation.SAME, Relation.CHANGED)])
                doubtful += [pair for pair in pairs if pair.relation in (Relation.MAYBE_SAME, Relation.MAYBE_CHANGED)]
            left -= len(notes)
        self._retire_stale()
        if self._db.user != EVERYONE:  # shared memory has no queue, and nobody's alone to decide on
            self._propose(doubtful)
        for some in _pieces(changed, _MARKS_AT_ONCE):
            with self._db.writing():
                self._table.mark(some)

    def _related(self, channel: int, changed: list[int]) -> Iterator[list[_Pair]]:
        alike = self._alike(channel, changed) | {(min(pair), max(pair)): 0.0 for pair in self._table.namesakes(changed)}
        # Reading a note costs far more than counting shared words, and a sure verdict needs many of them.
        closest = min(heapq.nlargest(_ALWAYS_READ, alike.values()), default=0)
        for some in _pieces(sorted(alike), _PAIRS_AT_ONCE):
            wordings, pairs = self._table.wordings([note for pair in some for note in pair]), []
            words = {
                note: {word[:4] for word in text[:MAX_LENGTH].lower().split()} for note, (_, text) in wordings.items()
            }
            for pair in some:
                if not all(note in wordings for note in pair):
                    continue
                one, other = words[pair[0]], words[pair[1]]
                if not 0 < alike[pair] < closest or 2 * len(one & other) >= min(len(one), len(other)):
                    older, newer = sorted(pair, key=lambda note: (wordings[note][0], note))
                    texts = wordings[older][1], wordings[newer][1]
                    relation = compare(*texts, alike[pair] * self._with_model)
                    pairs.append(_Pair(older, newer, texts, relation, alike[pair]))
            yield pairs

    def _alike(self, channel: int, changed: list[int]) -> dict[tuple[int, int], float]:
        rows = self._table.vectors(channel) if self._with_model else self._table.openings(channel, MAX_LENGTH)
        if len(rows) < 2:
            return {}
        ids, values = [row[0] for row in rows], [row[1] for row in rows]
        if self._with_model:
            stored, scales = unpack(b"".join(values), len(values))
            vectors = stored * scales[:, None]
        else:
            vectors = word_vectors(values)
        del rows, values
        pairs = close_pairs(vectors, np.isin(ids, changed), _LEAST_ALIKE if self._with_model else _LEAST_SHARED)
        return {(ids[one], ids[other]): similarity for (one, other), similarity in pairs.items()}

    def _settle(self, pairs: list[_Pair]) -> list[_Pair]:
        """Returns those that turn out to need a person."""
        doubtful = []
        while pairs:
            with self._record() as change:
                # No note is both kept and dropped in one round, so that sources and keys pass down a chain.
                verdicts, later, keeping = list[Verdict](), list[_Pair](), set[int]()
                for pair, verdict in self._verdicts(pairs):
                    if verdict.doubt:
                        doubtful.append(pair)
                    elif verdict.dropped.id in keeping or self._successors.keys() & {
                        verdict.dropped.id,
                        verdict.kept.id,
                    }:
                        later.append(pair)
                    else:
                        keeping.add(verdict.kept.id)
                        self._successors[verdict.dropped.id] = verdict.kept.id
                        verdicts.append(verdict)
                for reason, is_duplicate in ((DUPLICATE, True), (REPLACED, False)):
                    chosen = [(each.dropped, each.kept) for each in verdicts if each.is_duplicate == is_duplicate]
                    if chosen:
                        supersede(self._db, change, chosen, reason)
                self._db.erasure.bury(_identity(each.dropped, each.kept) for each in verdicts)  # a revert is for good
                self._archived += len(verdicts)
            pairs = later if verdicts else []
        return doubtful

    def _verdicts(self, pairs: Sequence[_Pair]) -> list[tuple[_Pair, Verdict]]:
        """On the notes as they are now: another process may have changed them, or an earlier pair archived one."""
        ends = [(self._last(pair.older), self._last(pair.newer)) for pair in pairs]
        notes = {note.id: note for note in self._db.notes.get([note for pair in ends for note in pair])}
        found = []
        for pair, ids in zip(pairs, ends, strict=True):
            both = [notes[each] for each in set(ids) if each in notes and notes[each].state == State.ACTIVE]
            if len(both) == 2 and both[0].channel == both[1].channel:
                older, newer = sorted(both, key=lambda note: (note.updated, note.id))
                same_texts = (older.text, newer.text) == pair.texts
                relation = pair.relation if same_texts else compare(older.text, newer.text, 0.0)
                if relation != Relation.DIFFERENT and (verdict := judge(older, newer, relation)):
                    found.append((pair, verdict))
        settled = self._db.erasure.erased(_identity(each.dropped, each.kept) for _, each in found)
        return [(pair, each) for pair, each in found if _identity(each.dropped, each.kept) not in settled]

    def _last(self, note: int) -> int:
        while note in self._successors:
            note = self._successors[note]
        return note

    def _retire_stale(self) -> None:
        db, long_ago = self._db, clock.now() - STALE_DAYS * clock.DAY
        if db.notes.unvouched(long_ago):
            with self._record() as change:
                stale = [
                    note for note in db.notes.get(db.notes.unvouched(long_ago)) if note.topic != topics.CORRECTIONS
                ]
                spared = db.erasure.erased(digest(STALE, note.id) for note in stale)
                ids = [note.id for note in stale if digest(STALE, note.id) not in spared]
                self._archived += db.notes.update(change, ids, state=State.ARCHIVED, state_reason=STALE)
                db.erasure.bury(digest(STALE, note) for note in ids)

    def _propose(self, pairs: list[_Pair]) -> None:
        db = self._db
        pairs.sort(key=lambda pair: (pair.relation not in (Relation.SAME, Relation.CHANGED), -(pair.similarity or 1)))
        verdicts = {_identity(each.dropped, each.kept): each for _, each in self._verdicts(pairs[: MOST_DOUBTS * 5])}
        new = [each for identity, each in verdicts.items() if not db.proposals.with_fingerprint(identity)]
        for verdict in filter(None, map(self._second_opinion, new[:MOST_DOUBTS])):
            kept, kind = verdict.kept, Kind.DUPLICATE if verdict.is_duplicate else Kind.REPLACEMENT
            values = (kept.text, _identity(verdict.dropped, kept), None, kept.topic, 0.5, 0.6, clock.now(), kind)
            with db.writing():
                both = [verdict.dropped.id, kept.id]
                if len(db.notes.outlines(both)) == 2 and not db.sealing.sealed_among_notes(both):
                    details = {"replaced": fingerprint(verdict.dropped.text)}
                    db.proposals.add(
                        NewProposal(*values, replaces=both[0], about=kept.id, reason=verdict.doubt, details=details)
                    )
                    self.proposals += 1

    def _second_opinion(self, verdict: Verdict) -> Verdict | None:
        """A language model can spare the person a pair, or tell a change from a repeat. It never decides alone."""
        guarded = {channel.name for channel in self._db.channels.all() if channel.guarded}
        if not self._settings.consolidate_model or verdict.kept.channel in guarded:
            return verdict
        from mnemo import llm

        older, newer = sorted((verdict.dropped, verdict.kept), key=lambda note: (note.updated, note.id))
        endpoint = llm.Endpoint.from_settings("consolidate_model", self._settings.consolidate_model)
        answer = llm.judge_pair(endpoint, older.text, newer.text)
        self._db.jobs.count_tokens(JOB, answer.input_tokens, answer.output_tokens)
        relation = {"same": Relation.MAYBE_SAME, "changed": Relation.MAYBE_CHANGED}.get(answer.value)
        return judge(older, newer, relation) if relation else None

    @contextmanager
    def _record(self) -> Iterator[Recorder]:
        with self._db.journal.record(True, self.change, Work.CONSOLIDATION) as change:
            yield change
            memories = f"{self._before:,} {'memory' if self._before == 1 else 'memories'}"
            self.change = change.finish(f"{memories} became {self._before - self._archived:,}").change


def _identity(one: Note, other: Note) -> int:
    return digest("pair", *sorted((note.id, note.revision) for note in (one, other)))


def _pieces(items: list[Item], size: int) -> Iterator[list[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
