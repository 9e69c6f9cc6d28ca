"""The file that an export goes to."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mnemo.archive import container, markdown, plain
from mnemo.core.errors import MnemoError, StorageError

_STARTS = {"markdown": markdown.START, "jsonl": plain.JSONL_START, "csv": plain.CSV_START}


def exported_as(path: Path) -> str | None:
    """The format of an earlier export; None for any other file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            start = file.read(200)
    except OSError:
        return None
    if container.starts_archive(start):
        return "archive"
    text = start.decode("utf-8-sig", errors="replace")
    return next((format for format, mark in _STARTS.items() if text.startswith(mark)), None)


@contextmanager
def replacing(path: Path, format: str, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes its place only once it is whole."""
    try:
        _check(path, format, overwrite)
        target = Path(os.path.realpath(path))
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _check(path, format, overwrite)  # an export can take minutes
            draft.replace(target)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None


def _check(path: Path, format: str, overwrite: bool) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise MnemoError(f"{path} is a folder, a pipe or a device: name a file, such as memory.zip")
    if not overwrite and path.stat().st_size and exported_as(path) != format:
        raise MnemoError(f"{path} exists and is not an earlier {format} export: choose another name, or use --force")
