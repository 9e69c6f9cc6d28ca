"""From Rich text to the lines that Textual paints."""

from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

SCROLLBAR = 1  # a column is always kept free for it, so that nothing shifts when it appears


def to_strip(widget: Widget, line: Text, width: int, style: Style) -> Strip:
    return Strip(line.render(widget.app.console)).adjust_cell_length(width).apply_style(style)
