"""Finds and reads the files of an import."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

from mnemo.archive.exports import Exports
from mnemo.archive.plain import unguarded
from mnemo.archive.target import exported_as
from mnemo.config.home import expand
from mnemo.config.watched import stamp
from mnemo.core.errors import LockedError, MnemoError, StorageError
from mnemo.core.incoming import Incoming
from mnemo.core.model import Work
from mnemo.core.text import digest
from mnemo.db.database import Database
from mnemo.db.seen_files import SeenFiles
from mnemo.db.turns import Turns
from mnemo.gate import clean
from mnemo.gate.policy import Policy
from mnemo.importers import formats
from mnemo.importers.batch import BATCH_CHARS, Batch
from mnemo.importers.discovery import files_under
from mnemo.importers.report import ImportReport, Progress
from mnemo.importers.restored import RestoreReport
from mnemo.importers.skips import Skips

Paths = Iterable[str | os.PathLike[str]]
_FILES_TOGETHER = 1_000
_BYTES_TOGETHER = 10 * BATCH_CHARS  # most of a transcript is not dialogue


@dataclass(frozen=True)
class Pending:
    """A file that is new, or has changed since it was last read."""

    path: Path
    size: int
    stamp: str
    asked_for: bool  # by its own name, not by its folder's
    offset: int  # the bytes of the files before it

    @cached_property
    def is_archive(self) -> bool:
        """One that merely lies in a folder is never restored."""
        return self.asked_for and exported_as(self.path) == "archive"


class Importer:
    """One run of an import. All of it is one change in the journal."""

    def __init__(
        self,
        db: Database,
        exports: Exports,
        channel: str | None = None,
        on_progress: Callable[[Progress], None] = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
        work: Work = Work.IMPORT,
    ) -> None:
        self._db, self._exports, self._seen, self._work = db, exports, db.tables(SeenFiles), work
        self._channel = None if channel is None else clean.channel_name(channel)
        self._on_progress = on_progress
        self._cancelled = cancelled
        self.report = ImportReport()
        self.unchanged = 0
        self._total_bytes = 0
        self._turns = Turns(db)

    def pending(self, paths: Paths) -> list[Pending]:
        # A named channel moves known conversations too, so then every file counts.
        seen = self._seen.stamps(self._work) if self._channel is None else {}
        asked, found, offset = dict.fromkeys(map(expand, paths)), [], 0
        for file in dict.fromkeys(file for path in asked for file in self._files(path)):
            now = stamp(file)
            if file not in asked and seen.get(_identity(file)) == now:
                self.unchanged += 1
            else:
                found.append(Pending(file, int(now.rpartition(":")[2] or 0), now, file in asked, offset))
                offset += found[-1].size
        return found

    def run(self, paths: Paths) -> ImportReport:
        Policy(self._db)  # refuses at once if nothing can be taken
        files = self.pending(paths)
        self._total_bytes = sum(file.size for file in files)
        with self._db.roomy():
            for group in _groups(files):
                if group[0].is_archive and self._work == Work.IMPORT:
                    self._restore(group[0])
                else:
                    self._import(group)
                if self.report.cancelled:
                    break
        return self.report

    def _files(self, path: Path) -> list[Path]:
        try:
            files = files_under(path)
        except MnemoError as error:
            self._fail(path, str(error), asked_for=True)
            return []
        if not files and self._work == Work.IMPORT:
            self._fail(path, "this folder holds no transcripts or note files", asked_for=True)
        return files

    def _import(self, files: list[Pending]) -> None:
        try:
            self._import_together(files)
        except LockedError as error:
            if len(files) == 1:
                self._fail(files[0].path, str(error), asked_for=True)
                return
            for file in files:  # only some of them may need the key
                self._import([file])

    def _import_together(self, files: list[Pending]) -> None:
        batch, read = Batch(self._db, self._channel, self.report), []
        for file in files:
            if self.report.cancelled:
                break
            read.append((file, skips := batch.begin_file()))
            for record in self._records(file, skips):
                batch.take(record)
                if batch.is_full:
                    with self._turn():
                        self._store(batch, last=False)
                    batch.pace(self._turns.held)
            self._tell(file, file.size)
        with self._turn():
            self._store(batch, last=True)
            self.report.skipped += batch.unmoved
            for file, skips in read:
                self._finish(file, skips, is_whole=not (self.report.cancelled and file is read[-1][0]))

    def _finish(self, file: Pending, skips: Skips, is_whole: bool) -> None:
        if skips.failure:
            self._fail(file.path, skips.failure, file.asked_for)
        self.report.skipped += (skipped := skips.lines(file.path))
        self.report.bad_records += skips.bad_records
        # A person who imports again is told again what was skipped.
        if is_whole and (self._work == Work.FOLLOWING or not (skipped or skips.failure)):
            self._seen.note(self._work, _identity(file.path), file.stamp)

    def _restore(self, file: Pending) -> None:
        if self._channel is not None:
            self._fail(file.path, "an archive keeps its own channels: import it without naming one", asked_for=True)
            return
        report = self.report = RestoreReport(**asdict(self.report))
        restored = self._exports.restore(
            file.path, report.change, lambda share: self._tell(file, int(share * file.size)), self._cancelled
        )
        self._tell(file, file.size)
        report.add(file.path, restored)
        if restored.failure:
            self._fail(file.path, restored.failure, asked_for=True)
        if report.change is not None:
            with self._db.journal.record(continuing=report.change, work=self._work) as change:
                change.finish(report.summary)

    def _records(self, file: Pending, skips: Skips) -> Iterator[Incoming]:
        try:
            if (exported := exported_as(file.path)) == "markdown":
                raise MnemoError("a Markdown export is for reading; export an archive, JSON Lines or CSV to import")
            records = formats.read(file.path, partial(self._tell, file))
            for record in unguarded(records) if exported == "csv" else records:
                if self._cancelled():
                    self.report.cancelled = True
                    return
                yield record
        except MnemoError as error:
            skips.failure = str(error)

    def _store(self, batch: Batch, last: bool) -> None:
        report, unasked = self.report, self._work == Work.FOLLOWING
        with self._db.journal.record(unasked, report.change, self._work) as change:
            batch.store(change, last)
            report.change = change.finish(report.summary + " from a followed folder" * unasked).change

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            with self._turns.writing():
                yield
        except StorageError as error:
            raise StorageError(f"{error}; once that is mended, import again to add the rest") from error

    def _tell(self, file: Pending, read: int) -> None:
        self._on_progress(Progress(file.path, file.offset + read, self._total_bytes))

    def _fail(self, path: Path, cause: str, asked_for: bool) -> None:
        self.report.skipped.append(f"{path}: {cause}")
        if asked_for:
            self.report.failed.append(self.report.skipped[-1])


def _groups(files: list[Pending]) -> Iterator[list[Pending]]:
    """Files that share their transactions, since one costs as much as fifty messages do. An archive is alone."""
    group: list[Pending] = []
    for file in files:
        is_full = group and (len(group) == _FILES_TOGETHER or file.offset - group[0].offset > _BYTES_TOGETHER)
        if group and (is_full or file.is_archive or group[0].is_archive):
            yield group
            group = []
        group.append(file)
    if group:
        yield group


def _identity(file: Path) -> int:
    return digest(file.absolute())
