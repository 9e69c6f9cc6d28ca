"""Archives notes in favour of others. Consolidation does it when it is sure, and Review when a person is."""

from collections.abc import Sequence

from mnemo.core.model import Note, Tier
from mnemo.db.database import Database
from mnemo.db.journal import Recorder

DUPLICATE, REPLACED = "a duplicate", "replaced by a newer fact"


def is_protected(note: Note) -> bool:
    return note.pinned or note.tier == Tier.PERMANENT


def supersede(db: Database, change: Recorder, pairs: Sequence[tuple[Note, Note]], reason: str) -> None:
    """Each pair is (dropped, kept). The kept one takes over a key that it lacks, and a duplicate's sources and life."""
    successors = {dropped.id: kept.id for dropped, kept in pairs}
    db.notes.supersede(change, successors, reason)
    open_to_change = [(dropped, kept) for dropped, kept in pairs if not is_protected(kept)]
    for dropped, kept in open_to_change:
        if dropped.key and not kept.key:
            db.notes.update(change, [kept.id], key=dropped.key)
    if reason == DUPLICATE:
        db.notes.link(change, [(successors[note], message) for note, message in db.notes.sources(successors)])
        outlived = [kept.id for dropped, kept in open_to_change if kept.expires and dropped.expires]
        db.notes.update(change, outlived, touched=change.time)
        db.notes.update(change, [kept.id for dropped, kept in open_to_change if dropped.vouched], vouched=True)
