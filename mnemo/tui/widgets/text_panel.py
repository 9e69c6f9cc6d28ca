"""A scrolling panel of read-only text."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from mnemo.tui.text import plain
from mnemo.tui.widgets.drawing import SCROLLBAR, Lines


def facts_table(facts: Iterable[tuple[str, str | Text]], label_style: str = "muted") -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for label, value in facts:
        table.add_row(plain(label, label_style), plain(value) if isinstance(value, str) else value)
    return table


class TextPanel(Lines, can_focus=True):
    ACTION_GROUPS = ("list",)

    def __init__(self, *parts: RenderableType, id: str | None = None) -> None:
        super().__init__(id=id)
        self._parts = parts
        self._start = 0
        self._lines: list[Strip] = []

    def show(self, *parts: RenderableType, start: int = 0, keep_scroll: bool = False) -> None:
        """`start` is the part to scroll to, as far as the parts from there on need it."""
        self._parts, self._start = parts, start
        self._wrap(keep_scroll)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return sum(len(self._render_part(part, width - SCROLLBAR)) for part in self._parts)

    def on_resize(self) -> None:
        self._wrap(keep_scroll=False)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        if self._lines:  # the theme may have changed
            self._wrap(keep_scroll=True)

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y
        line = self._lines[index] if index < len(self._lines) else Strip([])
        return line.adjust_cell_length(self.line_width).apply_style(self.line_style)

    def action_down(self) -> None:
        self._scroll_by(1)

    def action_up(self) -> None:
        self._scroll_by(-1)

    def action_page_down(self) -> None:
        self._scroll_by(self.size.height)

    def action_page_up(self) -> None:
        self._scroll_by(-self.size.height)

    def action_top(self) -> None:
        self._scroll_by(-len(self._lines))

    def action_bottom(self) -> None:
        self._scroll_by(len(self._lines))

    def _scroll_by(self, lines: int) -> None:
        if lines:
            self.scroll_to(y=self.scroll_offset.y + lines, animate=False, force=True, immediate=True)

    def _wrap(self, keep_scroll: bool) -> None:
        width = self.size.width - SCROLLBAR
        parts = [self._render_part(part, width) for part in self._parts]
        if (lines := [line for part in parts for line in part]) != self._lines:
            self._lines = lines
            self.hold(len(lines))
            self.refresh()
        if not keep_scroll:
            self._scroll_by(sum(map(len, parts[: self._start])) - self.scroll_offset.y)

    def _render_part(self, part: RenderableType, width: int) -> list[Strip]:
        if width < 1:
            return []
        console = self.app.console
        options = console.options.update(width=width, highlight=False, no_wrap=False)
        return [Strip(line) for line in console.render_lines(part, options, pad=False)]
