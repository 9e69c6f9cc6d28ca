"""Conversation and message rows."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from peewee import fn

from mnemo.core import clock, model
from mnemo.core.model import LOCKED
from mnemo.core.refs import conversation_ref, message_ref
from mnemo.core.traits import traits_of
from mnemo.core.words import extra_terms
from mnemo.db.connection import Prepared, Row, ScopedTables, among, opened
from mnemo.db.journal import Recorder
from mnemo.db.tables import Channel, Conversation, ConversationCount, Message, Undistilled


class NewConversation(NamedTuple):
    identity: int
    origin: str
    name: str
    title: str | None
    channel: int
    guest: str | None


class NewMessage(NamedTuple):
    identity: int
    name: str | None
    role: str
    speaker: str | None
    time: int | None
    text: str
    terms: str | None
    length: int
    traits: int


class KnownMessage(NamedTuple):
    id: int
    length: int


_OPENING = Message.alias()
# An agent's conversation is named by a UUID, so its opening words stand in for a title.
_TITLE = fn.COALESCE(
    opened(Conversation.title),
    _OPENING.select(fn.substr(opened(_OPENING.text), 1, 80)).where(
        _OPENING.conversation == Conversation.id, _OPENING.position == 1, Conversation.origin != "plain"
    ),
)
_MESSAGES = (
    Message.select(
        *(Message.id, opened(Conversation.name), _TITLE, Message.position, opened(Message.name)),
        *(Message.role, opened(Message.speaker), opened(Message.text), Message.time, Channel.name, Conversation.id),
        Conversation.private | (Channel.privacy == model.Privacy.PRIVATE),
        Conversation.guest,
    )
    .join(Conversation, on=Conversation.id == Message.conversation)
    .join(Channel, on=Channel.id == Conversation.channel)
)
_MESSAGES_BY_ID = Prepared(_MESSAGES, Message)
_CONVERSATIONS_BY_ID = Prepared(
    Conversation.select(
        *(Conversation.id, opened(Conversation.name), _TITLE, Conversation.origin, Channel.name, Conversation.private),
        *(ConversationCount.messages, ConversationCount.first, ConversationCount.last),
    )
    .join(Channel, on=Channel.id == Conversation.channel)
    .join(ConversationCount, on=ConversationCount.conversation == Conversation.id),
    Conversation,
)


class ConversationTable(ScopedTables):
    def get(self, ids: Sequence[int]) -> list[model.Conversation]:
        """The conversations that exist, in the order asked for."""
        return list(map(_conversation, _CONVERSATIONS_BY_ID.rows(self._sql, [self._scope], ids)))

    def messages(self, ids: Sequence[int]) -> list[model.Message]:
        """The messages that exist, in the order asked for."""
        return list(map(_message, _MESSAGES_BY_ID.rows(self._sql, [self._scope], ids)))

    def message_ids(self, conversations: Iterable[int]) -> list[int]:
        """In the order in which they were said."""
        query = """
            SELECT id FROM message WHERE conversation IN (SELECT value FROM json_each(?))
            ORDER BY conversation, position
        """
        return self._sql.column(query, json.dumps(list(conversations)))

    def existing(self, ids: Iterable[int]) -> list[int]:
        query = Message.select(Message.id).where(Message.scope + 0 == self._scope, among(Message.id, ids))
        return self._sql.column(query.order_by(Message.id))

    def beside(self, ids: Iterable[int], text: str) -> list[int]:
        """The messages that hold `text`, in the conversations of the given messages."""
        conversations = Message.select(Message.conversation).where(among(Message.id, ids))
        holds = fn.instr(fn.lower(opened(Message.text)), fn.lower(text)) > 0
        return self._sql.column(Message.select(Message.id).where(Message.conversation.in_(conversations), holds))

    def around(self, message_id: int, radius: int) -> list[model.Message]:
        place = Message.select(Message.conversation, Message.position).where(Message.id == message_id)
        for conversation, position in self._sql.rows(place):
            return self.between(conversation, position - radius, position + radius)
        return []

    def between(self, conversation: int, first: int, last: int) -> list[model.Message]:
        query = "SELECT id FROM message WHERE conversation = ? AND position BETWEEN ? AND ? ORDER BY position"
        return self.messages(self._sql.column(query, conversation, first, last))

    def count(self, channels: Iterable[int] | None = None) -> int:
        query = Conversation.select(fn.COUNT(Conversation.id)).where(Conversation.scope == self._scope)
        return int(self._sql.value(query if channels is None else query.where(among(Conversation.channel, channels))))

    def count_messages(self) -> int:
        mine = Conversation.select(Conversation.id).where(Conversation.scope == self._scope)
        total = ConversationCount.select(fn.SUM(ConversationCount.messages))
        return int(self._sql.value(total.where(ConversationCount.conversation.in_(mine))) or 0)

    def known_conversations(self, identities: Iterable[int]) -> dict[int, int]:
        query = Conversation.select(Conversation.identity, Conversation.id)
        return dict(
            self._sql.rows(query.where(Conversation.scope == self._scope, among(Conversation.identity, identities)))
        )

    def known_messages(self, identities: Iterable[int]) -> dict[int, KnownMessage]:
        query = Message.select(opened(Message.identity), Message.id, Message.length).where(Message.scope == self._scope)
        rows = self._sql.rows(query.where(self._sql.among_secret(Message.identity, identities)))
        return {identity: KnownMessage(message_id, length) for identity, message_id, length in rows}

    def add(self, change: Recorder, conversations: Sequence[NewConversation]) -> range:
        return change.insert(Conversation, [{"scope": self._scope, **new._asdict()} for new in conversations])

    def append(self, change: Recorder, messages: Sequence[tuple[int, NewMessage]]) -> None:
        """Adds each message at the end of its conversation."""
        last = Message.select(fn.MAX(Message.position)).where(Message.conversation == Conversation.id)
        chosen = among(Conversation.id, {conversation for conversation, _ in messages})
        positions: dict[int, int] = dict(
            self._sql.rows(Conversation.select(Conversation.id, fn.COALESCE(last, 0)).where(chosen))
        )
        rows = []
        for conversation, message in messages:
            positions[conversation] += 1
            place = {"scope": self._scope, "conversation": conversation, "position": positions[conversation]}
            rows.append(place | message._asdict())
        change.insert(Message, rows)

    def complete(self, change: Recorder, message_id: int, text: str) -> None:
        change.update(Message, [message_id], **wording(text))

    def update(self, change: Recorder, ids: Iterable[int], **values: object) -> int:
        return change.update(Conversation, ids, **values)

    def in_channels(self, channels: Iterable[int]) -> list[int]:
        return self._sql.column(Conversation.select(Conversation.id).where(among(Conversation.channel, channels)))

    def undistilled(self, limit: int, quiet_for: int = 0) -> list[int]:
        """With `quiet_for`, only those of conversations in which nothing was said for so many milliseconds."""
        # As a join, SQLite would first read every message to build a Bloom filter.
        query = """
            SELECT message FROM undistilled WHERE EXISTS (
                SELECT 1 FROM message JOIN conversation_count USING (conversation)
                WHERE id = undistilled.message AND scope = ? AND NOT coalesce(abs(last - ?) < ?, 0))
            ORDER BY message LIMIT ?
        """
        return self._sql.column(query, self._scope, clock.now(), quiet_for, limit)

    def take_undistilled(self, ids: Iterable[int]) -> set[int]:
        """Marks messages as distilled, and returns those that no other process had taken."""
        due = self._sql.column(Undistilled.select().where(among(Undistilled.message, ids)))
        self._sql.run(Undistilled.delete().where(among(Undistilled.message, due)))
        return set(due)


def wording(text: str) -> dict[str, Any]:
    return {"text": text, "terms": extra_terms(text), "length": len(text), "traits": traits_of(text)}


def _message(row: Row) -> model.Message:
    message_id, conversation, title, position, name, role, speaker, text, time, channel, home, private, guest = row
    return model.Message(
        *(message_ref(message_id), conversation or LOCKED, title, position, name, role, speaker, text or LOCKED),
        *(clock.optional_datetime(time), channel, conversation_ref(home), bool(private), guest),
    )


def _conversation(row: Row) -> model.Conversation:
    conversation_id, name, title, origin, channel, private, messages, first, last = row
    times = clock.optional_datetime(first), clock.optional_datetime(last)
    return model.Conversation(
        conversation_ref(conversation_id), name or LOCKED, title, origin, channel, bool(private), messages, *times
    )
