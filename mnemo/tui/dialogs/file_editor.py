"""A dialog that edits the whole of a document."""

from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual import events
from textual.widget import Widget
from textual.widgets import Static, TextArea

from mnemo.core.errors import MnemoError
from mnemo.core.text import UNPRINTABLE
from mnemo.memory.document_drafts import Draft
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.text import plain
from mnemo.tui.widgets.clicks import Clicked, clickable

MOST_CHARS = 200_000


class FileEditor(Dialog):
    """It is not in the "form" group of actions, where Enter saves: here Enter starts a line."""

    DEFAULT_CSS = "FileEditor #box TextArea { height: 70vh; margin-bottom: 1; }"

    def __init__(self, desk: Desk, draft: Draft) -> None:
        if len(draft.text) > MOST_CHARS:
            raise MnemoError(f"here a file can have at most {MOST_CHARS:,} characters; use your own editor")
        super().__init__(desk, f"Edit {draft.document.name}")
        self._editor = TextArea(UNPRINTABLE.sub("\ufffd", draft.text), compact=True, highlight_cursor_line=False)
        # Measured against what is shown, a line with a control character is kept unless the person changes it.
        draft.text, draft.base = self._editor.text, draft.base and self._editor.text
        self._draft, self._warned_of = draft, draft.text
        self._refusal = Static(id="refusal")
        self._save_key = next((key for key in desk.keymap.keys["save"] if key != "enter" and len(key) > 1), "ctrl+s")

    def body(self) -> Iterable[Widget]:
        return [self._editor, self._refusal]

    def hints(self) -> list[Text]:
        save = plain(self._save_key.replace("ctrl+", "^"), "key") + plain(" Save")
        return [clickable(save, "save"), self.desk.hint("back", "Cancel")]

    def on_key(self, event: events.Key) -> None:
        if event.key == self._save_key:
            self.app.call_later(self._save)

    def on_clicked(self, message: Clicked) -> None:
        if message.action == "save":
            message.stop()
            self.app.call_later(self._save)

    async def action_back(self) -> None:
        if self._editor.text in (self._draft.text, self._warned_of):
            await self.close()
        else:
            self._warned_of = self._editor.text
            self._refuse(f"not saved: {self.desk.keymap.label('back')} again discards what you typed")

    async def _save(self) -> None:
        if not self.is_active:  # the key was pressed twice
            return
        try:
            await self.desk.change(partial(self._draft.save, self._editor.text))
        except MnemoError as error:
            self._refuse(str(error))
        else:
            await self.close()

    def _refuse(self, reason: str) -> None:
        self._refusal.update(plain(f"✗ {reason}"))
        self._refusal.display = True
        self._editor.styles.height = "50vh"
