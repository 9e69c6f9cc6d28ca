"""Whether a statement is news, or something that the store already has in other words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from mnemo.core.model import Decision, Kind, Note, State
from mnemo.db.database import Database
from mnemo.db.proposals import KnownProposal
from mnemo.distill.naming import telling_terms
from mnemo.facts import Relation, compare, gist, says_no_more
from mnemo.gate.drafts import Draft

if TYPE_CHECKING:
    from mnemo.embedding.encoder import Encoder

OPEN = (Decision.WAITING, Decision.HELD)
_COMPARED = 5  # of the notes, and of the proposals
_SAME = (Relation.SAME, Relation.MAYBE_SAME)
_CHANGED = (Relation.CHANGED, Relation.MAYBE_CHANGED)
_LEAST_SHARED = 0.3  # of two texts' words
_PARAPHRASE = 0.9  # a similarity


@dataclass(frozen=True, slots=True)
class Nearby:
    """What shares the most words with a statement."""

    notes: Sequence[int]  # ids
    proposals: Sequence[int]  # fingerprints, since some may not be in the store yet


class Exact:
    """The notes, present or gone, with the very words or keys of some statements. Make one for each transaction."""

    def __init__(self, db: Database, notes: Sequence[Draft]) -> None:
        fingerprints, keys = [note.fingerprint for note in notes], [note.key for note in notes if note.key]
        self._holders = db.notes.with_fingerprints(fingerprints) + (db.notes.with_keys(keys) if keys else [])
        self._gone = db.erasure.erased(fingerprints + [gist(note.text) for note in notes])
        self._gone |= db.notes.forgotten(fingerprints)

    def holders(self, note: Draft) -> list[int]:
        same_words = [each.id for each in self._holders if each.fingerprint == note.fingerprint]
        return same_words + [each.id for each in self._holders if note.key and each.key == note.key]

    def is_gone(self, note: Draft) -> bool:
        return bool(self._gone) and not self._gone.isdisjoint([note.fingerprint, gist(note.text)])


@dataclass(frozen=True, slots=True)
class Standing:
    """At most one of the first three is set. With none of them, it is news."""

    unwanted: bool = False  # it was forgotten, erased or rejected
    in_note: Note | None = None
    in_proposal: KnownProposal | None = None  # an open one
    revisable: Sequence[Note] = ()  # that it may replace, the likeliest first
    archived: Note | None = None  # that says the same
    rivals: Sequence[KnownProposal] = ()  # that say otherwise about the same thing


class Known:
    def __init__(self, db: Database, encoder: Callable[[], "Encoder | None"]) -> None:
        self._db, self._encoder = db, lru_cache(1)(encoder)
        self._neighbours = db.proposals.neighbours()
        self._vector = lru_cache(4096)(lambda encoder, text: encoder.embed(text))
        self._relation = lru_cache(4096)(self._compare)

    def nearby(self, notes: Sequence[Draft]) -> list[Nearby]:
        """For each, in the store and among those before it. This is the slow part, which needs no lock.

        It also does the embedding that `standing` will want.
        """
        terms, index = [telling_terms(note.text) for note in notes], self._neighbours
        in_notes, in_queue = index.closest("note", terms, _COMPARED), index.closest("proposal", terms, _COMPARED)
        found, earlier = list[Nearby](), defaultdict[str, list[tuple[int, str]]](list)
        for note, stored, queued in zip(notes, in_notes, in_queue, strict=True):
            stems = sorted(_stems(note.text))
            beside = Counter(each for stem in stems for each in earlier[stem][-_COMPARED:]).most_common(_COMPARED)
            others = [each[1:] for each in queued] + [each for each, _ in beside]
            found.append(
                Nearby(
                    [note_id for note_id, _, text in stored if self._is_near(text, note.text)],
                    [fingerprint for fingerprint, text in others if self._is_near(text, note.text)],
                )
            )
            for stem in stems:
                earlier[stem].append((note.fingerprint, note.text))
        return found

    def standing(self, note: Draft, near: Nearby | None = None, exact: Exact | None = None) -> Standing:
        db, text = self._db, note.text
        near, exact = near or self.nearby([note])[0], exact or Exact(db, [note])
        found = db.proposals.with_fingerprints([note.fingerprint, *near.proposals])
        same = next((each for each in found if each.fingerprint == note.fingerprint), None)
        found = [*filter(None, [same]), *(db.proposals.with_key(note.key) if note.key else ()), *found]
        proposals = [each for each in dict.fromkeys(found) if each.kind in (Kind.NOTE, Kind.FLAGGED)]
        made = [same.note] if same and same.note and same.decision == Decision.ACCEPTED else []
        ids = list(dict.fromkeys([*exact.holders(note), *made, *near.notes]))
        notes = db.notes.get(ids) if ids else []
        active, archived, forgotten = ([each for each in notes if each.state == state] for state in State)
        rivals = [each for each in proposals if self._is_rival(each, text)]

        for old in active:
            # The person may have put it in other words as they accepted it.
            reworded = old.id in made and self._relation(old.text, text) not in _CHANGED
            if reworded or self._repeats(old.text, text):
                return Standing(in_note=old, rivals=rivals)
        refused = [each.text for each in forgotten]
        refused += [each.text for each in proposals if each.decision == Decision.REJECTED]
        is_gone = exact.is_gone(note) or (same and same.decision == Decision.REJECTED)
        if is_gone or any(self._relation(old, text) in _SAME for old in refused):
            return Standing(unwanted=True)
        for waiting in proposals:
            if waiting.decision in OPEN and (waiting == same or self._repeats(waiting.text, text)):
                return Standing(in_proposal=waiting, rivals=rivals)
        revisable = [
            each
            for relation in (*_CHANGED, Relation.MAYBE_SAME)
            for each in active
            if self._relation(each.text, text) == relation
        ]
        resting = next((each for each in archived if each.id in made or self._repeats(each.text, text)), None)
        return Standing(revisable=revisable, archived=resting, rivals=rivals)

    def _is_near(self, old: str, new: str) -> bool:
        one, other = _stems(old), _stems(new)
        if len(one & other) < _LEAST_SHARED * min(len(one), len(other)):
            return False
        self._relation(old, new)
        return True

    def _is_rival(self, proposal: KnownProposal, text: str) -> bool:
        """Either may be the older, since history can arrive out of order."""
        counts = proposal.decision not in (Decision.REJECTED, Decision.WITHDRAWN)
        return counts and Relation.CHANGED in (compare(proposal.text, text, 0.0), compare(text, proposal.text, 0.0))

    def _repeats(self, old: str, new: str) -> bool:
        """A statement that says more than the old one is worth a look."""
        if (relation := self._relation(old, new)) != Relation.MAYBE_SAME:
            return relation == Relation.SAME
        return says_no_more(old, new) or (not says_no_more(new, old) and self._similarity(old, new) >= _PARAPHRASE)

    def _compare(self, old: str, new: str) -> Relation:
        by_words = compare(old, new, 0.0)
        return by_words if by_words == compare(old, new, 1.0) else compare(old, new, self._similarity(old, new))

    def _similarity(self, old: str, new: str) -> float:
        """Texts with few words in common are not worth the model's time."""
        one, other = _stems(old), _stems(new)
        if len(one & other) < _LEAST_SHARED * len(one | other) or (encoder := self._encoder()) is None:
            return 0.0
        return float(self._vector(encoder, old) @ self._vector(encoder, new))


@lru_cache(4096)
def _stems(text: str) -> frozenset[str]:
    """Rough ones, to spare the careful comparison of texts that have little in common."""
    return frozenset(term[:5].rstrip("s") for term in telling_terms(text))
