"""From Rich text to the lines that Textual paints."""

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

SCROLLBAR = 1  # a column is always kept free for it, so that nothing shifts when it appears


class Lines(ScrollView):
    """Scrolling lines. Textual works out a widget's style afresh whenever it is asked, so this asks once a frame."""

    ALLOW_SELECT = False
    line_style = Style()

    def render_lines(self, crop: Region) -> list[Strip]:
        self.line_style = self.rich_style
        return super().render_lines(crop)


def entitle(widget: Widget, title: Text | None = None, subtitle: Text | None = None) -> None:
    """Setting one repaints the whole widget, even if it is the same."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        if text is not None and getattr(widget, name) != Content.from_rich_text(text).markup:
            setattr(widget, name, text)


def to_strip(widget: Widget, line: Text, width: int, style: Style) -> Strip:
    return Strip(line.render(widget.app.console)).adjust_cell_length(width).apply_style(style)
