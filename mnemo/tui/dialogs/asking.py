"""A dialog of one field, with an answer under it."""

from collections.abc import Iterable, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from mnemo.core.errors import MnemoError
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.text import plain
from mnemo.tui.widgets.text_panel import TextPanel


class Asking(Dialog):
    def __init__(self, desk: Desk, title: str, placeholder: str) -> None:
        super().__init__(desk, title)
        self.field = Input(placeholder=placeholder, compact=True, select_on_focus=False)
        self.panel = TextPanel()
        self.panel.can_focus = False

    def body(self) -> Iterable[Widget]:
        return [self.field, self.panel]

    def hints(self) -> list[Text]:
        return [self.desk.hint("down", "Scroll"), *super().hints()]

    def action_down(self) -> None:
        self.panel.action_down()

    def action_up(self) -> None:
        self.panel.action_up()


class LiveAsking(Asking):
    """It answers as the person types."""

    def answer(self, text: str) -> Sequence[RenderableType]:
        """Called off the screen's thread."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.run_worker(self._show, exclusive=True)  # type: ignore[arg-type]

    async def _show(self) -> None:
        try:
            self.panel.show(*await self.desk.read(partial(self.answer, self.field.value)))
        except MnemoError as error:
            self.panel.show(plain(f"✗ {error}", "error"))
