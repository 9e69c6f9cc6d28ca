"""The journal as a person uses it: recent changes, and undo."""

from collections.abc import Callable
from dataclasses import dataclass

from mnemo.channel_file.sync import ChannelFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import Change
from mnemo.core.refs import Id, parse_id, unknown
from mnemo.db.database import Database
from mnemo.db.undo import Reverted

_NAMED = 5


@dataclass(frozen=True, slots=True)
class Undone:
    change: Change
    notes: list[int]  # the first few that it had touched
    left_alone: list[str]  # what was changed again since, or is still in use

    @property
    def summary(self) -> str:
        left = f"; left alone, as changed or used since: {_some(self.left_alone)}" if self.left_alone else ""
        return f"Undid: {self.change.summary}{left}"


class History:
    def __init__(self, db: Database, file: ChannelFile, revert_documents: Callable[[int], Reverted]) -> None:
        """`revert_documents` takes back a change's edits to Markdown files."""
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
            return take_back(self._db, change_id, self._revert_documents)


def take_back(
    db: Database, change_id: Id | None, revert_documents: Callable[[int], Reverted] = lambda _: Reverted(False, [])
) -> Undone:
    """If all of it would be left alone it is refused, and so can still be undone once the later changes are."""
    with db.writing():
        change = _find_undoable(db, change_id)
        notes, files, rows = db.journal.notes_of(change.id, _NAMED), revert_documents(change.id), db.undo(change.id)
        left_alone = files.left_alone + rows.left_alone
        if left_alone and not (files.anything or rows.anything):
            raise MnemoError(
                f"change {change.id} ({change.summary}) was not undone, as it was all changed or used since: "
                f"{_some(left_alone)}; `mnemo history` lists older changes, each of which can be undone by itself"
            )
        return Undone(change, notes, left_alone)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")


def _find_undoable(db: Database, change_id: Id | None) -> Change:
    change = db.journal.last_undoable() if change_id is None else db.journal.get(parse_id(change_id, "change"))
    if change is None:
        raise MnemoError("there is nothing to undo") if change_id is None else unknown("change", change_id)
    if change.undone:
        raise MnemoError(f"change {change.id} was undone already")
    if change.final:
        raise MnemoError(f"an erase cannot be undone ({change.summary}); `mnemo history` lists older changes")
    return change
