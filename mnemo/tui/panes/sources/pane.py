"""The conversations, or the messages that match a search, beside the one that is open."""

from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widget import Widget
from textual.widgets import Input

from mnemo.core import limits, phrases
from mnemo.core.errors import LockedError, MnemoError, NotFoundError
from mnemo.core.model import LOCKED, Conversation, Message, Where
from mnemo.core.refs import conversation_id
from mnemo.core.text import counted
from mnemo.search.query import Query
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu, Picker
from mnemo.tui.dialogs.encrypting import ask_to_decrypt, ask_to_encrypt
from mnemo.tui.dialogs.notes import channel_picker, new_note_form
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.dialogs.vault import key_form
from mnemo.tui.dialogs.working import wait_for
from mnemo.tui.pane import Pane
from mnemo.tui.panes.sources.transcript import Transcript
from mnemo.tui.text import cell, paragraphs, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.line import Line
from mnemo.tui.widgets.paging import Paged
from mnemo.tui.widgets.row_list import GUTTER, RowList

MOST_MATCHES = 100
READ_CHARS = 50_000
_SCREENFUL = 1_000  # characters


class SourcesPane(Pane):
    ACTION_GROUPS = ("sources", "list")
    ABOUT = "The original conversations. ◆ marks a message that a note came from. Private ones are hidden at first."

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._where = Where()
        self._search = Input(placeholder=f"{desk.keymap.label('search_messages')} search", compact=True, id="search")
        self.rows: RowList[Conversation | Message] = RowList(self._draw)
        self._titles = Line()
        self._frame = Vertical(self._search, self._titles, self.rows, id="frame")
        self._transcript = Transcript(desk.store)
        self._listed: tuple[str, Where] | None = None
        self._ids: list[int] = []
        self._scores: dict[str, str] = {}
        self._from_note = False
        self._opened_row = 0

    def compose(self) -> ComposeResult:
        yield Container(self._frame, self._transcript, id="sources")

    async def on_mount(self) -> None:
        await self._list()  # before the next key, which needs a row to act on

    @property
    def main(self) -> Widget:
        return self.rows

    def hints(self) -> list[Text]:
        names = ["search_messages", "note_from_message", "show_note", "private", "delete_conversation", "undo"]
        back = [self.desk.hint("back", "Back to the note")] if self._from_note else []
        return [*back, *map(self.desk.hint, [*names, "move_conversation", "filter_channel", "show_private"])]

    def reload(self) -> None:
        self.start(self._list)

    async def reveal(self, ref: str) -> None:
        [message] = self.desk.store.conversations.around(ref, 0)
        if message.text == LOCKED and not self.desk.store.vault.status().unlocked:
            await key_form(self.desk, partial(self.reveal, ref)).open()
            return
        self._search.clear()
        self._where = Where(include_private=self._where.include_private or message.private)
        await self._list()
        self.rows.show(self.rows.rows, self._ids.index(conversation_id(message.conversation_ref)))
        self._open(ref)
        self._from_note = True
        self.go_to(self._transcript)

    def on_input_changed(self) -> None:
        self.reload()

    def on_row_list_moved(self) -> None:
        """Actions call it too: the next key may come before the news that the cursor has moved."""
        if self.rows.cursor != self._opened_row:
            self._open(self.rows.current.ref if self.rows.current else None)

    def action_search_messages(self) -> None:
        self.go_to(self._search)

    async def action_down(self) -> None:
        """Only the search field leaves this to the pane."""
        await self._list()
        self.go_to(self.rows)

    def action_left(self) -> None:
        self.go_to(self.rows)

    def action_right(self) -> None:
        self.on_row_list_moved()
        self.go_to(self._transcript)

    async def action_open(self) -> None:
        if self.screen.focused is self._search:
            await self.action_down()
        elif self.screen.focused is self.rows:
            self.action_right()
        else:
            message = self._message()
            rest = f"`mnemo show {message.ref}` prints the rest." if len(message.text) > READ_CHARS else ""
            parts = [plain(message.text[:READ_CHARS]), *[plain(rest, "muted")] * bool(rest)]
            await Reader(self.desk, message.ref, *parts, long=len(message.text) > _SCREENFUL).open()

    async def action_back(self) -> None:
        if self._from_note:
            self._from_note = False
            await self.desk.show_pane("memories")
            return
        if self.screen.focused is not self._transcript:
            self._where = self._where if self._search.value else Where()
            self._search.clear()
            await self._list()
        self.go_to(self.rows)

    async def action_note_from_message(self) -> None:
        message = self._message()
        await new_note_form(self.desk, lambda _: None, message.text[: limits.NOTE_CHARS], sources=[message.ref]).open()

    async def action_show_note(self) -> None:
        notes = self.desk.store.conversations.notes_from(self._message().ref)
        if not notes:
            raise MnemoError(f"no note came from this message; {self.desk.keymap.label('note_from_message')} makes one")
        self._from_note = False
        show = partial(self.desk.show_pane, "memories")
        if len(notes) == 1:
            await show(str(notes[0].id))
        else:
            choices = [Choice(f"note {note.id}", partial(show, str(note.id)), note.text) for note in notes]
            await Picker(self.desk, "Go to", choices).open()

    async def action_private(self) -> None:
        conversations = self.desk.store.conversations
        chosen = conversations.get(self._message().ref)
        hidden = "" if self._where.include_private else f"; {self.desk.keymap.label('show_private')} shows private ones"
        await self.desk.change(partial(conversations.mark_private, chosen.ref, not chosen.private), lambda _: hidden)

    async def action_move_conversation(self) -> None:
        desk, message = self.desk, self._message()

        async def ask(name: str) -> None:
            change = partial(desk.change, partial(desk.store.conversations.move, message.ref, name))
            move, encrypts = partial(wait_for, desk, "Moving", change), desk.store.vault.encrypts(name)
            if encrypts == desk.store.vault.encrypts(message.channel):
                await move()
            else:
                warn = ask_to_encrypt if encrypts else ask_to_decrypt
                await warn(desk, "the conversation", f"Move to {name}", move)

        await channel_picker(desk, "Move the conversation to", ask).open()

    async def action_delete_conversation(self) -> None:
        message = self._message()
        chosen = self.desk.store.conversations.get(message.ref)
        warning = "This removes the conversation from the store and its backups. It cannot be undone. Its notes stay."
        run = partial(wait_for, self.desk, "Erasing", partial(self.desk.erase, [chosen.ref]))
        erase = Choice(f"Erase {counted(chosen.messages, 'message')}", run)
        question = paragraphs([plain(phrases.conversation_name(message), "bold"), plain(warning)])
        await Menu(self.desk, "Erase for good?", question, [CANCEL, erase]).open()

    async def action_filter_channel(self) -> None:
        names = [None, *(channel.name for channel in self.desk.store.channels.all() if channel.merged_into is None)]
        choices = [Choice(name or "All", partial(self._filter, replace(self._where, channel=name))) for name in names]
        await Picker(self.desk, "Show the conversations of", choices).open()

    async def action_show_private(self) -> None:
        await self._filter(replace(self._where, include_private=not self._where.include_private))

    async def _filter(self, where: Where) -> None:
        store = self.desk.store
        if where.channel and store.channels.get(where.channel).encrypted and not store.vault.status().unlocked:
            raise LockedError(f"channel {where.channel}")
        self._where = where
        await self._list()

    def _message(self) -> Message:
        self.on_row_list_moved()
        if self._transcript.current is None:
            raise MnemoError("there is no conversation here")
        return self._transcript.current

    async def _list(self) -> None:
        store, (text, where) = self.desk.store, (self._search.value, self._where)
        try:
            if text.strip():  # the finder is slow to load, so it is not named before the other thread runs
                found = await self.desk.read(lambda: store.finder.search(text, where, 0, MOST_MATCHES, typing=True))
            else:
                ids = await self.desk.read(partial(store.conversations.ids, where))
        except (NotFoundError, LockedError):  # its channel was renamed, or has been locked
            await self._filter(replace(where, channel=None))
            return
        if (text, where) != (self._search.value, self._where):
            return  # the person has typed on
        self.on_row_list_moved()
        # The same list keeps its cursor on the same row, and the transcript its place.
        before = self.rows.current.ref if self.rows.current and self._listed == (text, where) else None
        self._listed = (text, where)
        if text.strip():
            self._scores = {ref: hit.summary for ref, hit in found.hits.items()}
            self.rows.show(found.messages, list(found.hits).index(before) if before in found.hits else 0)
        else:
            self._ids, self._scores = ids, {}
            place = ids.index(conversation_id(before)) if before and conversation_id(before) in ids else None
            rows = Paged([(None, len(ids))], lambda start, count: store.conversations.many(ids[start : start + count]))
            self.rows.show(rows, place if before else 0)
        self._describe_list(bool(text.strip()))
        now, reading = self.rows.current.ref if self.rows.current else None, self._transcript.current
        self._open(reading.ref if reading and before and now == before else now)

    def _describe_list(self, searching: bool) -> None:
        count = len(self.rows.rows)
        empty = "No message matches." if searching else "No conversations here. {import_files} imports some."
        self.rows.empty = self.desk.keymap.prose(empty)
        left, right = ("Speaker   Message", "") if searching else ("Conversation", "Channel  Messages")
        self._titles.show(plain(" " * GUTTER + left, "muted"), right=plain(f"{right}  Age  ", "muted"))
        self._frame.border_title = plain((self._where.channel or "All") + ", private too" * self._where.include_private)
        self._frame.border_subtitle = (
            f"{'best ' * (count == MOST_MATCHES)}{count} found" if searching else counted(count, "conversation")
        )

    def _open(self, ref: str | None) -> None:
        self._opened_row = self.rows.cursor
        try:
            self._transcript.open(ref, Query.parse(self._search.value).terms, self._scores)
        except NotFoundError:  # another process has just removed it
            self._transcript.open(None)

    def _draw(self, row: Conversation | Message, width: int) -> Text:
        moment = row.time if isinstance(row, Message) else row.last
        age = cell(phrases.age(moment) if moment else "", 5, "muted", right=True)
        if isinstance(row, Message):
            words = phrases.excerpt(row.text, self._search.value, width - 16)
            return cell(phrases.speaker(row), 9, "muted") + " " + cell(words, width - 16) + age
        name = cell(("(private) " if row.private else "") + (row.title or row.name), width - 24)
        return name + " " + cell(row.channel, 11, "muted") + cell(f"{row.messages:,}", 6, "muted", right=True) + age
