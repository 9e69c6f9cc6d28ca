"""The note most like a text."""

from typing import TYPE_CHECKING

from mnemo.core.model import Note, View
from mnemo.db.database import Database

if TYPE_CHECKING:
    from mnemo.search.finder import Finder

_LEAST_COVERED, _LEAST_ALIKE = 0.25, 0.5


def nearest_note(db: Database, finder: "Finder", text: str) -> Note | None:
    hits = finder.in_view(text, View(), 3)
    close = [hit.id for hit in hits if hit.coverage >= _LEAST_COVERED or (hit.similarity or 0) >= _LEAST_ALIKE]
    return next(iter(db.notes.get(close)), None)
