"""A dialog that only shows something."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text
from textual.widget import Widget

from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.widgets.text_panel import TextPanel


class Reader(Dialog):
    def __init__(self, desk: Desk, title: str, *parts: RenderableType, long: bool = False) -> None:
        """A `long` text gets all the room at once: fitting the box to it would lay it out twice more."""
        super().__init__(desk, title)
        self._panel, self._long = TextPanel(*parts), long
        if long:
            self._panel.styles.height = "70vh"

    def hints(self) -> list[Text]:
        return [*[self.desk.hint("down", "Scroll")] * self._long, *super().hints()]

    def body(self) -> Iterable[Widget]:
        return [self._panel]

    async def action_open(self) -> None:
        await self.close()
