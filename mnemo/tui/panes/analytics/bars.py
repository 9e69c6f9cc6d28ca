"""A list of labelled bars, each of which can be opened."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from mnemo.analytics.charts import bar
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.row_list import Heading, RowList

Opener = Callable[[], Awaitable[None]]
Leave = Callable[[int, int], None]  # to the panel so many columns across and rows down
SERIES = ("primary", "accent")  # the styles of notes and of messages


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    values: tuple[int, ...]
    open: Opener | None = None  # None if no notes are behind it
    most: tuple[int, ...] = ()  # what fills each bar; by default the list's largest
    spelt: str | None = None  # in place of its number


class Bars(RowList[Bar]):
    def __init__(self, title: str, label_share: float, leave: Leave) -> None:
        super().__init__(self._line)
        self.border_title = title
        self._label_share, self._leave = label_share, leave
        self._most: list[int] = []
        self._digits: list[int] = []

    @property
    def opener(self) -> Opener | None:
        return self.current.open if self.current else None

    def show_bars(self, rows: Sequence[Bar | Heading]) -> None:
        bars = [row for row in rows if isinstance(row, Bar)]
        self._most = [max(values) for values in zip(*(each.values for each in bars), strict=True)]
        self._digits = [max(len(_number(each, place)) for each in bars) for place in range(len(self._most))]
        self.show(rows)

    def action_down(self) -> None:
        self._step(1)

    def action_up(self) -> None:
        self._step(-1)

    def action_left(self) -> None:
        self._leave(-1, 0)

    def action_right(self) -> None:
        self._leave(1, 0)

    def _step(self, down: int) -> None:
        before = self.cursor
        self.move_to(before + down)
        if self.cursor == before:
            self._leave(0, down)

    def _line(self, row: Bar, width: int) -> Text:
        line = cell(row.label, label := int(width * self._label_share))
        room = (width - label) // len(row.values)
        for place, (value, most) in enumerate(zip(row.values, row.most or self._most, strict=True)):
            digits = self._digits[place]
            line += plain(f" {_number(row, place):>{digits}} ", "" if value else "muted")
            line += plain(bar(value, max(most, value), max(0, room - digits - 2)), SERIES[place])
        return line


def _number(row: Bar, place: int) -> str:
    return row.spelt or f"{row.values[place]:,}"
