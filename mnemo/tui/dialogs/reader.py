"""A dialog that only shows something."""

from collections.abc import Iterable

from rich.console import RenderableType
from textual.widget import Widget

from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.widgets.text_panel import TextPanel


class Reader(Dialog):
    def __init__(self, desk: Desk, title: str, *parts: RenderableType) -> None:
        super().__init__(desk, title)
        self._panel = TextPanel(*parts)

    def body(self) -> Iterable[Widget]:
        return [self._panel]

    async def action_open(self) -> None:
        await self.close()
