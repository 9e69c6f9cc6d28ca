"""What all dialogs share: a titled box, a line of keys, and Escape to leave."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from mnemo.tui.desk import Desk
from mnemo.tui.text import plain
from mnemo.tui.widgets.line import Line


class Dialog(ModalScreen[None]):
    ACTION_GROUPS: ClassVar[tuple[str, ...]] = ("list",)

    def __init__(self, desk: Desk, title: str) -> None:
        super().__init__()
        self.desk = desk
        self._title = title

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def hints(self) -> list[Text]:
        return [self.desk.hint("back", "Close")]

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), Line(*self.hints(), id="keys"), id="box")
        box.border_title = plain(self._title)
        yield box

    async def open(self) -> None:
        await self.app.push_screen(self)
        self.set_focus(next(iter(self.focus_chain), None))  # at once, so that what is typed next lands here

    async def close(self) -> None:
        if self.is_active:
            await self.app.pop_screen()

    async def action_back(self) -> None:
        await self.close()
