"""Whether a statement is news, or something that the store already has in other words."""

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
_LEAST_SHARED = 0.3  # of two texts' words
_PARAPHRASE = 0.9  # a similarity


@dataclass(frozen=True, slots=True)
class Nearby:
    """The ids of what shares the most words with a statement."""

    notes: Sequence[int]
    proposals: Sequence[int]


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
        self._vector = lru_cache(4096)(lambda encoder, text: encoder.embed(text))
        self._relation = lru_cache(4096)(self._compare)

    def nearby(self, note: Draft) -> Nearby:
        """The slow part, which needs no lock. It also does the embedding that `standing` will want."""
        db, terms = self._db, telling_terms(note.text)
        near = Nearby(db.words.closest("note", terms, _COMPARED), db.words.closest("proposal", terms, _COMPARED))
        for text in [each.text for each in db.notes.get(near.notes)] + [
            p.text for p in db.proposals.known(near.proposals)
        ]:
            self._relation(text, note.text)
        return near

    def standing(self, note: Draft, near: Nearby | None = None) -> Standing:
        near = near or self.nearby(note)
        db, text, wanted = self._db, note.text, [note.fingerprint]
        same = db.proposals.with_fingerprint(note.fingerprint)
        found = [same, *(db.proposals.with_key(note.key) if note.key else ()), *db.proposals.known(near.proposals)]
        proposals = [each for each in dict.fromkeys(found) if each and each.kind in (Kind.NOTE, Kind.FLAGGED)]
        outlines = db.notes.with_fingerprints(wanted) + (db.notes.with_keys([note.key]) if note.key else [])
        made = [same.note] if same and same.note and same.decision == Decision.ACCEPTED else []
        notes = db.notes.get(list(dict.fromkeys([*(each.id for each in outlines), *made, *near.notes])))
        active, archived, forgotten = ([each for each in notes if each.state == state] for state in State)
        rivals = [each for each in proposals if self._is_rival(each, text)]

        for old in active:
            # The person may have put it in other words as they accepted it.
            reworded = old.id in made and self._relation(old.text, text) not in (
                Relation.CHANGED,
                Relation.MAYBE_CHANGED,
            )
            if reworded or self._repeats(old.text, text):
                return Standing(in_note=old, rivals=rivals)
        refused = [each.text for each in forgotten]
        refused += [each.text for each in proposals if each.decision == Decision.REJECTED]
        gone = db.erasure.erased([*wanted, gist(text)]) or db.notes.forgotten(wanted)
        if (
            gone
            or (same and same.decision == Decision.REJECTED)
            or any(self._relation(old, text) in _SAME for old in refused)
        ):
            return Standing(unwanted=True)
        for waiting in proposals:
            if waiting.decision in OPEN and (waiting == same or self._repeats(waiting.text, text)):
                return Standing(in_proposal=waiting, rivals=rivals)
        revisable = [
            each
            for relation in (Relation.CHANGED, Relation.MAYBE_CHANGED, Relation.MAYBE_SAME)
            for each in active
            if self._relation(each.text, text) == relation
        ]
        resting = next((each for each in archived if each.id in made or self._repeats(each.text, text)), None)
        return Standing(revisable=revisable, archived=resting, rivals=rivals)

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
        one, other = set(telling_terms(old)), set(telling_terms(new))
        if len(one & other) < _LEAST_SHARED * len(one | other) or (encoder := self._encoder()) is None:
            return 0.0
        return float(self._vector(encoder, old) @ self._vector(encoder, new))
