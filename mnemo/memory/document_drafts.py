"""Editing a whole document on a copy, so that neither the person's text nor another program's can be lost."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from mnemo.config.files import replace_text
from mnemo.config.home import file_name
from mnemo.core.errors import EditedMeanwhileError, MnemoError, StorageError
from mnemo.core.model import Outcome
from mnemo.documents.soul import DEFAULT_SOUL
from mnemo.gate import documents as clean
from mnemo.memory.document_places import SOUL, Document
from mnemo.memory.documents import Documents


class Draft:
    def __init__(self, documents: Documents, document: Document) -> None:
        documents.require_editable(document)
        self._documents, self.document = documents, document
        self.base = document.read()  # what the person's changes are measured against
        blank = document.blank_profile(document.mode) if document.mode else DEFAULT_SOUL * (document.name == SOUL)
        self.text = self.base or blank
        self._folder: Path | None = None  # of the copy; one serves every try

    def save(self, text: str) -> Outcome:
        """If it clashes with a change made meanwhile, the text is kept in a file that the error names."""
        try:
            outcome = self._write(text)
        except EditedMeanwhileError as error:
            raise _kept(error, self._copy(clean.new_lines(self.base, text))) from None
        self._drop_copy()
        return outcome

    def edit_with(self, editor: Callable[[Path], None]) -> Outcome:
        """`editor` returns when the person has finished with the file."""
        copy = Document(self.document.name, self._copy(self.text))
        try:
            editor(copy.path)
            outcome = self._write(copy.read())
        except MnemoError as error:
            if not copy.path.exists() or copy.path.read_bytes() == self.text.encode():
                self._drop_copy()
                raise
            raise _kept(error, copy.path) from None
        self._drop_copy()
        return outcome

    def _write(self, text: str) -> Outcome:
        if text == self.text:
            return Outcome("Nothing was changed", None)
        return self._documents.write(self.document, text, self.base)

    def _copy(self, text: str) -> Path:
        try:
            self._folder = self._folder or Path(tempfile.mkdtemp(prefix=".draft-", dir=self._documents.home.path))
        except OSError as error:
            raise StorageError(f"cannot write in {self._documents.home.path}: {error.strerror}") from None
        # An agent may have chosen the name, and the editor may be started by a shell.
        replace_text(path := Path(self._folder, f"{file_name(self.document.path.stem.lower())}.md"), text)
        return path

    def _drop_copy(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = None


def run_editor(path: Path) -> None:
    """$VISUAL or $EDITOR, or else the system's."""
    import click

    try:
        click.edit(filename=str(path))
    except click.ClickException as error:
        raise MnemoError(f"{error.message}; EDITOR names the editor to use") from None


def _kept(error: MnemoError, path: Path) -> MnemoError:
    return type(error)(f"{error}; your text is kept in {path}")
