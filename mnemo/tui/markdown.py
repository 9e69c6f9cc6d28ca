"""A Markdown document on screen. Comments, tags and addresses are shown too, and protected text is marked."""

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text
from rich.theme import Theme

from mnemo.core.text import printable
from mnemo.documents.protection import TAG, protected_spans
from mnemo.tui.text import plain

PROTECTED = "§"
SHOWN_CHARS = 12_000  # Rich draws the whole text at once, so more would hold up the keys
# These rules would hide text, or let an entity spell a control character.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["entity", "reference", "image", "autolink"])
_STYLES = {
    "heading": "h1 h2 h3 h4 h5 h6 table.header",
    "accent": "code code_block link",
    "muted": "block_quote hr item.bullet item.number list table.border link_url",
}


def document_parts(text: str) -> list[RenderableType]:
    shown, parts, done = text[:SHOWN_CHARS], list[RenderableType](), 0
    for start, end in [*protected_spans(shown), (len(shown), len(shown))]:
        if shown[done:start].strip():
            parts.append(_Markdown(shown[done:start]))
        if start < end:
            title = plain(f"{PROTECTED} protected from agents")
            said = plain(TAG.sub("", shown[start:end]).strip())
            parts.append(Panel(said, title=title, title_align="left", border_style="warning"))
        done = end
    if len(text) > len(shown):
        parts.append(plain(f"… and {len(text) - len(shown):,} more characters, which an editor shows.", "muted"))
    return [spaced for part in parts for spaced in (Text(), part)][1:]


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Padding.indent(plain(self.text.plain.rstrip(), "accent"), 2)


class _Markdown(Markdown):
    """In the app's colours, not Rich's."""

    elements = {**Markdown.elements, "heading_open": _Heading, "fence": _Code, "code_block": _Code}

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)  # a link is then its text, and its address in brackets
        self.parsed = _PARSER.parse(printable(text))
        for link in (token for block in self.parsed for token in block.children or () if token.type == "link_open"):
            link.attrs["href"] = printable(" ".join(map(str, link.attrs.values())))  # with its title, if it has one

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        styles = {
            f"markdown.{name}": console.get_style(ours) for ours, names in _STYLES.items() for name in names.split()
        }
        with console.use_theme(Theme(styles, inherit=False)):
            return list(super().__rich_console__(console, options))
