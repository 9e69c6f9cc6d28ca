"""The two charts that have a cursor of their own: growth, and the heat map."""

from collections.abc import Callable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from mnemo.analytics.charts import SHADES, columns, hour_scale, shade
from mnemo.analytics.figures import WEEKDAYS, HeatMap, Step
from mnemo.core.text import counted
from mnemo.tui.panes.analytics.bars import SERIES, Leave, Opener
from mnemo.tui.text import plain
from mnemo.tui.widgets.clicks import Clicked
from mnemo.tui.widgets.drawing import to_strip


class Plot(Widget, can_focus=True):
    """A grid of figures. An arrow key that would pass its edge goes on to the next panel."""

    ACTION_GROUPS = ("list",)
    ALLOW_SELECT = False

    def __init__(self, leave: Leave) -> None:
        super().__init__()
        self._leave = leave
        self.across = self.down = 0  # the cursor
        self._grid = (0, 0)
        self._lines: list[Text] = []

    @property
    def opener(self) -> Opener | None:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._lines = self.draw(self.size.width, self.size.height) if all(self._grid) else []
        self.refresh()

    def render_line(self, y: int) -> Strip:
        return to_strip(self, self._lines[y] if y < len(self._lines) else Text(), self.size.width, self.rich_style)

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if spot := event.style.meta.get("spot"):
            self._go(*spot)
            if event.chain == 2:
                self.post_message(Clicked("open"))

    def action_left(self) -> None:
        self._step(-1, 0)

    def action_right(self) -> None:
        self._step(1, 0)

    def action_up(self) -> None:
        self._step(0, -1)

    def action_down(self) -> None:
        self._step(0, 1)

    def action_top(self) -> None:
        self._go(0, self.down)

    def action_bottom(self) -> None:
        self._go(self._grid[0] - 1, self.down)

    def _step(self, across: int, down: int) -> None:
        if not self._go(self.across + across, self.down + down):
            self._leave(across, down)

    def _go(self, across: int, down: int) -> bool:
        if inside := 0 <= across < self._grid[0] and 0 <= down < self._grid[1]:
            self.across, self.down = across, down
            self.redraw()
        return inside


class Growth(Plot):
    def __init__(self, leave: Leave, opener: Callable[[Step], Opener]) -> None:
        super().__init__(leave)
        self.border_title, self._opener = "Growth", opener
        self._steps: list[Step] = []

    @property
    def opener(self) -> Opener | None:
        return self._opener(self._steps[self.across]) if self._steps else None

    def show(self, steps: list[Step], undated: int) -> None:
        if [step.start for step in steps] != [step.start for step in self._steps]:
            self.across = len(steps) - 1
        self._steps, self._grid = steps, (len(steps), 1)
        self.border_title = f"Growth: added by {steps[0].unit}" + f", without {undated:,} undated" * bool(undated)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        steps, at = self._steps, self._steps[self.across]
        series = {"notes": [step.notes for step in steps], "messages": [step.messages for step in steps]}
        axis = max(len("messages"), *(len(f"{max(values):,}") for values in series.values()))
        pitch = max(1, min(8, (width - axis - 2) // len(steps)))
        thickness, lines = max(1, pitch - 1), []
        heights = (max(2, (height - 1) // 2), max(2, (height - 2) // 2))
        for (name, values), style, tall in zip(series.items(), SERIES, heights, strict=True):
            rows = columns(values, tall)
            labels = {0: f"{max(values):,}", len(rows) - 1: name}
            for number, row in enumerate(rows):
                line = plain(f"{labels.get(number, ''):>{axis}}{'┤' if number == 0 else '│'}", "muted")
                for place, block in enumerate(row):
                    line += _spot(f"{block * thickness:<{pitch}}", style, place, 0)
                lines.append(line)
        marks = ("▲" * thickness if place == self.across else "─" * thickness for place in range(len(steps)))
        base = plain(f"{'└':>{axis + 1}}", "muted")
        for place, mark in enumerate(marks):
            base += _spot(f"{mark:─<{pitch}}", "key" if place == self.across else "muted", place, 0)
        first, last = steps[0].label, steps[-1].label
        dates = f"{'':{axis + 1}}{first}{last:>{max(len(last) + 1, pitch * len(steps) - len(first))}}"
        totals = f" ({at.total_notes:,} and {at.total_messages:,} by then)"
        readout = f"{at.label}: {counted(at.notes, 'note')}, {counted(at.messages, 'message')}"
        self.border_subtitle = readout + totals * (len(readout + totals) <= width - 4)
        return [*lines, base, plain(dates, "muted")]


class Activity(Plot):
    def __init__(self, leave: Leave, opener: Callable[[int, int], Opener]) -> None:
        super().__init__(leave)
        self.border_title, self._opener = "Activity", opener
        self._map = HeatMap([], [])

    @property
    def opener(self) -> Opener | None:
        return self._opener(self.down, self.across)

    def show(self, heat_map: HeatMap) -> None:
        if not self._map.notes:  # the cursor starts on the busiest hour
            counts = [count for hours in heat_map.both for count in hours]
            self.down, self.across = divmod(counts.index(max(counts)), 24)
        self._map, self._grid = heat_map, (24, 7)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        days, size = self._map.both, max(1, min(3, (width - 5) // 24))
        most = max(map(max, days))
        lines = [plain(f"     {hour_scale(size)}", "muted")]
        for day, hours in enumerate(days):
            line = plain(f" {WEEKDAYS[day]} ", "key" if day == self.down else "muted")
            for hour, count in enumerate(hours):
                if (hour, day) == (self.across, self.down):
                    line += _spot(("◆", "[]", f"[{shade(count, most)}]")[size - 1], "key", hour, day)
                elif count:
                    line += _spot(shade(count, most) * size, "primary", hour, day)
                else:
                    line += _spot(f"{SHADES[0]:^{size}}", "muted", hour, day)
            lines.append(line)
        notes, messages = (counts[self.down][self.across] for counts in (self._map.notes, self._map.messages))
        when = f"{WEEKDAYS[self.down]} {self.across:02}:00"
        self.border_title = f"Activity, local time: 0 {SHADES} {most:,}" if most else "Activity, local time"
        self.border_subtitle = f"{when}: {counted(notes, 'note')}, {counted(messages, 'message')}"
        return lines


def _spot(text: str, style: str, across: int, down: int) -> Text:
    """A piece of a chart that takes the cursor when it is clicked."""
    piece = plain(text, style)
    piece.stylize(Style(meta={"spot": (across, down)}))
    return piece
