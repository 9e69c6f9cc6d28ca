"""Finds and reads the files of an import."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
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
from mnemo.gate import clean
from mnemo.gate.policy import Policy
from mnemo.importers import formats
from mnemo.importers.batch import Batch
from mnemo.importers.discovery import files_under
from mnemo.importers.report import ImportReport, Progress
from mnemo.importers.restored import RestoreReport

Paths = Iterable[str | os.PathLike[str]]


@dataclass(frozen=True, slots=True)
class Pending:
    """A file that is new, or has changed since it was last read."""

    path: Path
    size: int
    stamp: str
    asked_for: bool  # by its own name, not by its folder's

    @property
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

    def pending(self, paths: Paths) -> list[Pending]:
        # A named channel moves known conversations too, so then every file counts.
        seen = self._seen.stamps(self._work) if self._channel is None else {}
        asked, found = [expand(path) for path in paths], []
        for file in dict.fromkeys(file for path in asked for file in self._files(path)):
            now = stamp(file)
            if file not in asked and seen.get(_identity(file)) == now:
                self.unchanged += 1
            else:
                found.append(Pending(file, int(now.rpartition(":")[2] or 0), now, file in asked))
        return found

    def run(self, paths: Paths) -> ImportReport:
        Policy(self._db)  # refuses at once if nothing can be taken
        files = self.pending(paths)
        done, total = 0, sum(file.size for file in files)
        for file in files:
            try:
                if file.is_archive and self._work == Work.IMPORT:
                    self._restore(file, done, total)
                else:
                    self._import_file(file, done, total)
            except LockedError as error:
                self._fail(file.path, str(error), asked_for=True)
            done += file.size
            self._on_progress(Progress(file.path, done, total))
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

    def _import_file(self, file: Pending, done: int, total: int) -> None:
        batch, report = Batch(self._db, self._channel, self.report), self.report
        skipped_before = len(report.skipped)
        for record in self._records(file, lambda read: self._on_progress(Progress(file.path, done + read, total))):
            batch.take(record)
            if batch.is_full:
                self._store(batch, last=False)
        with self._db.writing():
            self._store(batch, last=True)
            report.skipped += batch.skipped(file.path)
            # A person who imports again is told again what was skipped.
            if not report.cancelled and (len(report.skipped) == skipped_before or self._work == Work.FOLLOWING):
                self._seen.note(self._work, _identity(file.path), file.stamp)

    def _restore(self, file: Pending, done: int, total: int) -> None:
        if self._channel is not None:
            self._fail(file.path, "an archive keeps its own channels: import it without naming one", asked_for=True)
            return
        report = self.report = RestoreReport(**asdict(self.report))
        restored = self._exports.restore(
            file.path,
            report.change,
            lambda share: self._on_progress(Progress(file.path, done + int(share * file.size), total)),
            self._cancelled,
        )
        report.add(file.path, restored)
        if restored.failure:
            self._fail(file.path, restored.failure, asked_for=True)
        if report.change is not None:
            with self._db.journal.record(continuing=report.change, work=self._work) as change:
                change.finish(report.summary)

    def _records(self, file: Pending, on_read: Callable[[int], None]) -> Iterator[Incoming]:
        try:
            if (exported := exported_as(file.path)) == "markdown":
                raise MnemoError("a Markdown export is for reading; export an archive, JSON Lines or CSV to import")
            records = formats.read(file.path, on_read)
            for record in unguarded(records) if exported == "csv" else records:
                if self._cancelled():
                    self.report.cancelled = True
                    return
                yield record
        except MnemoError as error:
            self._fail(file.path, str(error), file.asked_for)

    def _store(self, batch: Batch, last: bool) -> None:
        report, unasked = self.report, self._work == Work.FOLLOWING
        try:
            with self._db.journal.record(unasked, report.change, self._work) as change:
                batch.store(change, last)
                report.change = change.finish(report.summary + " from a followed folder" * unasked).change
        except StorageError as error:
            raise StorageError(f"{error}; once that is mended, import again to add the rest") from error

    def _fail(self, path: Path, cause: str, asked_for: bool) -> None:
        self.report.skipped.append(f"{path}: {cause}")
        if asked_for:
            self.report.failed.append(self.report.skipped[-1])


def _identity(file: Path) -> int:
    return digest(file.absolute())
