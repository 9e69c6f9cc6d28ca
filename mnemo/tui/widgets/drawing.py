"""From Rich text to the lines that Textual paints."""

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

SCROLLBAR = 1  # a column is always kept free for it, so that nothing shifts when it appears


class Lines(ScrollView):
    """Scrolling lines. Textual works out a style or a size afresh whenever it is asked, so this asks once a frame."""

    ALLOW_SELECT = False
    line_style, line_width = Style(), 0

    def render_lines(self, crop: Region) -> list[Strip]:
        self.line_style, self.line_width = self.rich_style, self.size.width
        return super().render_lines(crop)

    def hold(self, lines: int) -> None:
        """Sets how many there are. The screen is laid out again only if that can move something."""
        room = self.size.height
        if self.styles.is_auto_height or not room or (lines > room) != self.show_vertical_scrollbar:
            self.virtual_size = Size(0, lines)
        else:
            self.set_reactive(ScrollView.virtual_size, Size(0, lines))
            if self.show_vertical_scrollbar:
                self.vertical_scrollbar.window_virtual_size = lines
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)


def entitle(widget: Widget, title: Text | None = None, subtitle: Text | None = None) -> None:
    """Setting one repaints the whole widget, even if it is the same."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        if text is not None and getattr(widget, name) != Content.from_rich_text(text).markup:
            setattr(widget, name, text)


def to_strip(widget: Widget, line: Text, width: int, style: Style) -> Strip:
    segments = Segment.adjust_line_length(list(line.render(widget.app.console)), width)
    return Strip(Segment.apply_style(segments, style), width)
