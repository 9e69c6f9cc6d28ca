"""How notes look: as rows of the list, and in full."""

from rich.console import RenderableType
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from mnemo.core import phrases
from mnemo.core.model import LOCKED, Note, State, Tier
from mnemo.memory import note_report
from mnemo.store import Store
from mnemo.tui.text import cell, fitted, plain
from mnemo.tui.widgets.clicks import clickable
from mnemo.tui.widgets.drawing import SCROLLBAR, to_strip
from mnemo.tui.widgets.row_list import GUTTER
from mnemo.tui.widgets.text_panel import facts_table

_PIN, _AGE, _LIFE, _BUTTON = 2, 5, 8, 9
_SIGNS = {Tier.EPHEMERAL: "~", Tier.MUTABLE: " ", Tier.PERMANENT: "§"}


class ColumnTitles(Widget):
    _with_channel = True

    def name_channels(self, with_channel: bool) -> None:
        if with_channel != self._with_channel:
            self._with_channel = with_channel
            self.refresh()

    def render_line(self, y: int) -> Strip:
        values, width = ("Note", "Channel", "Key", "Age", "Expires"), self.size.width
        titles = _columns(values, width - GUTTER - SCROLLBAR, self._with_channel)
        return to_strip(self, plain(" " * (GUTTER + _PIN) + "".join(titles), "muted"), width, self.rich_style)


def draw_note(note: Note, width: int, with_channel: bool) -> Text:
    active = note.state == State.ACTIVE
    life = phrases.time_left(note.expires) if active else ""
    values = (note.text, note.channel, note.key or "", phrases.age(note.updated), life)
    sign = "*" if note.pinned else _SIGNS[note.tier]
    action = "forget" if active else "restore"
    button = clickable(cell(action.capitalize(), _BUTTON - 1, "primary", right=True), action)
    if note.shared:
        button = cell("shared", _BUTTON - 1, "accent", right=True)
    text, beside = _columns(values, width, with_channel)
    return Text.assemble((f"{sign} ", "key"), (text, "muted" * (note.text == LOCKED)), (beside, "muted"), button)


def describe(store: Store, note: Note) -> list[RenderableType]:
    if note.shared:  # it names neither its author nor its source
        facts = [("note", f"id {note.id} · topic {note.topic} · {phrases.lifetime(note)}")]
        facts.append(("shared", "with every user of this agent"))
    else:
        facts = note_report.facts(store.notes.detail(note.id))
    return [plain(note.text, "bold"), facts_table(facts)]


def _columns(values: tuple[str, ...], width: int, with_channel: bool) -> tuple[str, str]:
    """The note's text, and all that is beside it."""
    text, channel, key, age, life = values
    room = width - _PIN - _AGE - _LIFE - _BUTTON
    extra = [(channel, min(18, room // 5))] if with_channel else []
    if room >= (90 if with_channel else 60):
        extra.append((key, min(24, room // 4)))
    beside = "".join(" " + fitted(value, size) for value, size in extra)
    beside += fitted(age, _AGE, right=True) + fitted(life, _LIFE, right=True)
    return fitted(text, room - sum(size + 1 for _, size in extra)), beside
