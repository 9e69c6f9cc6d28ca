"""Reading and replacing the small text files that people also edit by hand."""

import os
import tempfile
from pathlib import Path

from mnemo.core.errors import MnemoError, StorageError

MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """Line ends stay as they are."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise MnemoError(f"{path} is larger than {MAX_BYTES:,} bytes")
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MnemoError(f"{path} is not UTF-8: save it as UTF-8") from None
    except OSError as error:
        raise MnemoError(f"cannot read {path}: {error.strerror}") from None


def replace_text(path: Path, text: str) -> None:
    """The file holds the old text or the new, whatever happens meanwhile. A link to it stays a link."""
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
