"""A profile's sections as the lines of one list."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from mnemo.core import phrases
from mnemo.documents.profile import Row, Section
from mnemo.tui.markdown import PROTECTED
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.row_list import GUTTER, Heading

SINCE, LEFT = 18, 7
WIDEST = 22  # of the columns but the last, which takes the rest
MEASURED_ROWS = 100
FIRST_ROW = 2  # under a section's name and its column titles


@dataclass(slots=True)
class Entry:
    section: Section
    row: Row | None  # None stands in for the rows of an empty section
    widths: list[int]


def lines(sections: list[Section], width: int) -> list[Entry | Heading]:
    """`width` is that of a row."""
    found: list[Entry | Heading] = []
    for section in sections:
        widths = _widths(section, width)
        titles = _columns([*section.columns, "Since", "Left"], widths, "muted")
        found += [Heading(Text()), Heading(_title(section)), Heading(Text(" " * GUTTER) + titles)]
        found += [Entry(section, row, widths) for row in section.rows] or [Entry(section, None, widths)]
    return found[1:]


def draw(entry: Entry) -> Text | None:
    row = entry.row
    if row is None:
        return None
    key, *values = (value.replace("\n", " ↵ ") for value in row.values.values())
    since = phrases.local_time(row.since) if row.since else ""
    line = _columns(
        [f"{PROTECTED} " * row.protected + key, *values, since, phrases.time_left(row.expires)], entry.widths
    )
    if row.protected:
        line.stylize("warning", 0, len(PROTECTED))
    return line


def _title(section: Section) -> Text:
    limits = [f"{len(section.rows):,} of {section.cap} rows"] if section.cap else []
    limits += [f"each kept for {section.ttl.days} days"] if section.ttl else []
    return plain(f" {section.name}  ", "heading") + plain(", ".join(limits), "muted")


def _widths(section: Section, width: int) -> list[int]:
    """Of the section's columns, then of Since, and of the time left if its rows expire."""
    times = [SINCE, LEFT] if section.ttl else [SINCE]
    room, rows = width - sum(times), section.rows[:MEASURED_ROWS]
    most = min(WIDEST, room // len(section.columns))
    first = [
        min(most, 4 + max(cell_len(text[:WIDEST]) for text in [name, *(row.values[name] for row in rows)]))
        for name in section.columns[:-1]
    ]
    return [*first, room - sum(first), *times]


def _columns(values: list[str], widths: list[int], style: str = "") -> Text:
    return Text().join(cell(value, width - 2, style) + "  " for value, width in zip(values, widths, strict=False))
