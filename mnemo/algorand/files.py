"""The JSON files in an account's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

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
    replace_text(path, json.dumps(fields, indent=2) + "\n")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time, among threads and processes. The system frees the lock of one that dies."""
    lock = FileLock(folder / "lock", mode=0o600)
    try:
        Home(folder).create()
        lock.acquire()
    except OSError as error:
        raise StorageError(f"cannot write in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
