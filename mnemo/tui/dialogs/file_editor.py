"""A dialog that edits the whole of a document."""

from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual.widget import Widget
from textual.widgets import TextArea

from mnemo.core.errors import MnemoError
from mnemo.core.text import UNPRINTABLE
from mnemo.memory.document_drafts import Draft
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog

MOST_CHARS = 200_000


class FileEditor(Dialog):
    ACTION_GROUPS = ("editor", "list")
    DEFAULT_CSS = """
    FileEditor #box { min-height: 92%; }
    FileEditor #box TextArea { height: 1fr; margin-bottom: 1; overflow-y: scroll; }  /* or it is wrapped twice */
    """

    def __init__(self, desk: Desk, draft: Draft) -> None:
        if len(draft.text) > MOST_CHARS:
            raise MnemoError(f"here a file can have at most {MOST_CHARS:,} characters; use your own editor")
        super().__init__(desk, f"Edit {draft.document.name}")
        self._editor = TextArea(UNPRINTABLE.sub("\ufffd", draft.text), compact=True, highlight_cursor_line=False)
        # Measured against what is shown, a line with a control character is kept unless the person changes it.
        draft.text, draft.base = self._editor.text, draft.base and self._editor.text
        self._draft = draft

    def body(self) -> Iterable[Widget]:
        return [self._editor]

    def hints(self) -> list[Text]:
        return [self.desk.hint("save_file"), self.desk.hint("back", "Cancel")]

    async def action_back(self) -> None:
        await (self.close() if self._editor.text == self._draft.text else self.discard(self._editor.text))

    def action_file_top(self) -> None:
        self._editor.move_cursor((0, 0))

    def action_file_bottom(self) -> None:
        self._editor.move_cursor(self._editor.document.end)

    async def action_save_file(self) -> None:
        await self.desk.change(partial(self._draft.save, self._editor.text))
        await self.close()
