"""A list that draws only the rows on screen, so that it is as quick with a million as with ten."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from mnemo.tui.widgets.clicks import Clicked, clicked_action
from mnemo.tui.widgets.drawing import SCROLLBAR, Lines, to_strip

Item = TypeVar("Item")
Shown = TypeVar("Shown", covariant=True)
GUTTER = 2


@dataclass(frozen=True, slots=True)
class Heading:
    """A row that the cursor passes over."""

    text: Text


class Rows(Protocol[Shown]):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Shown | Heading | None: ...


class RowList(Lines, Generic[Item], can_focus=True):
    ACTION_GROUPS = ("list",)

    @dataclass
    class Moved(Message):
        """The person moved the cursor."""

        rows: ScrollView

    def __init__(
        self,
        draw: Callable[[Item, int], Text],
        identify: Callable[[Item], Hashable] | None = None,
        *,
        click_action: str | None = None,
        id: str | None = None,
    ) -> None:
        """`draw` gets an item and a width. With `identify`, rows can be marked."""
        super().__init__(id=id)
        self._draw, self._identify, self._click_action = draw, identify, click_action
        self.rows: Rows[Item] = []
        self.cursor = 0
        self.marks: set[Hashable] = set()
        self.empty = Text()
        self._look: object = None
        self._painted_marks = False

    @property
    def current(self) -> Item | None:
        row = self.rows[self.cursor] if self.cursor < len(self.rows) else None
        return None if isinstance(row, Heading) else row

    def show(self, rows: Rows[Item], cursor: int | None = None, look: object = None) -> None:
        """`look` stands for all else that drawing depends on. With it, rows that are as they were are not repainted."""
        cursor, top = self.cursor if cursor is None else cursor, self.scroll_offset.y
        is_same = look is not None and (look, len(rows)) == (self._look, len(self.rows))
        for index in range(top, min(len(rows), top + self.size.height)) if is_same else ():
            if rows[index] != self.rows[index]:
                self.refresh_line(index)
        self.rows, self._look = rows, look
        self.hold(len(rows))
        self._place(cursor, is_same)

    def move_to(self, index: int) -> None:
        before = self.cursor
        self._place(index, self._look is not None)
        if self.cursor != before:
            self.post_message(self.Moved(self))

    def toggle_mark(self) -> None:
        if self._identify and self.current is not None:
            self.marks ^= {self._identify(self.current)}
            self.move_to(self.cursor + 1)

    def set_marks(self, marks: set[Hashable]) -> None:
        self.marks = marks
        self.refresh()

    def action_down(self) -> None:
        self.move_to(self.cursor + 1)

    def action_up(self) -> None:
        self.move_to(self.cursor - 1)

    def action_page_down(self) -> None:
        self.move_to(self.cursor + self.size.height)

    def action_page_up(self) -> None:
        self.move_to(self.cursor - self.size.height)

    def action_top(self) -> None:
        self.move_to(0)

    def action_bottom(self) -> None:
        self.move_to(len(self.rows) - 1)

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        index = -1 if spot is None else spot.y + self.scroll_offset.y
        if not 0 <= index < len(self.rows) or isinstance(self.rows[index], Heading):
            return
        self.move_to(index)
        action = clicked_action(event) or self._click_action
        # The second click of a double one would land on the row that has just moved up into its place.
        if action and event.chain == 1:
            self.post_message(Clicked(action, on_row=True))
        elif not action and event.chain == 2:
            self.post_message(Clicked("open", on_row=True))

    def on_resize(self) -> None:
        self._place(self.cursor)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._painted_marks = bool(self.marks)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, index = self.line_width, self.scroll_offset.y + y
        style = self.line_style
        if not self.rows:
            lines = self.empty.wrap(self.app.console, max(1, width - 2 * GUTTER))
            return to_strip(self, Text(" " * GUTTER) + lines[y - 1] if 0 < y <= len(lines) else Text(), width, style)
        row = self.rows[index] if index < len(self.rows) else None
        if row is None or isinstance(row, Heading):
            return to_strip(self, row.text if row else Text(), width, style)

        on_cursor = index == self.cursor
        marked = self._identify is not None and self._identify(row) in self.marks
        if on_cursor:
            style += self.app.console.get_style("cursor" if self.has_focus or not self.can_focus else "cursor.blurred")
        gutter = Text.assemble(("›" if on_cursor else " ", "heading"), ("✓" if marked else " ", "key"))
        return to_strip(self, gutter + self._draw(row, width - GUTTER - SCROLLBAR), width, style)

    def _place(self, index: int, same_rows: bool = False) -> None:
        before, last = self.cursor, len(self.rows) - 1
        index = max(0, min(index, last))
        step = -1 if index < self.cursor else 1
        for direction in (step, -step):
            while self.rows and isinstance(self.rows[index], Heading) and 0 <= index + direction <= last:
                index += direction
        self.cursor = index
        height = self.size.height
        top = max(min(self.scroll_offset.y, index - 1), index - height + 1, 0) if height else 0
        if not same_rows or top != self.scroll_offset.y or self.marks or self._painted_marks:
            self.scroll_to(y=top, animate=False, force=True, immediate=True)
            self.refresh()
        elif index != before:
            self.refresh_line(before)
            self.refresh_line(index)
