"""The journal as a person uses it: recent changes, and undo."""

from collections.abc import Callable
from dataclasses import dataclass

from mnemo.channel_file.sync import ChannelFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import Change
from mnemo.core.refs import Id, parse_id, unknown
from mnemo.db.database import Database

_NAMED = 5


@dataclass(frozen=True, slots=True)
class Undone:
    change: Change
    notes: list[int]  # the first few that it had touched
    left_alone: list[str]  # what was changed again since, or is still in use

    @property
    def summary(self) -> str:
        summary = f"Undid: {self.change.summary}"
        if self.left_alone:
            more = f" and {len(self.left_alone) - _NAMED:,} more" if len(self.left_alone) > _NAMED else ""
            summary += f"; left alone, as changed or used since: {', '.join(self.left_alone[:_NAMED])}{more}"
        return summary


class History:
    def __init__(self, db: Database, file: ChannelFile, revert_documents: Callable[[int], list[str]]) -> None:
        """`revert_documents` takes back a change's edits to Markdown files, and names those that it left alone."""
        self._db, self._file, self._revert_documents = db, file, revert_documents

    def recent(self, limit: int = 20) -> list[Change]:
        return self._db.journal.recent(limit)

    def get(self, change_id: Id) -> Change | None:
        return self._db.journal.get(parse_id(change_id, "change"))

    def notes_of(self, change_id: Id) -> list[int]:
        """The notes that a change touched."""
        change = self.get(change_id)
        return self._db.journal.notes_of(change.id) if change else []

    def last(self) -> Change | None:
        """What `undo` would undo: the latest change that mnemo did not make by itself."""
        return self._db.journal.last_undoable()

    def undo(self, change_id: Id | None = None) -> Undone:
        with self._db.roomy(), self._file.mirroring():
            change = find_undoable(self._db, change_id)
            notes, files_left = self._db.journal.notes_of(change.id, _NAMED), self._revert_documents(change.id)
            return Undone(change, notes, files_left + self._db.undo(change.id))


def find_undoable(db: Database, change_id: Id | None) -> Change:
    change = db.journal.last_undoable() if change_id is None else db.journal.get(parse_id(change_id, "change"))
    if change is None:
        raise MnemoError("there is nothing to undo") if change_id is None else unknown("change", change_id)
    if change.undone:
        raise MnemoError(f"change {change.id} was undone already")
    if change.final:
        raise MnemoError(f"an erase cannot be undone ({change.summary}); `mnemo history` lists older changes")
    return change
