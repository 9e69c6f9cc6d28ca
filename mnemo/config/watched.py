"""A file that is parsed again only when it has changed."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from mnemo.config.files import read_text
from mnemo.core.errors import MnemoError

Value = TypeVar("Value")


def stamp(path: Path) -> str:
    """Changes whenever the file does, also when an editor saves by renaming. Empty if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_mtime_ns}:{status.st_size}"


class Watched(Generic[Value]):
    def __init__(self, path: Path, parse: Callable[[str], Value]) -> None:
        self._path, self._parse = path, parse
        self._last: tuple[str | None, Value | None, str | None] = (None, None, None)

    def read(self) -> tuple[Value | None, str | None]:
        """The value, or else what is wrong with the file. A missing file reads as an empty one."""
        now = stamp(self._path)
        if now != self._last[0]:
            try:
                self._last = (now, self._parse(read_text(self._path) if now else ""), None)
            except MnemoError as error:
                self._last = (now, None, str(error))
        return self._last[1:]
