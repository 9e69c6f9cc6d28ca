"""An agent's shared memory. Every user reads it; only administrators change it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mnemo.core.model import Change, Note, Outcome, View
from mnemo.core.refs import Id, Ids
from mnemo.db.database import Database
from mnemo.memory.history import Undone, take_back
from mnemo.memory.notes import Notes

if TYPE_CHECKING:
    from mnemo.memory.erase import Erased


class Shared:
    def __init__(self, db: Database, require_admin: Callable[[], None]) -> None:
        self._db, self._notes, self._require_admin = db.shared, Notes(db.shared), require_admin

    def list(self) -> list[Note]:
        return self._notes.page(View())

    def add(self, text: str, *, key: str | None = None, pin: bool = False) -> Outcome:
        return self._as_admin().save(text, key=key, pin=pin)

    def edit(self, note_id: Id, text: str) -> Outcome:
        return self._as_admin().edit(note_id, text)

    def pin(self, ids: Ids, pinned: bool = True) -> Outcome:
        return self._as_admin().pin(ids, pinned)

    def delete(self, ids: Ids) -> Outcome:
        """`undo` brings them back."""
        return self._as_admin().forget(ids)

    def erase(self, ids: Ids) -> "Erased":
        from mnemo.memory.erase import Eraser

        self._require_admin()
        return Eraser(self._db).erase(ids)

    def recent(self, limit: int = 20) -> Sequence[Change]:
        self._require_admin()
        return self._db.journal.recent(limit)

    def undo(self, change_id: Id | None = None) -> Undone:
        """The latest change by default. A consolidation is reverted by its id."""
        self._require_admin()
        return take_back(self._db, change_id)

    def _as_admin(self) -> Notes:
        self._require_admin()
        return self._notes
