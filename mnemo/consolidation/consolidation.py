"""Consolidation as a person sees it: run it now, read what the last one did, and revert that."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import Change, Note, State, Work
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.gate.policy import why_off
from mnemo.memory.history import Undone, take_back
from mnemo.search.meaning import Meaning

MOST_DETAILS = 1_000


@dataclass(frozen=True, slots=True)
class Tidied:
    note: Note  # now archived; its `state_reason` says why
    kept: Note | None  # in whose favour


@dataclass(frozen=True, slots=True)
class Consolidated:
    summary: str
    change: Change | None = None
    details: tuple[Tidied, ...] = ()
    proposals: int = 0


class Consolidation:
    def __init__(
        self, db: Database, settings: SettingsFile, meaning: Meaning, allow: Callable[[], None] = lambda: None
    ) -> None:
        """`allow` raises if the caller may not see or change this scope."""
        self._db, self._settings, self._meaning, self._allow = db, settings, meaning, allow

    def run(
        self,
        cancelled: Callable[[], bool] = lambda: False,
        on_progress: Callable[[str], None] = lambda _: None,
        gently: bool = False,
    ) -> Consolidated:
        """It embeds new notes first, unless `gently`: then they wait for the next night."""
        from mnemo.consolidation.consolidator import Consolidator

        self._allow()
        if off := why_off(self._db):
            raise MnemoError(off)
        if not gently and self._with_model() and self._db.vectors.due("note", 1):
            self._meaning.fill(cancelled, lambda _: on_progress("embedding new notes"), kinds=["note"])
        night = Consolidator(self._db, self._settings.current, self._with_model(), cancelled)
        night.run(on_progress)
        done = self._report(self._db.journal.get(night.change or 0)) or Consolidated("Nothing needed merging")
        unsure = f"; {counted(night.proposals, 'pair')} to review" * bool(night.proposals)
        return replace(done, summary=done.summary + unsure, proposals=night.proposals)

    def last(self) -> Consolidated | None:
        """The latest run that changed anything."""
        self._allow()
        return self._report(self._db.journal.latest(Work.CONSOLIDATION))

    def revert(self) -> Undone:
        """Brings back what the latest run archived. The same notes are not merged again."""
        self._allow()
        if (latest := self._db.journal.latest(Work.CONSOLIDATION)) is None:
            raise MnemoError("no consolidation has changed anything yet")
        return take_back(self._db, latest.id)

    def _with_model(self) -> bool:
        return self._meaning.status().on and self._db.vectors.model() is not None

    def _report(self, change: Change | None) -> Consolidated | None:
        if change is None:
            return None
        touched = self._db.notes.get(self._db.journal.notes_of(change.id, MOST_DETAILS * 2))
        archived = [note for note in touched if note.state == State.ARCHIVED][:MOST_DETAILS]
        kept = {note.id: note for note in self._db.notes.get([note.successor or 0 for note in archived])}
        details = tuple(Tidied(note, kept.get(note.successor or 0)) for note in archived)
        return Consolidated(change.summary + " (reverted)" * change.undone, change, details)
