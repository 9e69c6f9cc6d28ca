"""The places that notes are listed in, and the sidebar that shows them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from mnemo.core.model import Channel, Privacy, State
from mnemo.core.retention import SOON_DAYS, spell_retention
from mnemo.store import Store
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.row_list import Heading, RowList
from mnemo.tui.widgets.text_panel import TextPanel, facts_table

EXPIRING, SHARED, TEMPORARY = "expiring", "shared", "temporary"
_ABOUT: dict[str, str] = {
    State.ACTIVE: "Every active note, in all channels.",
    State.ARCHIVED: "Expired or set aside. Restore brings one back.",
    State.FORGOTTEN: "Never imported or proposed again.",
    EXPIRING: f"They expire within {SOON_DAYS} days, the soonest first. Renew or pin one to keep it.",
    SHARED: "Every user of this agent is given these. They are changed in Agents.",
    TEMPORARY: "Shown here for now. Escape goes back.",
}


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    count: int | None  # None until it is known
    state: State = State.ACTIVE
    channel: Channel | None = None
    marks: tuple[str, ...] = ()  # what is special about the channel
    kind: str = ""  # of a place that is neither a channel nor a state
    find: Callable[[], Sequence[int]] | None = field(default=None, compare=False)  # its notes, in order; may be slow

    @property
    def identity(self) -> int | str:
        """It survives a rename."""
        return self.channel.id if self.channel else self.kind or self.state


def count_slowly(store: Store) -> tuple[dict[str, int], list[int]]:
    """No trigger keeps these counts, so a reload never waits for them. The expiring notes come with them."""
    expiring = store.notes.expiring()
    return {EXPIRING: len(expiring), SHARED: store.agents.get(store.agent).shared_notes}, expiring


def load_places(store: Store, slow_counts: dict[str, int]) -> list[Place]:
    channels, count, active = store.channels.all(), store.notes.count, store.channels.active()
    locked = any(each.encrypted for each in channels) and not store.vault.status().unlocked

    def place(each: Channel) -> Place:
        marks = ["locked" if locked else "encrypted"] * each.encrypted + ["private"] * (each.privacy == Privacy.PRIVATE)
        marks += ["active"] * (active is not None and active.id == each.id)
        if each.archived:
            return Place(each.name, count(State.ARCHIVED, each.name), State.ARCHIVED, each, tuple(marks))
        return Place(each.name, each.notes, channel=each, marks=tuple(marks))

    shared = Place("Shared", slow_counts.get(SHARED), kind=SHARED, find=lambda: [n.id for n in store.shared.list()])
    return [
        Place("All", count()),
        *(place(each) for each in channels if not each.archived),
        Place("Expiring soon", slow_counts.get(EXPIRING), kind=EXPIRING, find=store.notes.expiring),
        *([shared] if shared.count else []),
        Place("Archived", count(State.ARCHIVED), State.ARCHIVED),
        *(place(each) for each in channels if each.archived),
        Place("Forgotten", count(State.FORGOTTEN), State.FORGOTTEN),
    ]


class Sidebar(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.rows = RowList(_draw, id="places")
        self.rows.border_title = "Channels"
        self._about = TextPanel(id="about")
        self._about.can_focus = False
        self.places: list[Place] = []

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self._about

    def show(self, places: list[Place], current: Place) -> None:
        self.places = places
        rows: list[Place | Heading] = []
        for place in places:
            if place.kind in (EXPIRING, TEMPORARY):
                rows.append(Heading(Text()))
            rows.append(place)
        self.rows.show(rows, rows.index(current), look="always the same")
        self._about.show(*self._describe(current))

    def _describe(self, place: Place) -> list[RenderableType]:
        channel = place.channel
        if channel is None:
            return [plain(_ABOUT[str(place.identity)], "muted")]
        facts = [("keeps", spell_retention(channel.retention_days))]
        facts += [("is", ", ".join(place.marks))] if place.marks else []
        facts += [("routes", ", ".join(channel.keywords))] if channel.keywords else []
        merged = [each.name for each in self.places if each.identity == channel.merged_into]
        about = f"Merged into {merged[0]}." if merged else channel.description
        return [facts_table(facts), *([plain(about, "muted")] if about else [])]


def _draw(place: Place, width: int) -> Text:
    count = "" if place.count is None else f" {place.count:,} "
    name, style = place.name, "bold"
    if place.channel:
        name, style = (f"└ {name}", "muted") if place.channel.archived else (name, "")
    mark = f" ({place.marks[0]})" if place.marks else ""  # a long name gives way to it
    room = width - len(count)
    named = cell(name, min(Text(name).cell_len, room - len(mark)), style) + plain(mark, "muted")
    named.align("left", room)
    return named + plain(count, "muted")
