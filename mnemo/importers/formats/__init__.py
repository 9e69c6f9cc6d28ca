"""Reads a file of any known format, or a zip of such files."""

import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from mnemo.core.errors import MnemoError
from mnemo.core.incoming import NO_LINE, BadRecord, Incoming
from mnemo.importers.formats import claude_code, codex, gemini, names, packed
from mnemo.importers.formats.known import Format, detect, format_of
from mnemo.importers.formats.source import OnRead, Source

_NOTHING_INSIDE = "this ZIP archive holds no conversations or memories; if it is a workbook, save it as UTF-8 CSV"


def read(path: Path, on_progress: OnRead = lambda _: None) -> Iterator[Incoming]:
    """Yield the file's messages, notes and bad records, and tell `on_progress` how many bytes have been read.

    Raises MnemoError, once iteration has begun, if the file cannot be read or is of no known format.
    """
    progress = _Forward(on_progress)
    failures: list[str] = []  # of a zip's members; one does not stop the others
    read_any = False
    with _opened(path, progress) as sources:
        for source in sources:
            if source.path == path:
                yield from format_of(source).read(source)
                read_any = True
                continue
            member = source.path.relative_to(path).as_posix()
            try:
                with packed.naming_damage():
                    if found := _member_format(source):
                        yield from (_located(item, member) for item in found.read(source))
                        read_any = True
            except MnemoError as error:
                failures.append(f"{member}: {error}")
        if not read_any:
            raise MnemoError(failures[0] if failures else _NOTHING_INSIDE)
        yield from (BadRecord(NO_LINE, failure) for failure in failures)
        progress(path.stat().st_size)


def read_transcript(path: Path, offset: int) -> Iterator[Incoming]:
    """`read`, for an agent's transcript that is still growing: from the line that starts at `offset`."""
    with path.open("rb") as file, closing(Source(path, file, lambda _: None)) as source:
        if source.is_blank():
            return
        found = detect(source)
        if found is None or found.read not in (claude_code.read, codex.read, gemini.read):
            raise MnemoError(f"{path} is not a transcript of Claude Code, Codex or Gemini CLI")
        source.offset = offset
        yield from found.read(source)


def name_of(path: Path) -> str:
    """The format's name, for a preview. A zip is named after the first thing that it holds. Raises MnemoError."""
    with _opened(path) as sources:
        for source in sources:
            if source.path == path:
                return format_of(source).name
            if (found := detect(source)) and (found.distinctive or names.EXPECTED.fullmatch(source.path.name)):
                return f"{found.name} (zip)"
    raise MnemoError(_NOTHING_INSIDE)


def is_recognised(path: Path) -> bool:
    """Whether a file that nobody asked for by name is plainly an export, a transcript or a store of memories."""
    try:
        if path.suffix.lower() == ".zip":
            return path.is_file() and packed.is_export(path)
        with _opened(path) as sources:
            return any(map(_distinctive_format, sources))
    except (MnemoError, OSError):
        return True  # it may be one, and reading it will name the cause


@contextmanager
def _opened(path: Path, on_read: OnRead = lambda _: None) -> Iterator[Iterator[Source]]:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MnemoError("cannot read the file: it is a folder, a pipe or a device")
        unpacker = packed.Unpacker(status.st_size)
        with path.open("rb") as file, packed.naming_damage(), closing(unpacker.sources(path, file, on_read)) as sources:
            yield sources
    except OSError as error:
        raise MnemoError(f"cannot read the file: {error.strerror or type(error).__name__}") from error


def _member_format(source: Source) -> Format | None:
    if source.path.suffix.lower() == ".csv":
        return detect(source)  # a full export comes with tables about the account
    return format_of(source) if names.EXPECTED.fullmatch(source.path.name) else _distinctive_format(source)


def _distinctive_format(source: Source) -> Format | None:
    found = detect(source)
    return found if found and found.distinctive else None


def _located(item: Incoming, member: str) -> Incoming:
    if not isinstance(item, BadRecord):
        return item
    place = member if item.line == NO_LINE else f"{member}, line {item.line}"
    return replace(item, line=NO_LINE, reason=f"{place}: {item.reason}")


class _Forward:
    """A second pass over a file must not move a progress bar backwards."""

    def __init__(self, on_progress: OnRead) -> None:
        self._on_progress = on_progress
        self._reported = 0

    def __call__(self, position: int) -> None:
        if position > self._reported:
            self._reported = position
            self._on_progress(position)
