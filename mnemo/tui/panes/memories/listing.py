"""The notes that the list shows: a whole view, paged, or the matches of a search in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mnemo.core.model import Note, Order, State, View
from mnemo.store import Store
from mnemo.tui.text import plain
from mnemo.tui.widgets.paging import Paged
from mnemo.tui.widgets.row_list import Heading

if TYPE_CHECKING:
    from mnemo.search.evidence import Hit

MOST_MATCHES = 1_000
_NEARBY, _FAR = 500, 50_000  # rows; looking further would freeze the screen
_LARGEST_SORTED = 25_000  # notes in a topic; only the newest first has an index there, so any other order is a sort


class Listing:
    def __init__(self, store: Store, view: View, matches: list[int] | None = None, any_state: bool = False) -> None:
        self._notes, self.view, self.matches = store.notes, view, matches
        self._any_state = any_state
        self.rows: Paged[Note]
        if matches is not None:
            self.total = len(matches)
            self.rows = Paged(
                [(None, self.total)], lambda start, count: store.notes.many(matches[start : start + count])
            )
            return
        topics = store.notes.count_by_topic(view.state, view.channel)
        self.total = sum(topics.values())
        groups: list[tuple[Heading | None, int]] = [(None, self.total)]
        if view.by_topic and topics:
            groups = [(_heading(topic, count), count) for topic, count in topics.items()]
            if max(topics.values()) > _LARGEST_SORTED:
                self.view = view = replace(view, order=Order.NEWEST)
        self.rows = Paged(groups, lambda start, count: store.notes.page(view, start, min(count, self.total - start)))

    def ids(self) -> list[int]:
        if self.matches is None:
            return self._notes.ids(self.view)
        if self._any_state:
            return self.matches
        return [note.id for note in self._notes.many(self.matches) if self._belongs(note)]

    def find(self, note_id: int, near: int, far: int = _FAR) -> int | None:
        """The row that shows a note, if one does that is at the top or within `far` rows."""
        if self.matches is not None:
            return self.matches.index(note_id) if note_id in self.matches else None
        if near < len(self.rows) and getattr(self.rows[near], "id", None) == note_id:
            return near
        if not any(map(self._belongs, self._notes.many([note_id]))):
            return None
        # A note is nearly always close to where it was, or at the top.
        for start, count in [(max(0, near - _NEARBY), 2 * _NEARBY), (0, _NEARBY), (max(0, near - far), 2 * far)]:
            ids = self._notes.ids(self.view, start, count)
            if note_id in ids:
                return self.rows.row_of(start + ids.index(note_id))
        return None

    def _belongs(self, note: Note) -> bool:
        return note.state == self.view.state and self.view.channel in (None, note.channel)


def find_in(store: Store, within: Sequence[int] | None, view: View, text: str) -> list["Hit"]:
    if within is None:
        return store.finder.in_view(text, view, MOST_MATCHES, typing=True)
    inside, everywhere = set(within), 20 * MOST_MATCHES  # a view cannot name its notes, so most hits are dropped
    hits = [hit for state in State for hit in store.finder.in_view(text, View(state=state), everywhere, typing=True)]
    return [hit for hit in hits if hit.id in inside][:MOST_MATCHES]


def _heading(topic: str, count: int) -> Heading:
    return Heading(plain(f" {topic}", "heading") + plain(f"  {count:,}", "muted"))
