"""A field whose few values are all in sight."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from mnemo.tui.text import plain
from mnemo.tui.widgets.drawing import to_strip


class Toggle(Widget, can_focus=True):
    ACTION_GROUPS = ("list", "marks")
    ALLOW_SELECT = False

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__()
        self._choices, self.value = choices, value

    def action_left(self) -> None:
        self._step(-1)

    def action_right(self) -> None:
        self._step(1)

    action_mark = action_right

    def on_click(self, event: events.Click) -> None:
        self.value = event.style.meta.get("choice", self.value)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        line = Text()
        for choice in self._choices:
            shown = plain(f"● {choice}", "bold") if choice == self.value else plain(f"○ {choice}", "muted")
            if self.has_focus and choice == self.value:
                shown.stylize("cursor")
            shown.stylize(Style(meta={"choice": choice}))
            line += shown + "  "
        return to_strip(self, line, self.size.width, self.rich_style)

    def _step(self, by: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + by) % len(self._choices)]
        self.refresh()
