"""The note most like a text."""

from mnemo.core.model import Note, View
from mnemo.db.database import Database
from mnemo.search.query import Query

_CANDIDATES = 10
_LEAST_SHARED = 0.15


def nearest_note(db: Database, text: str) -> Note | None:
    terms = Query.parse(text).terms
    candidates = db.notes.get(db.words.best(db.words.notes(View(), include_private=True), terms, _CANDIDATES))

    def shared(note: Note) -> float:
        theirs = set(Query.parse(note.text).terms)
        return len(theirs.intersection(terms)) / len(theirs.union(terms))

    nearest = max(candidates, key=shared, default=None)
    return nearest if nearest and shared(nearest) >= _LEAST_SHARED else None
