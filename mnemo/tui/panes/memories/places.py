"""The sidebar: the channels, with All above them and Archived and Forgotten below."""

from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from mnemo.core.model import Channel, Privacy, State
from mnemo.core.retention import spell_retention
from mnemo.store import Store
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.row_list import Heading, RowList
from mnemo.tui.widgets.text_panel import TextPanel, facts_table

_ABOUT: dict[str, str] = {
    "chosen": "Shown here for now. Escape goes back.",
    State.ACTIVE: "Every active note, in all channels.",
    State.ARCHIVED: "Expired or set aside. Restore brings one back.",
    State.FORGOTTEN: "Never imported or proposed again.",
}


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    count: int
    state: State = State.ACTIVE
    channel: Channel | None = None
    ids: tuple[int, ...] | None = None  # just these notes, in this order, whatever their state

    @property
    def identity(self) -> int | str:
        """It survives a rename."""
        return self.channel.id if self.channel else self.state if self.ids is None else "chosen"


def load_places(store: Store) -> list[Place]:
    channels, count = store.channels.all(), store.notes.count
    return [
        Place("All", count()),
        *(Place(each.name, each.notes, channel=each) for each in channels if not each.archived),
        Place("Archived", count(State.ARCHIVED), State.ARCHIVED),
        *(
            Place(each.name, count(State.ARCHIVED, each.name), State.ARCHIVED, each)
            for each in channels
            if each.archived
        ),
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
            if place.identity == State.ARCHIVED:
                rows.append(Heading(Text()))
            rows.append(place)
        self.rows.show(rows, rows.index(current))
        channel = current.channel
        if channel is None:
            self._about.show(plain(_ABOUT[str(current.identity)], "muted"))
            return
        facts = [("keeps", spell_retention(channel.retention_days)), ("privacy", channel.privacy)]
        facts += [("routes", ", ".join(channel.keywords))] if channel.keywords else []
        merged = [place.name for place in places if place.identity == channel.merged_into]
        about = f"Merged into {merged[0]}." if merged else channel.description
        self._about.show(facts_table(facts), *([plain(about, "muted")] if about else []))


def _draw(place: Place, width: int) -> Text:
    count = f"{place.count:,} "
    name, style = place.name, "bold"
    if place.channel:
        name += " (private)" if place.channel.privacy == Privacy.PRIVATE else ""
        name, style = (f"└ {name}", "muted") if place.channel.archived else (name, "")
    return cell(name, width - len(count) - 1, style) + plain(f" {count}", "muted")
