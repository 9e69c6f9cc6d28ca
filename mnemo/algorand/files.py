"""The JSON files in an account's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mnemo.config.files import read_text, replace_text
from mnemo.config.home import Home
from mnemo.core.errors import MnemoError, StorageError


@contextmanager
def reading(path: Path) -> Iterator[dict[str, Any]]:
    """Gives the file's fields, or none if it is absent. A field of the wrong shape in the block blames the file."""
    try:
        yield {**json.loads(read_text(path))} if path.exists() else {}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise MnemoError(f"{path} is damaged: it is not the JSON that was expected") from None


def write(path: Path, fields: dict[str, Any]) -> None:
    _create(path.parent)
    replace_text(path, json.dumps(fields, indent=2) + "\n")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time, among threads and processes. The system frees the lock of one that dies."""
    import fcntl  # here, so that envelopes open on Windows too

    _create(folder)
    try:
        lock = (folder / "lock").open("a")
    except OSError as error:
        raise StorageError(f"cannot write in {folder}: {error.strerror}") from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _create(folder: Path) -> None:
    try:
        Home(folder).create()
    except OSError as error:
        raise StorageError(f"cannot create {folder}: {error.strerror}") from None
