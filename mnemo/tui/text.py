"""Stored text on its way to a widget. As a `str` it would be read as markup, so it always goes through `plain`."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from mnemo.core.text import one_line, printable


def plain(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))


def fitted(text: str, width: int, right: bool = False) -> str:
    """One printable line of exactly this width."""
    width = max(width, 1)
    line = printable(one_line(text[: width * 8]))
    spare = width - cell_len(line)
    if spare < 0:
        return set_cell_size(line, width - 1) + "…"
    return " " * spare + line if right else line + " " * spare


def cell(text: str, width: int, style: str = "", right: bool = False) -> Text:
    return Text.assemble((fitted(text, width, right), style))


def paragraphs(parts: Iterable[Text]) -> Text:
    return Text("\n\n").join(parts)
