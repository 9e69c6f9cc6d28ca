"""What the main screen needs of a pane."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, ClassVar

from rich.text import Text
from textual.containers import Container
from textual.message import Message
from textual.widget import Widget

from mnemo.core.errors import MnemoError
from mnemo.tui.desk import Desk
from mnemo.tui.widgets.row_list import RowList


class Pane(Container):
    ACTION_GROUPS: ClassVar[tuple[str, ...]]
    ABOUT: ClassVar[str]  # opens its help

    class HintsChanged(Message):
        pass

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    @property
    def main(self) -> Widget:
        """What has the focus when the pane is shown."""
        raise NotImplementedError

    def reload(self) -> None:
        """Shows the store as it is now, keeping the person's place."""
        raise NotImplementedError

    def hints(self) -> list[Text]:
        """The keys for the footer, the most useful first."""
        raise NotImplementedError

    def undone(self, notes: list[int]) -> None:
        """Called after the reload that follows an undo, with the first few notes that it changed."""

    async def reveal(self, ref: str) -> None:
        """Shows what another pane has led the person to."""
        raise NotImplementedError

    def start(self, read: Callable[[], Awaitable[None]]) -> None:
        """Runs a slow read without holding up the keys. It cancels the pane's previous one."""
        self.run_worker(read, exclusive=True)

    def go_to(self, widget: Widget) -> None:
        if widget.visible and all(node.display for node in widget.ancestors_with_self):
            self.screen.set_focus(widget)


class ListPane(Pane):
    """A pane whose actions apply to the marked rows, or else to the one under the cursor."""

    rows: RowList[Any]
    NOUN: ClassVar[str]

    @property
    def main(self) -> Widget:
        return self.rows

    def all_ids(self) -> list[int]:
        raise NotImplementedError

    def marks_changed(self) -> None:
        raise NotImplementedError

    def current(self) -> Any:
        if self.rows.current is None:
            raise MnemoError(f"there is no {self.NOUN} here")
        return self.rows.current

    def chosen(self) -> list[int]:
        if not self.rows.marks or getattr(self.app, "on_row", False):
            return [self.current().id]
        # Another process may have removed some of them since they were marked.
        self.rows.marks.intersection_update(shown := self.all_ids())
        return [each for each in shown if each in self.rows.marks]

    def take(self, ids: list[int]) -> list[int]:
        """Uses up the marks on these rows."""
        self.rows.marks.difference_update(ids)
        return ids

    def action_mark(self) -> None:
        self.rows.toggle_mark()
        self.marks_changed()

    async def action_mark_all(self) -> None:
        everything: set[Hashable] = set(await self.desk.read(self.all_ids))
        self.rows.set_marks(set() if self.rows.marks >= everything else everything)
        self.marks_changed()
