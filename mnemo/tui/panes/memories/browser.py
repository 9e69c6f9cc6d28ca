"""The reading half of the Memories pane: where the person is, and what the panels show."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import Note, Order, State, View
from mnemo.core.text import counted
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.pane import ListPane
from mnemo.tui.panes.memories.listing import MOST_MATCHES, Listing, find_in
from mnemo.tui.panes.memories.note_rows import ColumnTitles, describe, draw_note
from mnemo.tui.panes.memories.places import EXPIRING, TEMPORARY, Place, Sidebar, count_slowly, load_places
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.drawing import entitle
from mnemo.tui.widgets.row_list import RowList
from mnemo.tui.widgets.text_panel import TextPanel

if TYPE_CHECKING:
    from mnemo.search.evidence import Hit

_REST_PER_NOTE = 3e-5  # seconds between slow counts, each of which reads every note


class Browser(ListPane):
    NOUN = "note"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.place = Place("All", 0)
        self._view = View()
        self._found: list[int] | None = None  # the notes of a place that is no view
        self._slow_counts: dict[str, int] = {}
        self._count_after = 0.0
        self._expiring: dict[object, list[int]] = {}  # as last counted, under the latest change then
        self._came_from = "memories"  # the pane that asked for a temporary place
        self._listing = Listing(desk.store, self._view, [])
        self._searched: tuple[str, View] | None = None  # what the list's matches are for
        self._sidebar = Sidebar()
        self._search = Input(placeholder=f"{desk.keymap.label('search')} search", compact=True, id="search")
        self._titles = ColumnTitles()
        self.rows: RowList[Note] = RowList(self._draw, lambda note: note.id, id="notes")
        self._frame = Vertical(self._search, self._titles, self.rows, id="frame")
        self._detail = TextPanel(id="detail")
        self._described: int | None = None
        self._scores: dict[int, Hit] = {}

    def compose(self) -> ComposeResult:
        yield Horizontal(self._sidebar, Vertical(self._frame, self._detail))

    def reload(self) -> None:
        self._load_places(self.place)
        self._list_again()
        self.post_message(self.HintsChanged())
        self.run_worker(self._recount, group="recount", exclusive=True)  # type: ignore[arg-type]

    async def find_again(self) -> None:
        """Brings a place that is no view up to date."""
        place = self.place
        if place.find:
            found = list(await self.desk.read(place.find))
            if (self.place.identity, self.place.name) == (place.identity, place.name) and found != self._found:
                self._found = found
                self._list_again()

    async def _recount(self) -> None:
        await self.find_again()
        await asyncio.sleep(self._count_after - time.monotonic())
        if self.desk.closing:
            return
        self._count_after = time.monotonic() + _REST_PER_NOTE * self.desk.store.notes.count()
        latest = self.desk.store.history.last()
        counts, expiring = await self.desk.aside(partial(count_slowly, self.desk.store))
        self._expiring = {latest: expiring}
        if counts != self._slow_counts:
            self._slow_counts = counts
            self.call_later(lambda: self._load_places(self.place))  # after any move in the sidebar that is on its way

    def _list_again(self) -> None:
        current = self.rows.current
        if not self._search.value.strip():
            self._show(self._list(), current.id if current else None)
            return
        # Rows that no longer belong go at once; new matches follow when the search has run again.
        self._show(self._list(self._listing.ids()), current.id if current else None)
        self.start(partial(self._run_search, again=True))

    def follow(self, note_id: int) -> None:
        self._show(self._listing, note_id)

    async def reveal(self, ref: str) -> None:
        note = self.desk.store.notes.get(ref)
        self._search.clear()
        await self.visit(Place("", 0, note.state))
        listing = self._listing
        self._show(listing, cursor=await self.desk.read(partial(listing.find, note.id, 0, listing.total)))

    async def show_notes(self, title: str, find: Callable[[], Sequence[int]], came_from: str) -> None:
        self._came_from = came_from
        self._search.clear()
        await self.visit(Place(title, None, kind=TEMPORARY, find=find))

    def undone(self, notes: list[int]) -> None:
        if notes:
            self.follow(notes[0])

    def all_ids(self) -> list[int]:
        return self._listing.ids()

    def marks_changed(self) -> None:
        listing, view = self._listing, self._listing.view
        if listing.matches is None:
            parts = [counted(listing.total, "note"), f"by {view.order}", *(["in topics"] if view.by_topic else [])]
        elif self._searched is None:
            parts = [counted(listing.total, "note")]
        else:
            parts = [f"{'best ' * (listing.total == MOST_MATCHES)}{listing.total:,} found"]
        if self.rows.marks:
            parts.insert(0, f"{len(self.rows.marks):,} marked")
        entitle(self._frame, subtitle=plain(" · ".join(parts)))

    async def visit(self, place: Place) -> None:
        found = self._expiring.get(self.desk.store.history.last()) if place.kind == EXPIRING else None
        if found is not None:  # time has passed since, so look again
            self.run_worker(self.find_again, group="find", exclusive=True)  # type: ignore[arg-type]
        elif place.find:
            found = list(await self.desk.read(place.find))
        self._load_places(place)
        self._found = found if self.place.find else None
        await self._start_over()
        self.post_message(self.HintsChanged())

    async def on_row_list_moved(self, message: RowList.Moved) -> None:
        if message.rows is self.rows:
            self._describe()
        elif (place := self._sidebar.rows.current) and place.identity != self.place.identity:
            await self.visit(place)

    def on_input_changed(self) -> None:
        self.start(self._run_search)

    def action_search(self) -> None:
        self.go_to(self._search)

    async def action_down(self) -> None:
        """Only the search field leaves this to the pane."""
        await self._run_search()
        self.go_to(self.rows)

    def action_left(self) -> None:
        self.go_to(self._sidebar.rows)

    def action_right(self) -> None:
        self.go_to(self.rows)

    async def action_open(self) -> None:
        if self.screen.focused in (self._search, self._sidebar.rows):
            await self.action_down()
        else:
            note = self.current()
            await Reader(self.desk, f"Note {note.id}", *describe(self.desk.store, note)).open()

    async def action_back(self) -> None:
        if self.screen.focused in (self._sidebar.rows, self._detail):
            pass
        elif self.rows.marks:
            self.rows.set_marks(set())
            self.marks_changed()
        elif self._search.value or self.screen.focused is self._search:
            self._search.clear()
            await self._run_search()
        else:
            was_temporary = self.place.kind == TEMPORARY
            await self.visit(Place("All", 0))
            if was_temporary:
                await self.desk.show_pane(self._came_from)
        self.go_to(self.rows)

    async def action_sort(self) -> None:
        orders = list(Order)
        await self._arrange(replace(self._view, order=orders[(orders.index(self._view.order) + 1) % len(orders)]))

    async def action_group(self) -> None:
        await self._arrange(replace(self._view, by_topic=not self._view.by_topic))

    async def action_pick_channel(self) -> None:
        def choice(place: Place) -> Choice:
            about = [] if place.count is None else [counted(place.count, "note")]
            about += [*place.marks, *["archived"] * bool(place.channel and place.channel.archived)]
            return Choice(place.name, lambda: self.visit(place), ", ".join(about))

        await Picker(self.desk, "Go to", [choice(place) for place in self._sidebar.places]).open()

    async def action_next_channel(self) -> None:
        await self._step(1)

    async def action_previous_channel(self) -> None:
        await self._step(-1)

    async def _step(self, by: int) -> None:
        places = self._sidebar.places
        await self.visit(places[(places.index(self.place) + by) % len(places)])

    async def _arrange(self, view: View) -> None:
        if self._listing.matches is not None:
            raise MnemoError("these notes have an order of their own: clear the search, or go back, to sort or group")
        listing = Listing(self.desk.store, view)
        if listing.view.order != view.order != self._view.order:
            raise MnemoError("topics this large are shown newest first: ungroup them to sort")
        self._view = view
        self._show(listing, cursor=0)

    def _load_places(self, wanted: Place) -> None:
        places = load_places(self.desk.store, self._slow_counts) + [wanted] * (wanted.kind == TEMPORARY)
        self.place = next((place for place in places if place.identity == wanted.identity), places[0])
        self._sidebar.show(places, self.place)
        if self.place.find is None:  # as when the last shared note has gone
            self._found = None
        channel = self.place.channel
        self._view = replace(self._view, channel=channel.name if channel else None, state=self.place.state)
        marks = [*self.place.marks, *["archived"] * bool(channel and channel.archived)]
        entitle(self._frame, plain(self.place.name + "".join(f" ({mark})" for mark in marks)))
        self._titles.name_channels(channel is None)

    async def _start_over(self) -> None:
        """Marks never outlive the rows that they were made on."""
        self.rows.marks.clear()
        if self._search.value.strip():
            await self._run_search()
        else:
            self._searched = None
            self._show(self._list(), cursor=0)

    async def _run_search(self, again: bool = False) -> None:
        store, (text, view) = self.desk.store, (self._search.value, self._view)
        if not text.strip():
            if self._searched is not None:
                await self._start_over()
            return
        if self._searched == (text, view) and not again:
            return
        hits = await self.desk.read(partial(find_in, store, self._found, view, text))
        matches = [hit.id for hit in hits]
        if (text, view) != (self._search.value, self._view):
            return  # the person has typed on
        self._scores = {hit.id: hit for hit in hits}
        if self._searched == (text, view):
            self._show(self._list(matches), self.rows.current.id if self.rows.current else None)
        else:
            self._searched = (text, view)
            self.rows.marks.clear()
            self._show(self._list(matches), cursor=0)

    def _list(self, matches: list[int] | None = None) -> Listing:
        ids = self._found if matches is None else matches
        return Listing(self.desk.store, self._view, ids, any_state=self._found is not None)

    def _show(self, listing: Listing, note_id: int | None = None, cursor: int | None = None) -> None:
        """The cursor stays on its note even if rows come and go above it, so that no key hits the wrong one."""
        self._listing = listing
        self.rows.empty = self.desk.keymap.prose(self._why_empty())
        look = (self._view, self.rows.empty, clock.now() // 10_000)  # rows show their age
        self.rows.show(listing.rows, cursor if note_id is None else listing.find(note_id, self.rows.cursor), look)
        self.marks_changed()
        self._describe()

    def _describe(self) -> None:
        note = self.rows.current
        try:
            parts = describe(self.desk.store, note) if note else []
        except NotFoundError:  # another process has just removed it
            parts = []
        if note and self._searched is not None and note.id in self._scores:
            parts.append(plain(self._scores[note.id].summary, "muted"))
        self._detail.show(*parts, keep_scroll=note is not None and note.id == self._described)
        self._described = note.id if note else None

    def _draw(self, note: Note, width: int) -> Text:
        return draw_note(note, width, self._view.channel is None)

    def _why_empty(self) -> str:
        if self._searched is not None:
            return "No note here matches. {back} clears the search."
        if self.place.kind == EXPIRING:
            return "No note expires soon."
        if self._found is not None:
            return "There are no such notes. {back} goes back."
        if self.place.channel and self.place.channel.archived:
            return "This channel is archived. {archive_channel} restores it."
        if self.place.state == State.ARCHIVED:
            return "Nothing is archived. Notes come here when they expire, or when their channel is archived."
        if self.place.state == State.FORGOTTEN:
            return "Nothing is forgotten. {forget} forgets a note, and it waits here in case you want it back."
        return "No notes yet. {new} writes one, {import_files} imports some, and {show_review} shows what is proposed."
