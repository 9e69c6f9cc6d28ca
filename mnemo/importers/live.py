"""Stores conversations as they happen, by reading on in the transcripts of the watchlist."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mnemo.config.watched import stamp
from mnemo.core import clock
from mnemo.core.errors import LockedError, MnemoError, NotKeptError, StorageError
from mnemo.core.incoming import IncomingMessage
from mnemo.core.model import ANONYMOUS
from mnemo.core.text import digest
from mnemo.db.database import Database
from mnemo.db.live import Bookmark, LiveTables
from mnemo.gate.messages import conversation_identity
from mnemo.gate.policy import why_off
from mnemo.importers.watchlist import Watched, Watchlist

WATCHED_FOR = 600_000  # idle milliseconds; a client may write its last reply after its last hook
_LANDMARK_BYTES = 1024


class LiveImports:
    def __init__(self, db: Database, watchlist: Watchlist) -> None:
        self._db, self._tables, self.watchlist = db, db.tables(LiveTables), watchlist

    def is_due(self) -> bool:
        return any(
            self._is_unwanted(each) or self._can_read(each) or self._is_over(each) for each in self.watchlist.all()
        )

    def idle(self) -> int:
        """Milliseconds since anything happened in any of the conversations."""
        return min(map(self.watchlist.idle, self.watchlist.all()), default=clock.DAY)

    def has_undistilled(self) -> bool:
        return bool(self._db.conversations.undistilled(1))

    def catch_up(self, cancelled: Callable[[], bool] = lambda: False) -> int:
        """Returns how many messages were new. A transcript that fails does not stop the others."""
        added, failures = 0, []
        for entry in self.watchlist.all():
            try:
                added += self.take(entry, cancelled=cancelled)
            except StorageError:
                raise
            except MnemoError as error:
                failures.append(error)
                if not isinstance(error, LockedError):  # trying again is futile until a hook names it again
                    self.watchlist.remove(entry)
            if self._is_over(entry):
                self.watchlist.remove(entry)
        if failures:
            raise failures[0]
        return added

    def take(self, entry: Watched, most_bytes: int | None = None, cancelled: Callable[[], bool] = lambda: False) -> int:
        """Stores its new messages, unless more than `most_bytes` would have to be read."""
        if self._is_unwanted(entry):
            with self._db.writing():  # so that no later import takes it either
                self._db.erasure.bury([conversation_identity(entry.origin, entry.conversation)])
            self.watchlist.remove(entry)
        elif entry.path and self._can_read(entry):
            try:
                with suppress(NotKeptError):  # paused this very moment
                    return self._read(Path(entry.path), most_bytes, cancelled)
            except OSError as error:
                raise MnemoError(f"cannot read {entry.path}: {error.strerror}") from None
        return 0

    def _is_unwanted(self, entry: Watched) -> bool:
        db, identity = self._db, conversation_identity(entry.origin, entry.conversation)
        return (
            entry.keep_out or db.user == ANONYMOUS or db.scope.agent().public or bool(db.erasure.excluded([identity]))
        )

    def _has_changed(self, entry: Watched) -> bool:
        return entry.path is not None and stamp(path := Path(entry.path)) not in ("", self._bookmark(path).stamp)

    def _can_read(self, entry: Watched) -> bool:
        return self._has_changed(entry) and not (why_off(self._db) or self._db.scope.state().rules_problem)

    def _is_over(self, entry: Watched) -> bool:
        return self.watchlist.idle(entry) > WATCHED_FOR and not self._has_changed(entry)

    def _bookmark(self, path: Path) -> Bookmark:
        return self._tables.bookmark(digest(path))

    def _read(self, path: Path, most_bytes: int | None, cancelled: Callable[[], bool]) -> int:
        from mnemo.importers import formats
        from mnemo.importers.batch import Batch
        from mnemo.importers.report import ImportReport

        if not path.is_file():
            raise MnemoError(f"cannot read {path}: it is a folder, a pipe or a device")
        db, before, now, report = self._db, self._bookmark(path), stamp(path), ImportReport()
        start = before.offset if _landmark(path, before.offset) == before.landmark else 0
        if most_bytes is not None and path.stat().st_size - start > most_bytes:
            return 0
        batch, last_reply, saved_recalls = Batch(db, None, report), 0, db.scope.rules().recalls
        for record in formats.read_transcript(path, start):
            if cancelled():
                return report.messages
            if not isinstance(record, IncomingMessage):
                continue  # mostly a line that is still being written, which the next reading has whole
            if record.role == "assistant":
                last_reply = max(last_reply, record.line)
            elif record.text.lower() in saved_recalls:
                continue
            batch.take(record)
            if batch.is_full:
                with db.journal.unrecorded() as change:
                    batch.store(change, last=False)
        # The last reply may still grow, so the next reading starts with it.
        offset = _after_lines(path, start, last_reply - 1)
        with db.journal.unrecorded() as change:
            batch.store(change, last=True)
            self._tables.set_bookmark(digest(path), Bookmark(now, offset, _landmark(path, offset)))
        return report.messages


def _landmark(path: Path, offset: int) -> int:
    with path.open("rb") as file:
        file.seek(offset)
        return digest(file.readline(_LANDMARK_BYTES))


def _after_lines(path: Path, start: int, lines: int) -> int:
    """Lines end as they do for the readers, and Latin-1 has a character for each byte."""
    with path.open(encoding="latin-1", newline="") as file:
        file.seek(start)
        return start + sum(len(file.readline()) for _ in range(lines))
