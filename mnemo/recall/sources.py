"""Looking through the record: by text, by ref, or by time, channel and table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from mnemo.core.choices import choose
from mnemo.core.errors import MnemoError
from mnemo.core.model import Conversation, Message, Note, View, Where
from mnemo.core.refs import conversation_id, kind_of, message_id, parse_id, unknown
from mnemo.core.text import shorten
from mnemo.db.database import Database
from mnemo.memory.conversations import find_conversation
from mnemo.recall.guests import censored
from mnemo.search.scope import is_filtered, select

if TYPE_CHECKING:
    from mnemo.search.finder import Finder

MOST_ROWS = 200
DEEPEST_HIT = 1_000
_BESIDE_A_HIT, _BESIDE_A_REF = 1, 4
_SOURCES_OF_A_NOTE = 3


class Table(StrEnum):
    NOTES = "notes"
    MESSAGES = "messages"
    CONVERSATIONS = "conversations"


@dataclass(frozen=True, slots=True)
class Passage:
    """Consecutive messages of one conversation."""

    hits: list[str]  # the refs of those that were asked for
    messages: list[Message]


@dataclass(frozen=True, slots=True)
class Page:
    notes: list[Note] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    conversations: list[Conversation] = field(default_factory=list)
    sources_gone: list[str] = field(default_factory=list)  # refs in `notes` that can no longer be opened
    cursor: str | None = None  # gives the next page


class Sources:
    def __init__(self, db: Database, finder: Callable[[], "Finder"]) -> None:
        self._db, self._finder = db, finder

    def query(
        self,
        text: str | None = None,
        *,
        ref: str | None = None,
        table: str | None = None,
        limit: int = 10,
        cursor: str | None = None,
        **filters: Any,
    ) -> Page:
        """`filters` are the fields of `Where`."""
        where = Where(**filters)
        if text and ref:
            raise MnemoError("give a text to search for or a ref to open, not both")
        if not 1 <= limit <= MOST_ROWS:
            raise MnemoError(f"the limit must be from 1 to {MOST_ROWS}")
        if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 12):
            raise MnemoError(f'"{shorten(cursor, 40)}" is not the cursor of an earlier page')
        start, chosen = int(cursor or 0), choose(Table, table) if table else None
        if ref:
            page, more = self._open(ref, where, start, limit)
        elif text:
            page, more = self._search(text, where, chosen, start, limit)
        else:
            page, more = self._browse(where, chosen or Table.CONVERSATIONS, start, limit)
        if where.guest is not None:
            page = _for_guest(page, where)
        cited = {source for note in page.notes for source in note.sources}
        shown = {message.ref for message in self._visible(list(map(message_id, cited)), where)}
        return replace(page, sources_gone=sorted(cited - shown), cursor=str(start + limit) if more else None)

    def passages(self, hits: Sequence[Message], radius: int = _BESIDE_A_HIT) -> list[Passage]:
        """Each hit with its neighbours. Those that overlap or touch become one, in the place of the best."""
        groups: list[list[Message]] = []
        for hit in hits:
            touching = [group for group in groups if any(_touch(hit, other, radius) for other in group)]
            if not touching:
                groups.append([hit])
                continue
            touching[0] += [hit, *(other for group in touching[1:] for other in group)]
            groups = [group for group in groups if not any(group is joined for joined in touching[1:])]
        return [self._passage(group, radius) for group in groups]

    def _passage(self, hits: list[Message], radius: int) -> Passage:
        places = [hit.position for hit in hits]
        home = conversation_id(hits[0].conversation_ref)
        messages = self._db.conversations.between(home, min(places) - radius, max(places) + radius)
        return Passage([hit.ref for hit in hits], messages)

    def _search(self, text: str, where: Where, table: Table | None, start: int, limit: int) -> tuple[Page, bool]:
        end = min(start + limit, DEEPEST_HIT)
        # Always ranking to the same depth keeps the pages of one query from overlapping.
        depth = DEEPEST_HIT if end >= 100 else 100
        notes, messages = depth * (table in (None, Table.NOTES)), depth * (table != Table.NOTES)
        found = self._finder().search(text, where, notes, messages)
        hits = _unfiltered(found.messages, where)
        if table == Table.CONVERSATIONS:
            ids = list(dict.fromkeys(conversation_id(message.conversation_ref) for message in hits))
            return Page(conversations=self._db.conversations.get(ids[start:end])), len(ids) > end
        page = Page(found.notes[start:end], self.passages(hits[start:end]))
        return page, max(len(found.notes), len(hits)) > end

    def _open(self, ref: str, where: Where, start: int, limit: int) -> tuple[Page, bool]:
        db, kind = self._db, kind_of(ref)
        if kind == "message":
            if not (hits := self._visible([message_id(ref)], where)):
                raise unknown(kind, message_id(ref))
            return Page(passages=self.passages(hits, _BESIDE_A_REF)), False
        if kind == "conversation":
            conversation = find_conversation(db, ref)
            ids = db.selector.among_messages(select(db, where), db.conversations.message_ids([conversation_id(ref)]))
            if not ids:
                raise unknown(kind, conversation_id(ref))
            passage = Passage([], db.conversations.messages(ids[start : start + limit]))
            return Page(passages=[passage], conversations=[conversation]), len(ids) > start + limit
        note_id = parse_id(ref, kind)
        if not (notes := db.notes.get(db.selector.among_notes(select(db, where), [note_id]))):
            raise unknown(kind, note_id)
        sources = self._visible([message_id(source) for source in notes[0].sources], where)
        return Page(notes, self.passages(sources[-_SOURCES_OF_A_NOTE:])), False

    def _browse(self, where: Where, table: Table, start: int, limit: int) -> tuple[Page, bool]:
        db, selection = self._db, select(self._db, where)
        if table == Table.NOTES:
            ids = db.selector.page_of_notes(selection, start, limit + 1, View())
            page = Page(notes=db.notes.get(ids[:limit]))
        elif table == Table.MESSAGES:
            ids = db.selector.page_of_messages(selection, start, limit + 1)
            page = Page(passages=self.passages(db.conversations.messages(ids[:limit]), 0))
        else:
            ids = db.selector.page_of_conversations(selection, start, limit + 1)
            page = Page(conversations=db.conversations.get(ids[:limit]))
        return page, len(ids) > limit

    def _visible(self, ids: list[int], where: Where) -> list[Message]:
        """A ref that is guessed opens no more than a search would find."""
        db = self._db
        return db.conversations.messages(db.selector.among_messages(select(db, where), ids)) if ids else []


def _unfiltered(messages: list[Message], where: Where) -> list[Message]:
    return [message for message in messages if not is_filtered(where, message.text, message.speaker)]


def _for_guest(page: Page, where: Where) -> Page:
    """A hit's neighbours are fetched by position, so they have not been through the filter yet."""
    return Page(
        notes=[censored(note, where) for note in page.notes],
        passages=[
            Passage(passage.hits, [censored(message, where) for message in _unfiltered(passage.messages, where)])
            for passage in page.passages
        ],
        conversations=[censored(conversation, where) for conversation in page.conversations],
    )


def _touch(one: Message, other: Message, radius: int) -> bool:
    return one.conversation_ref == other.conversation_ref and abs(one.position - other.position) <= 2 * radius + 1
