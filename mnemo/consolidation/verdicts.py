"""What to do with two notes that repeat or contradict each other."""

from dataclasses import dataclass

from mnemo.core import topics
from mnemo.core.model import Author, Note
from mnemo.facts import Relation
from mnemo.memory.supersede import is_protected


@dataclass(frozen=True, slots=True)
class Verdict:
    dropped: Note
    kept: Note
    is_duplicate: bool
    doubt: str | None  # why a person has to decide


def judge(older: Note, newer: Note, relation: Relation) -> Verdict | None:
    """None leaves both as they are."""
    is_duplicate = relation in (Relation.SAME, Relation.MAYBE_SAME)
    if is_duplicate:
        dropped, kept = sorted((older, newer), key=lambda note: _worth(note, relation == Relation.MAYBE_SAME))
    else:
        dropped, kept = older, newer
    # A duplicate's sources would have to be added to the one that stays.
    if is_protected(dropped) or (is_duplicate and is_protected(kept)):
        return None
    return Verdict(dropped, kept, is_duplicate, _doubt(dropped, kept, relation))


def _worth(note: Note, wordings_differ: bool) -> tuple[object, ...]:
    fuller = len(note.text) * wordings_differ
    is_named = note.key is not None and note.author != Author.DISTILLER
    return (
        is_protected(note),
        note.expires is None,
        note.topic == topics.CORRECTIONS,
        fuller,
        is_named,
        note.vouched,
        note.importance,
        note.uses,
        -note.id,
    )


def _doubt(dropped: Note, kept: Note, relation: Relation) -> str | None:
    if relation == Relation.MAYBE_SAME:
        return "may say the same as another note"
    if relation == Relation.MAYBE_CHANGED:
        return "may have changed since an older note"
    if dropped.key not in (None, kept.key) and kept.key and dropped.author != Author.DISTILLER:
        return "overlaps a note that has a key of its own"
    if relation == Relation.CHANGED and kept.topic != topics.CORRECTIONS:
        if dropped.topic == topics.CORRECTIONS:
            return "contradicts a correction of yours"
        if dropped.vouched and not kept.vouched:
            return "contradicts a note of yours"
    return None
