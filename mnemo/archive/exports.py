"""The ways out: an archive that restores everything, and Markdown, JSON Lines and CSV for other programs."""

import io
import os
from collections.abc import Callable
from typing import IO

from mnemo.archive import markdown, packing, plain, target
from mnemo.archive.contents import Contents
from mnemo.archive.progress import COUNTED, CancelledError, Exported, ExportProgress, Tally
from mnemo.config.home import Home, expand
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_USER, Channel
from mnemo.core.text import shorten
from mnemo.db.database import Database
from mnemo.gate.routing import Router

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

    def _write_archive(self, file: IO[bytes], only: Channel | None, tally: Tally) -> None:
        memories = [self._db] if only else packing.memories_of(self._db, self._is_admin())
        with self._db.reading():
            packing.pack(file, memories, only, {}, tally)

    def _write_text(self, file: IO[bytes], format: str, only: Channel | None, private: bool, tally: Tally) -> None:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        with self._db.reading():
            _WRITERS[format](text, Contents(self._db, only, private, tally))
        text.detach()

    def _is_admin(self) -> bool:
        return self._db.user in (DEFAULT_USER, *(name.strip().lower() for name in self._settings.current.admins))
