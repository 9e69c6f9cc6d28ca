"""A single line of text, parts of which may be clicked."""

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from mnemo.tui.widgets.clicks import Clicked, clicked_action
from mnemo.tui.widgets.drawing import to_strip


class Line(Widget):
    ALLOW_SELECT = False

    def __init__(self, *left: Text, id: str | None = None) -> None:
        super().__init__(id=id)
        self._left, self._right = list(left), Text()

    def show(self, *left: Text, right: Text | None = None) -> None:
        """When the line is too short, the last parts of the left side give way."""
        if (parts := (list(left), right or Text())) != (self._left, self._right):
            self._left, self._right = parts
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        if action := clicked_action(event):
            self.post_message(Clicked(action))

    def render_line(self, y: int) -> Strip:
        room = max(1, self.size.width - self._right.cell_len - bool(self._right))
        parts = list(self._left)
        while len(parts) > 1 and sum(part.cell_len + 2 for part in parts) - 2 > room:
            parts.pop()
        line = Text("  ").join(parts)
        line.truncate(room, overflow="ellipsis", pad=True)
        return to_strip(self, line + " " + self._right, self.size.width, self.rich_style)
