"""What the Soul and Profile panes share: following a file as it changes, and editing the whole of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import SuspendNotSupported

from mnemo.config.watched import stamp
from mnemo.core import clock
from mnemo.core.errors import MnemoError
from mnemo.memory.document_drafts import Draft, run_editor
from mnemo.memory.document_places import Document
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.file_editor import FileEditor
from mnemo.tui.pane import Pane

WATCH_SECONDS = 0.25


class DocumentPane(Pane):
    def __init__(self, desk: Desk, usual: Callable[[], Document]) -> None:
        """`usual` is asked each time, since the settings can name another file."""
        super().__init__(desk)
        self.documents = desk.store.documents
        self._usual = usual
        self.picked: Document | None = None
        self._seen: object = None

    @property
    def document(self) -> Document:
        return self.picked or self._usual()

    def draw(self, document: Document) -> None:
        """Reads the file and shows it, or else why it cannot."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.set_interval(WATCH_SECONDS, self._follow)

    def reload(self) -> None:
        self._seen = self._state()
        self.draw(self.document)

    def pick(self, document: Document) -> None:
        self.picked = None if document == self._usual() else document
        self.reload()
        self.go_to(self.main)
        self.post_message(self.HintsChanged())

    async def edit_here(self) -> None:
        await FileEditor(self.desk, Draft(self.documents, self.document)).open()

    async def edit_outside(self) -> None:
        await self.desk.change(partial(Draft(self.documents, self.document).edit_with, self._run_editor))

    def _run_editor(self, path: Path) -> None:
        self.app.call_from_thread(self._give_way, path)

    def _give_way(self, path: Path) -> None:
        failure = None
        try:
            with self.app.suspend():
                try:
                    run_editor(path)
                except MnemoError as error:  # raised from within, it would leave the app suspended
                    failure = error
        except SuspendNotSupported:
            raise MnemoError("this terminal cannot run an editor; edit the file here instead") from None
        if failure:
            raise failure

    def _follow(self) -> None:
        """Another editor's changes do not show in the database."""
        if self.display and self._state() != self._seen:
            self.reload()

    def _state(self) -> object:
        return self.document, stamp(self.document.path), clock.now() // 60_000  # rows expire as time passes
