"""Whether a statement is news, or something that the store already has in other words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from mnemo.core.model import Decision, Kind, Note, State
from mnemo.db.database import Database
from mnemo.db.proposals import KnownProposal
from mnemo.facts import Relation, compare
from mnemo.gate.drafts import Draft
from mnemo.search.query import Query

if TYPE_CHECKING:
    from mnemo.embedding.encoder import Encoder

_COMPARED = 5  # of the notes, and of the proposals
_SAME = (Relation.SAME, Relation.MAYBE_SAME)
_CHANGED = (Relation.CHANGED, Relation.MAYBE_CHANGED)
_OPEN = (Decision.WAITING, Decision.HELD)


@dataclass(frozen=True, slots=True)
class Standing:
    """At most one of the first three is set. With none of them, it is news."""

    unwanted: bool = False  # it was forgotten, erased or rejected
    in_note: Note | None = None
    in_proposal: KnownProposal | None = None
    revises: Note | None = None
    rivals: Sequence[KnownProposal] = ()  # proposals that say otherwise about the same thing


class Known:
    def __init__(self, db: Database, encoder: Callable[[], "Encoder | None"]) -> None:
        self._db, self._encoder = db, encoder
        self._vector = lru_cache(4096)(lambda encoder, text: encoder.embed(text))

    def standing(self, note: Draft) -> Standing:
        db, wanted = self._db, [note.fingerprint]
        twins = db.notes.get([twin.id for twin in db.notes.with_fingerprints(wanted)])
        if kept := [twin for twin in twins if twin.state != State.FORGOTTEN]:
            return Standing(in_note=min(kept, key=lambda twin: twin.state != State.ACTIVE))
        if twins or db.erasure.erased(wanted) or db.notes.forgotten(wanted):
            return Standing(unwanted=True)

        terms = Query.parse(note.text).terms
        holders = [each.id for each in db.notes.with_keys([note.key])] if note.key else []
        notes = db.notes.get(list(dict.fromkeys([*holders, *db.words.closest("note", terms, _COMPARED)])))
        same = db.proposals.with_fingerprint(note.fingerprint)
        proposals = [same] if same else []
        proposals += db.proposals.with_key(note.key) if note.key else []
        proposals += db.proposals.known(db.words.closest("proposal", terms, _COMPARED))
        proposals = [each for each in dict.fromkeys(proposals) if each.kind in (Kind.NOTE, Kind.FLAGGED)]
        return self._among(note.text, notes, proposals, same)

    def _among(
        self, text: str, notes: list[Note], proposals: list[KnownProposal], same: KnownProposal | None
    ) -> Standing:
        relations = {
            old: self._relation(old, text) for old in {each.text for each in notes} | {each.text for each in proposals}
        }

        def repeats(old: str) -> bool:
            """A statement that says more than the old one is worth a look."""
            return relations[old] == Relation.SAME or (
                relations[old] in _SAME and text.count(" ") <= old.count(" ") + 3
            )

        active = [each for each in notes if each.state == State.ACTIVE]
        if old := next((each for each in active if repeats(each.text)), None):
            return Standing(in_note=old)
        refused = [each.text for each in notes if each.state == State.FORGOTTEN]
        refused += [each.text for each in proposals if each.decision == Decision.REJECTED]
        if any(relations[each] in _SAME for each in refused):
            return Standing(unwanted=True)
        if (
            same
            and same.decision != Decision.OUTDATED
            and not (same.decision == Decision.ACCEPTED and _is_changed(same, active, relations))
        ):
            return Standing(in_proposal=same)
        if waiting := next((each for each in proposals if each.decision in _OPEN and repeats(each.text)), None):
            return Standing(in_proposal=waiting)
        revised = (
            each for wanted in (*_CHANGED, Relation.MAYBE_SAME) for each in active if relations[each.text] == wanted
        )
        rivals = [
            each
            for each in proposals
            if relations[each.text] == Relation.CHANGED and each.decision != Decision.REJECTED
        ]
        return Standing(revises=next(revised, None), rivals=rivals)

    def _relation(self, old: str, new: str) -> Relation:
        by_words = compare(old, new, 0.0)
        # Only a pair that high similarity would change is worth the model's time.
        if by_words == compare(old, new, 1.0) or (encoder := self._encoder()) is None:
            return by_words
        return compare(old, new, float(self._vector(encoder, old) @ self._vector(encoder, new)))


def _is_changed(accepted: KnownProposal, active: list[Note], relations: dict[str, Relation]) -> bool:
    """Whether its note has since come to say something else, as when someone moves back."""
    return any(note.id == accepted.note and relations[note.text] == Relation.CHANGED for note in active)
