"""The ways out: an archive that restores everything, and Markdown, JSON Lines and CSV for other programs."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING

from mnemo.archive import container, markdown, plain, target
from mnemo.archive.contents import Contents
from mnemo.archive.progress import COUNTED, CancelledError, Exported, ExportProgress, Tally
from mnemo.config.home import Home, expand
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import Channel
from mnemo.core.text import counted, shorten
from mnemo.db.database import Database
from mnemo.gate.routing import Router

if TYPE_CHECKING:  # every import makes an `Exports`, and few meet an archive
    from mnemo.archive.files import Files
    from mnemo.archive.run import Restored

_WRITERS = {"markdown": markdown.write_markdown, "jsonl": plain.write_jsonl, "csv": plain.write_csv}
_SUFFIXES = {".md": "markdown", ".markdown": "markdown", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv"}


class Exports:
    FORMATS = ("archive", *_WRITERS)

    def __init__(self, db: Database, home: Home, settings: SettingsFile) -> None:
        self._db, self._home, self._settings = db, home, settings

    def write(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        channel: str | None = None,
        include_private: bool = False,
        on_progress: Callable[[ExportProgress], None] = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
        overwrite: bool = False,
    ) -> Exported:
        """With no `format`, the suffix decides. `include_private` is for the text formats: an archive has it all."""
        file = expand(path).absolute()
        format = (format or _SUFFIXES.get(file.suffix.lower(), "archive")).lower()
        if format not in self.FORMATS:
            raise MnemoError(f'there is no format "{shorten(format, 40)}"; there are {", ".join(self.FORMATS)}')
        if os.path.realpath(file).casefold().startswith(os.path.realpath(self._home.database).casefold()):
            raise MnemoError(f"{file} is part of the store itself: choose another name")
        only = None if channel is None else Router(self._db).get(channel)
        tally = Tally(on_progress, cancelled)
        try:
            with target.replacing(file, format, overwrite) as draft:
                if format == "archive":
                    self._write_archive(draft, only, tally)
                else:
                    self._write_text(draft, format, only, include_private, tally)
                tally.total = tally.counts["notes"] + tally.counts["messages"]
                tally.tell()
        except CancelledError:
            return Exported(file, format, cancelled=True)
        counts = {kind: tally.counts[kind] for kind in COUNTED}
        return Exported(file, format, tuple(tally.remarks), False, file.stat().st_size, **counts)

    def describe(self, path: Path) -> str:
        """What an archive holds, by its manifest."""
        from mnemo.archive.restore import read_manifest

        with container.reading(path) as reader:
            counts = read_manifest(reader)["counts"]
        held = [counted(number, kind.removesuffix("s")) for kind, number in counts.items() if number]
        return f"mnemo archive of {', '.join(held) or 'nothing'}"

    def restore(
        self, path: Path, change: int | None, on_progress: Callable[[float], None], cancelled: Callable[[], bool]
    ) -> "Restored":
        """For the importer, as a part of its `change`. What was added before a failure stays, and is counted."""
        from mnemo.archive.restore import Restore
        from mnemo.archive.run import Restored, Run

        report = Restored(change)
        try:
            with container.reading(path) as reader:
                run = Run(self._db, reader, report, on_progress, cancelled)
                Restore(run, self._home, self._files(), self._is_admin()).restore()
        except CancelledError:
            report.cancelled = True
        except MnemoError as error:
            report.failure = str(error)
        return report

    def _write_archive(self, file: IO[bytes], only: Channel | None, tally: Tally) -> None:
        from mnemo.archive import packing

        memories = [self._db] if only else packing.memories_of(self._db, self._is_admin())
        if not memories:
            raise MnemoError(f"there is nothing to export: no agent has a memory of user {self._db.user}")
        files = dict(self._files().of_home()) if self._is_admin() and not only else {}
        for number, db in enumerate([] if only else memories, start=1):
            files |= {f"{container.folder(number)}/{name}": path for name, path in self._files().of_memory(db)}
        with self._db.reading():
            packing.pack(file, memories, only, files, tally)

    def _write_text(self, file: IO[bytes], format: str, only: Channel | None, private: bool, tally: Tally) -> None:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        with self._db.reading():
            _WRITERS[format](text, Contents(self._db, only, private, tally))
        text.detach()

    def _files(self) -> "Files":
        from mnemo.archive.files import Files

        return Files(self._home, self._settings)

    def _is_admin(self) -> bool:
        return self._settings.current.is_admin(self._db.user)
