"""A dialog that lists things, and describes the one under the cursor."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.widget import Widget

from mnemo.core.errors import MnemoError
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.widgets.row_list import Heading, RowList
from mnemo.tui.widgets.text_panel import TextPanel

Item = TypeVar("Item")


class ListDialog(Dialog, Generic[Item]):
    ACTION_GROUPS = ("records", "list", "app")

    def __init__(self, desk: Desk, title: str) -> None:
        super().__init__(desk, title)
        self.rows: RowList[Item] = RowList(self.draw)
        self._detail = TextPanel()
        self._detail.can_focus = False

    def load(self) -> Sequence[Item | Heading]:
        """Called off the screen's thread, like `describe`."""
        raise NotImplementedError

    def draw(self, item: Item, width: int) -> Text:
        raise NotImplementedError

    def describe(self, item: Item) -> Sequence[RenderableType]:
        raise NotImplementedError

    def body(self) -> Iterable[Widget]:
        return [self.rows, self._detail]

    async def open(self) -> None:
        rows = await self.desk.read(self.load)  # first, so that a refusal opens nothing
        await super().open()
        self._show(rows)

    async def reload(self) -> None:
        self._show(await self.desk.read(self.load))

    def current(self) -> Item:
        if self.rows.current is None:
            raise MnemoError("there is nothing here")
        return self.rows.current

    def on_row_list_moved(self) -> None:
        self.run_worker(self._describe, exclusive=True)  # type: ignore[arg-type]

    def _show(self, rows: Sequence[Item | Heading]) -> None:
        self.rows.show(rows)
        self.on_row_list_moved()

    async def _describe(self) -> None:
        item = self.rows.current
        self._detail.show(*([] if item is None else await self.desk.read(lambda: self.describe(item))))
