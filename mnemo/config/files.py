"""Reading and replacing the small text files that people also edit by hand."""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mnemo.core.errors import MnemoError, StorageError

MAX_BYTES = 1_000_000
_WAITS = (0.01, 0.05, 0.2)  # seconds


def read_text(path: Path) -> str:
    """Line ends stay as they are."""
    return read_exact(path, MAX_BYTES).removeprefix("\ufeff")


def read_exact(path: Path, limit: int, *, missing_ok: bool = False) -> str:
    """A byte order mark stays too."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MnemoError(f"cannot read {path}: it is a directory, a pipe or a device")
        if status.st_size > limit:
            raise MnemoError(f"{path} is larger than {limit:,} bytes")
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise MnemoError(f"{path} is not UTF-8: save it as UTF-8") from None
    except OSError as error:
        if missing_ok and isinstance(error, FileNotFoundError):
            return ""
        raise MnemoError(f"cannot read {path}: {error.strerror}") from None


def replace_text(path: Path, text: str, *, keep_mode: bool = False, only_if: Callable[[], bool] = lambda: True) -> bool:
    """The file holds the old text or the new, whatever happens meanwhile. A link to it stays a link.

    `only_if` is asked just before the new text takes the place of the old; the result says whether it did.
    """
    import tempfile  # slow to import, and most commands only read

    target = path.resolve()
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if keep_mode and target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            for wait in _WAITS:
                with suppress(PermissionError):  # on Windows, for as long as any program is reading the file
                    return only_if() and bool(draft.replace(target))
                time.sleep(wait)
            return only_if() and bool(draft.replace(target))
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
