"""Stored text on its way to a widget. As a `str` it would be read as markup, so it always goes through `plain`."""

from collections.abc import Iterable

from rich.text import Text

from mnemo.core.text import one_line, printable


def plain(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))


def cell(text: str, width: int, style: str = "", right: bool = False) -> Text:
    """One line of exactly this width."""
    width = max(width, 1)
    line = plain(one_line(text[: width * 8]), style)
    line.truncate(width, overflow="ellipsis")
    line.align("right" if right else "left", width)
    return line


def paragraphs(parts: Iterable[Text]) -> Text:
    return Text("\n\n").join(parts)
