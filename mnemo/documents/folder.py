"""A folder of Markdown memory files, which people and other programs edit too."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from mnemo.config.files import read_exact, replace_text
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.limits import LABEL_CHARS
from mnemo.core.text import UNPRINTABLE, shorten
from mnemo.documents.lines import plain, rewrite

MAX_BYTES = 2_000_000
LOCK_NAME = ".mnemo.lock"
LOCK_SECONDS = 10
ATTEMPTS = 5
# On some system, each of these makes a name mean another file: a separator, a drive, a stream or a device.
ALIAS = re.compile(r"[\\:\t\n]|[. ]/|(^|/)(con|prn|aux|nul|com\d|lpt\d)[./]", re.IGNORECASE)


class Folder:
    """Callers see text with LF line ends and no byte order mark; the files keep their own.

    Names are trusted, so the owner's may be links or absolute paths. Pass an agent's through `confine` first.
    """

    def __init__(self, root: Path) -> None:
        self.root = root

    def names(self) -> list[str]:
        """The Markdown files at any depth, apart from hidden ones and those in linked folders."""
        found = []
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            found += [Path(folder, name) for name in files if _is_markdown(name) and not name.startswith(".")]
        return sorted(path.relative_to(self.root).as_posix() for path in found)

    def read(self, name: str) -> str:
        """A missing file is empty."""
        return plain(self._saved(name))

    def update(self, name: str, change: Callable[[str], str], drop_empty: bool = False) -> tuple[str, str]:
        """Saves `change` of the latest text, and returns the texts before and after.

        `change` runs again if the file is saved meanwhile, so it must have no effects of its own.
        With `drop_empty`, a file that is left empty is removed, unless it is a link.
        """
        old = self._saved(name)
        new = self._changed(name, old, change)
        if new == old:
            return plain(old), plain(new)
        with self._locked(name):
            for _ in range(ATTEMPTS):
                if (latest := self._saved(name)) != old:
                    old, new = latest, self._changed(name, latest, change)
                if drop_empty and old and not plain(new) and not (self.root / name).is_symlink():
                    (self.root / name).unlink()
                    return plain(old), ""
                if new == old or self._replace(name, old, new):
                    return plain(old), plain(new)
        raise StorageError(f"another program keeps changing {name}: try again")

    def confine(self, name: str) -> str:
        """The plain spelling of a name that an agent gave. Raises unless it is a Markdown file of this folder."""
        given, shown = PurePosixPath(name), repr(shorten(name, 80))
        if len(name) > LABEL_CHARS:
            raise MnemoError(f"{shown} is longer than {LABEL_CHARS} characters")
        hidden = any(part.startswith(".") for part in given.parts)
        if given.is_absolute() or hidden or ALIAS.search(str(given)) or UNPRINTABLE.search(name):
            raise MnemoError(f"{shown} is not a name inside the memory folder, such as notes/agent.md")
        if not _is_markdown(name):
            raise MnemoError(f"{shown} is not a Markdown file: its name must end in .md")
        path = Path(os.path.realpath(self.root), given)
        try:
            linked = self._target(name) != path or path.is_symlink()
            linked = linked or (path.is_file() and path.stat().st_nlink > 1)
        except OSError as error:
            raise MnemoError(f"cannot use {shown}: {error.strerror}") from None
        if linked:
            raise MnemoError(f"{shown} is reached through a link, which only the owner may follow")
        return str(given)

    def _target(self, name: str) -> Path:
        return Path(os.path.realpath(self.root / name))

    def _saved(self, name: str) -> str:
        return read_exact(self.root / name, MAX_BYTES, missing_ok=True)

    def _changed(self, name: str, old: str, change: Callable[[str], str]) -> str:
        new = change(plain(old))
        check_size(name, plain(new))  # ahead of the comparison, which takes longer
        new = rewrite(old, new)
        check_size(name, new)
        return new

    def _replace(self, name: str, old: str, new: str) -> bool:
        # Editors do not take the lock, so look once more at the last moment.
        return replace_text(self.root / name, new, keep_mode=True, only_if=lambda: self._saved(name) == old)

    @contextmanager
    def _locked(self, name: str) -> Iterator[None]:
        from filelock import FileLock, Timeout

        target = self._target(name)
        try:
            # Renaming a draft over the file would succeed, against the wish of whoever made it read-only.
            if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
                raise StorageError(f"cannot write {target}: it is read-only")
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Beside the real file, so that all the links to it share one lock.
            with FileLock(target.with_name(LOCK_NAME), timeout=LOCK_SECONDS):
                yield
        except Timeout:
            raise StorageError(f"another process is writing in {target.parent}: try again") from None
        except OSError as error:
            raise StorageError(f"cannot write {target}: {error.strerror}") from None


def _is_markdown(name: str) -> bool:
    return name.lower().endswith(".md")


def check_size(name: str, text: str) -> None:
    try:
        if len(text) > MAX_BYTES or len(text.encode()) > MAX_BYTES:
            raise MnemoError(f"{name} would be larger than {MAX_BYTES:,} bytes")
    except UnicodeEncodeError:
        raise MnemoError(f"the new text of {name} is not valid Unicode") from None
