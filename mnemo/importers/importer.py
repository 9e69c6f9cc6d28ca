"""Reads files and passes what they hold through the write gate, a batch to a transaction."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mnemo.config.home import expand
from mnemo.core import clock
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.incoming import BadRecord, Incoming, IncomingMessage, IncomingNote
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.gate import clean
from mnemo.gate.messages import Admitted, MessageGate
from mnemo.gate.notes import Draft, NoteGate, draft
from mnemo.importers import formats
from mnemo.importers.discovery import files_under

# Other writers get the lock between batches, so these bound how long they wait.
BATCH_RECORDS = 2_000
BATCH_CHARS = 2_000_000
NAMED_PER_FILE = 100


@dataclass(frozen=True, slots=True)
class Progress:
    file: Path
    done_bytes: int
    total_bytes: int


@dataclass(slots=True)
class ImportReport:
    """Counts of what was new."""

    conversations: int = 0
    messages: int = 0
    notes: int = 0
    moved: int = 0  # known conversations, to the channel that was named
    skipped: list[str] = field(default_factory=list)  # the reasons
    bad_records: int = 0
    failed: list[str] = field(default_factory=list)  # those of `skipped` that are about a path that was asked for
    cancelled: bool = False
    change: int | None = None

    @property
    def summary(self) -> str:
        counts = {"conversation": self.conversations, "message": self.messages, "note": self.notes}
        new = ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "nothing new"
        return f"Imported {new}" + (f"; moved {counted(self.moved, 'known conversation')}" if self.moved else "")


class Importer:
    """One run of an import. All of it is one change in the journal."""

    def __init__(
        self,
        db: Database,
        channel: str | None,
        on_progress: Callable[[Progress], None],
        cancelled: Callable[[], bool],
    ) -> None:
        self._db = db
        self._channel = None if channel is None else clean.channel_name(channel)
        self._on_progress = on_progress
        self._cancelled = cancelled
        self._report = ImportReport()

    def run(self, paths: Iterable[str | os.PathLike[str]]) -> ImportReport:
        asked = [expand(path) for path in paths]
        sizes = {file: _size(file) for path in asked for file in self._files(path)}
        done, total = 0, sum(sizes.values())
        for file, size in sizes.items():
            self._import_file(file, file in asked, done, total)
            done += size
            self._on_progress(Progress(file, done, total))
            if self._report.cancelled:
                break
        return self._report

    def _files(self, path: Path) -> list[Path]:
        try:
            files = files_under(path)
        except MnemoError as error:
            self._fail(path, str(error), asked_for=True)
            return []
        if not files:
            self._fail(path, "this folder holds no transcripts or note files", asked_for=True)
        return files

    def _import_file(self, file: Path, asked_for: bool, done: int, total: int) -> None:
        gate = MessageGate(self._db, self._channel)
        bad: list[BadRecord] = []
        bad_before = self._report.bad_records
        messages: list[Admitted] = []
        notes: list[tuple[int, Draft]] = []
        chars = 0
        for record in self._records(
            file, asked_for, lambda read: self._on_progress(Progress(file, done + read, total))
        ):
            try:
                if isinstance(record, IncomingMessage):
                    messages += filter(None, [gate.admit(record)])
                elif isinstance(record, IncomingNote):
                    notes.append((record.line, self._draft(record)))
                else:
                    raise MnemoError(record.reason)
                chars += len(record.text)
            except MnemoError as error:
                self._reject(bad, record.line, error)
            if len(messages) + len(notes) >= BATCH_RECORDS or chars >= BATCH_CHARS:
                self._store(gate, messages, notes, bad, last=False)
                messages, notes, chars = [], [], 0
        self._store(gate, messages, notes, bad, last=True)

        self._report.skipped += [f"{file}, line {record.line}: {record.reason}" for record in bad]
        if unnamed := self._report.bad_records - bad_before - len(bad):
            self._report.skipped.append(f"{file}: {counted(unnamed, 'more bad record')}")

    def _records(self, file: Path, asked_for: bool, on_read: Callable[[int], None]) -> Iterator[Incoming]:
        try:
            for record in formats.read(file, on_read):
                if self._cancelled():
                    self._report.cancelled = True
                    return
                yield record
        except MnemoError as error:
            self._fail(file, str(error), asked_for)

    def _draft(self, note: IncomingNote) -> Draft:
        written = None if note.time is None else clock.from_datetime(note.time)
        return draft(note.text, key=note.key, topic=note.topic, channel=self._channel or note.channel, written=written)

    def _store(
        self,
        gate: MessageGate,
        messages: list[Admitted],
        notes: list[tuple[int, Draft]],
        bad: list[BadRecord],
        last: bool,
    ) -> None:
        report = self._report
        try:
            with self._db.journal.record(continuing=report.change) as change:
                note_gate = NoteGate(self._db, change)
                routed = []
                for line, note in notes:
                    try:
                        routed.append((note, note_gate.route(note)))
                    except MnemoError as error:
                        if self._channel is not None or isinstance(error, StorageError):
                            raise
                        self._reject(bad, line, error)
                if routed:
                    report.notes += note_gate.add_imported(routed)
                if messages:
                    conversations, added, moved = gate.store(change, note_gate.router, messages)
                    report.conversations += conversations
                    report.messages += added
                    report.moved += moved
                if last:
                    gate.store_titles(change)
                report.change = change.finish(report.summary).change
        except StorageError as error:
            raise StorageError(f"{error}; once that is mended, import again to add the rest") from error

    def _reject(self, bad: list[BadRecord], line: int, error: MnemoError) -> None:
        self._report.bad_records += 1
        if len(bad) < NAMED_PER_FILE:
            bad.append(BadRecord(line, str(error)))

    def _fail(self, path: Path, cause: str, asked_for: bool) -> None:
        self._report.skipped.append(f"{path}: {cause}")
        if asked_for:
            self._report.failed.append(self._report.skipped[-1])


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0  # reading it will name the cause
