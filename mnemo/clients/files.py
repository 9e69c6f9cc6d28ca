"""A client's settings file on disk, and its backups."""

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from mnemo.clients.document import Document
from mnemo.clients.entries import Entry
from mnemo.clients.launch import Launch
from mnemo.config.files import replace_text
from mnemo.core.errors import MnemoError, StorageError

BOM = codecs.BOM_UTF8.decode()


@dataclass(frozen=True, slots=True)
class Edit:
    """The whole text of a file, where None is no file, and the lines that describe mnemo's entry in it."""

    old_text: str | None
    new_text: str | None
    old_entry: list[str]
    new_entry: list[str]


@dataclass(frozen=True, slots=True)
class SettingsFile:
    path: Path
    format: type[Document]
    entry: Entry

    def edit(self, launch: Launch | None) -> Edit:
        """The file with mnemo's entry, or with no launch, without it. Writes nothing."""
        with self._naming_the_file():
            old_text = self._read(self.path)
            document = self._parse(old_text or "")
            old_entry = self.entry.describe(document)
            is_needed = True
            if launch:
                self.entry.add(document, launch)
            elif old_entry:
                is_needed = self._remove(document)
            new_entry = self.entry.describe(document)
            if new_entry == old_entry:
                return Edit(old_text, old_text, old_entry, new_entry)
            if old_text is not None and not self.path.stat().st_mode & stat.S_IWUSR:
                raise MnemoError("it is read-only")
        bom = BOM if old_text and old_text.startswith(BOM) else ""
        return Edit(old_text, bom + document.text if is_needed else None, old_entry, new_entry)

    def write(self, edit: Edit) -> Path | None:
        """Gives the backup, if there was a file to back up."""
        try:
            if edit.old_text is None:
                self.path.resolve().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                replace_text(self.path, edit.new_text or "")
                return None
            backup = self._backup_path(max(self.backups(), default=0) + 1)
            replace_text(backup, edit.old_text)
            if edit.new_text is None:
                self.path.unlink()
            else:
                self._replace(edit.new_text)
            return backup
        except OSError as error:
            raise StorageError(f"cannot write {self.path}: {error.strerror}") from None

    def backups(self) -> dict[int, Path]:
        prefix = f"{self.path.name}.mnemo-"
        numbered = ((path.stem.removeprefix(prefix), path) for path in self.path.parent.glob(f"{prefix}*.bak"))
        return {int(number): path for number, path in numbered if number.isdecimal()}

    def _backup_path(self, number: int) -> Path:
        return self.path.with_name(f"{self.path.name}.mnemo-{number}.bak")

    def _replace(self, text: str) -> None:
        old = self.path.stat()
        replace_text(self.path, text)
        if hasattr(os, "chown"):
            with suppress(PermissionError):  # it matters most under sudo, where it is allowed
                os.chown(self.path, old.st_uid, old.st_gid)
        self.path.chmod(stat.S_IMODE(old.st_mode))

    def _remove(self, document: Document) -> bool:
        """Takes out the entry and the empty sections that came with it. Says whether the file is still needed."""
        self.entry.remove(document)
        original = self._before_setup()
        for section in self.entry.sections:
            if original is None or original.get(section) is None:
                document.delete_if_empty(section)
        return original is not None or self.path.is_symlink() or document.text.strip() not in ("", "{}")

    def _before_setup(self) -> Document | None:
        for _, backup in sorted(self.backups().items(), reverse=True):
            with suppress(MnemoError, OSError):  # a damaged backup must not stand in the way of removal
                document = self._parse(self._read(backup) or "")
                if not self.entry.describe(document):
                    return document
        return None

    def _parse(self, text: str) -> Document:
        return self.format(text.removeprefix(BOM))

    def _read(self, path: Path) -> str | None:
        """Unlike `config.files.read_text`, keeps a BOM, and has the format's own limit."""
        try:
            facts = path.stat()
        except FileNotFoundError:
            return None
        if not stat.S_ISREG(facts.st_mode):
            raise MnemoError("it is not a file")
        if facts.st_size > self.format.max_bytes:
            raise MnemoError(f"it is larger than {self.format.max_bytes:,} bytes")
        try:
            return path.read_bytes().decode()
        except UnicodeDecodeError:
            raise MnemoError("it is not UTF-8") from None

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except MnemoError as error:
            raise MnemoError(f"cannot change {self.path}: {error}") from None
        except OSError as error:
            raise MnemoError(f"cannot read {self.path}: {error.strerror}") from None
