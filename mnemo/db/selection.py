"""Which rows a search or a listing covers."""

from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Any

from peewee import SQL, fn

from mnemo.core import clock
from mnemo.core.model import State, View, Where
from mnemo.core.moments import parse_moment
from mnemo.db.connection import SharingTables, among, opened
from mnemo.db.notes import view_conditions
from mnemo.db.tables import Conversation, ConversationCount, Message, Note


@dataclass(frozen=True, slots=True)
class Selection:
    """A `Where`, with its channels looked up."""

    where: Where
    channels: list[int]  # those that it covers
    scopes: list[int]
    span: tuple[int, int] | None


class Selector(SharingTables):
    """Long lists of ids come joined by commas, which is several times quicker than a row for each."""

    def select(self, where: Where, channels: list[int], with_shared: bool) -> Selection:
        query = """
            SELECT channel.id FROM channel JOIN scope ON scope.id = channel.scope JOIN agent ON agent.name = scope.agent
            WHERE channel.scope = ? AND sharing AND NOT archived
                AND EXISTS (SELECT 1 FROM note_count WHERE channel = channel.id AND notes)
        """
        shared = self._sql.column(query, self._shared) if with_shared else []
        scopes = [self._scope, self._shared] if shared else [self._scope]
        return Selection(where, channels + shared, scopes, _span(where))

    def notes(self, among: Selection | View) -> str:
        if isinstance(among, View):
            conditions = [Note.scope == self._scope, *view_conditions(self._sql, among, self._scope)]
        else:
            conditions = self._note_conditions(among)
        return self._joined(Note.select(fn.group_concat(Note.id)).where(*conditions))

    def notes_version(self) -> object:
        """While it stays the same, so does what `notes` gives."""
        return self._sql.value("SELECT value FROM fact WHERE name = 'note_epoch'"), self._sql.cipher is None

    def hidden_conversations(self, selection: Selection) -> str:
        query = """
            SELECT group_concat(id) FROM (
                SELECT id FROM conversation WHERE channel IN (
                    SELECT id FROM channel WHERE scope = ?1 AND id NOT IN (SELECT value FROM json_each(?2)))
                UNION ALL SELECT id FROM conversation WHERE scope = ?1 AND private AND NOT ?3
                UNION ALL SELECT id FROM conversation WHERE ?4 IS NOT NULL AND scope = ?1 AND guest IS NOT ?4)
        """
        where = selection.where
        return self._joined(query, self._scope, str(selection.channels), where.include_private, where.guest)

    def among_notes(self, selection: Selection, ids: list[int]) -> list[int]:
        return self._sql.column(Note.select(Note.id).where(*self._note_conditions(selection), Note.id.in_(ids)))

    def among_messages(self, selection: Selection, ids: list[int]) -> list[int]:
        query = Message.select(Message.id).where(among(Message.id, ids), self._is_shown(selection))
        return self._sql.column(query.order_by(Message.id))

    def pinned(self, selection: Selection, limit: int) -> list[int]:
        query = Note.select(Note.id).where(*self._note_conditions(selection), Note.pinned == SQL("1"))
        return self._sql.column(query.order_by(Note.importance.desc(), Note.updated.desc()).limit(limit))

    def page_of_notes(self, selection: Selection, offset: int, limit: int, view: View) -> list[int]:
        """The newest first. The view may narrow them to a key or a prefix."""
        query = Note.select(Note.id).where(
            *self._note_conditions(selection), *view_conditions(self._sql, view, self._scope)[1:]
        )
        return self._sql.column(query.order_by(Note.updated.desc(), Note.id.desc()).limit(limit).offset(offset))

    def page_of_conversations(self, selection: Selection, offset: int, limit: int | None) -> list[int]:
        """The latest first."""
        counts = ConversationCount
        query = self._conversations(selection).join(counts, on=counts.conversation == Conversation.id)
        if span := selection.span:
            query = query.where(counts.last >= span[0], counts.first <= span[1])
        query = query.order_by(counts.last.desc(), Conversation.id.desc())
        return self._sql.column(query.limit(limit).offset(offset or None))

    def page_of_messages(self, selection: Selection, offset: int, limit: int) -> list[int]:
        """Within a span of time, in order; otherwise the latest first."""
        query = Message.select(Message.id).where(Message.scope == self._scope, self._is_shown(selection))
        if span := selection.span:
            query = query.where(Message.time.between(*span)).order_by(Message.time, Message.id)
        else:
            query = query.order_by(Message.time.desc(), Message.id.desc())
        return self._sql.column(query.limit(limit).offset(offset))

    def _is_shown(self, selection: Selection) -> Any:
        in_sight = fn.EXISTS(self._conversations(selection).where(Conversation.id == Message.conversation))
        return reduce(and_, _unfiltered(selection.where, Message.text, Message.speaker), in_sight)

    def _conversations(self, selection: Selection) -> Any:
        query = Conversation.select(Conversation.id).where(among(Conversation.channel + 0, selection.channels))
        if selection.where.guest is not None:
            query = query.where(Conversation.guest == selection.where.guest)
        return query if selection.where.include_private else query.where(~Conversation.private)

    def _note_conditions(self, selection: Selection) -> list[Any]:
        states = [State.ACTIVE, State.ARCHIVED] if selection.where.include_archived else [State.ACTIVE]
        conditions = [Note.scope.in_(selection.scopes), Note.state.in_(states), Note.channel.in_(selection.channels)]
        conditions += _unfiltered(selection.where, Note.text, Note.key, Note.topic)
        return conditions + ([Note.updated.between(*span)] if (span := selection.span) else [])

    def _joined(self, query: Any, *parameters: object) -> str:
        return str(self._sql.value(query, *parameters) or "")


def _span(where: Where) -> tuple[int, int] | None:
    since, until = parse_moment(where.since), parse_moment(where.until, end=True)
    if since is None and until is None:
        return None
    return clock.from_datetime(since) if since else -(2**60), clock.from_datetime(until) if until else 2**60


def _unfiltered(where: Where, *fields: Any) -> list[Any]:
    """Conditions: none of the fields holds a filtered word."""
    if not where.without:
        return []
    words = fn.casefold(fn.printf("%s\n" * len(fields), *(fn.COALESCE(opened(field), "") for field in fields)))
    return [fn.instr(words, word.casefold()) == 0 for word in where.without]
