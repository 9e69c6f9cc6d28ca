"""Conversation and message rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from peewee import fn

from mnemo.core import clock, model
from mnemo.core.refs import message_ref
from mnemo.core.words import extra_terms
from mnemo.db.connection import Row, ScopedTables, among
from mnemo.db.journal import Recorder
from mnemo.db.tables import Channel, Conversation, Message, Undistilled


@dataclass(frozen=True, slots=True)
class NewConversation:
    identity: int
    origin: str
    name: str
    channel: int


@dataclass(frozen=True, slots=True)
class NewMessage:
    identity: int
    name: str | None
    role: str
    speaker: str | None
    time: int | None
    text: str


@dataclass(frozen=True, slots=True)
class KnownMessage:
    id: int
    length: int


_OPENING = Message.alias()
# An agent's conversation is named by a UUID, so its opening words stand in for a title.
_TITLE = fn.COALESCE(
    Conversation.title,
    _OPENING.select(fn.substr(_OPENING.text, 1, 80)).where(
        _OPENING.conversation == Conversation.id, _OPENING.position == 1, Conversation.origin != "plain"
    ),
)
_MESSAGES = (
    Message.select(
        *(Message.id, Conversation.name, _TITLE, Message.position, Message.name),
        *(Message.role, Message.speaker, Message.text, Message.time, Channel.name),
    )
    .join(Conversation, on=Conversation.id == Message.conversation)
    .join(Channel, on=Channel.id == Conversation.channel)
)


class ConversationTable(ScopedTables):
    def messages(self, ids: Sequence[int]) -> list[model.Message]:
        """The messages that exist, in the order asked for."""
        found = {row[0]: row for row in self._rows(among(Message.id, ids))}
        return [_message(found[message_id]) for message_id in ids if message_id in found]

    def existing(self, ids: Iterable[int]) -> list[int]:
        query = Message.select(Message.id).where(Message.scope == self._scope, among(Message.id, ids))
        return self._sql.column(query.order_by(Message.id))

    def beside(self, ids: Iterable[int], text: str) -> list[int]:
        """The messages that hold `text`, in the conversations of the given messages."""
        conversations = Message.select(Message.conversation).where(among(Message.id, ids))
        holds = fn.instr(fn.lower(Message.text), fn.lower(text)) > 0
        return self._sql.column(Message.select(Message.id).where(Message.conversation.in_(conversations), holds))

    def around(self, message_id: int, radius: int) -> list[model.Message]:
        place = Message.select(Message.conversation, Message.position).where(Message.id == message_id)
        for conversation, position in self._sql.rows(place):
            near = Message.position.between(position - radius, position + radius)
            rows = self._rows(Message.conversation == conversation, near)
            return sorted(map(_message, rows), key=lambda message: message.position)
        return []

    def count(self, channels: Iterable[int] | None = None) -> int:
        query = Conversation.select(fn.COUNT(Conversation.id)).where(Conversation.scope == self._scope)
        return int(self._sql.value(query if channels is None else query.where(among(Conversation.channel, channels))))

    def count_messages(self) -> int:
        return int(self._sql.value(Message.select(fn.COUNT(Message.id)).where(Message.scope == self._scope)))

    def known_conversations(self, identities: Iterable[int]) -> dict[int, int]:
        query = Conversation.select(Conversation.identity, Conversation.id)
        return dict(
            self._sql.rows(query.where(Conversation.scope == self._scope, among(Conversation.identity, identities)))
        )

    def known_messages(self, identities: Iterable[int]) -> dict[int, KnownMessage]:
        query = Message.select(Message.identity, Message.id, fn.length(Message.text))
        rows = self._sql.rows(query.where(Message.scope == self._scope, among(Message.identity, identities)))
        return {identity: KnownMessage(message_id, length) for identity, message_id, length in rows}

    def add(self, change: Recorder, conversations: Sequence[NewConversation]) -> range:
        rows = [
            {
                "scope": self._scope,
                "identity": new.identity,
                "origin": new.origin,
                "name": new.name,
                "channel": new.channel,
            }
            for new in conversations
        ]
        return change.insert(Conversation, rows)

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
            rows.append(
                {
                    "scope": self._scope,
                    "conversation": conversation,
                    "position": positions[conversation],
                    "identity": message.identity,
                    "name": message.name,
                    "role": message.role,
                    "speaker": message.speaker,
                    "time": message.time,
                    "text": message.text,
                    "terms": extra_terms(message.text),
                }
            )
        change.insert(Message, rows)

    def complete(self, change: Recorder, message_id: int, text: str) -> None:
        change.update(Message, [message_id], text=text, terms=extra_terms(text))

    def update(self, change: Recorder, ids: Iterable[int], **values: object) -> int:
        return change.update(Conversation, ids, **values)

    def in_channels(self, channels: Iterable[int]) -> list[int]:
        return self._sql.column(Conversation.select(Conversation.id).where(among(Conversation.channel, channels)))

    def undistilled(self, limit: int) -> list[int]:
        mine = Message.select(Message.id).where(Message.id == Undistilled.message, Message.scope == self._scope)
        return self._sql.column(Undistilled.select().where(fn.EXISTS(mine)).order_by(Undistilled.message).limit(limit))

    def take_undistilled(self, ids: Iterable[int]) -> set[int]:
        """Marks messages as distilled, and returns those that no other process had taken."""
        due = self._sql.column(Undistilled.select().where(among(Undistilled.message, ids)))
        self._sql.run(Undistilled.delete().where(among(Undistilled.message, due)))
        return set(due)

    def _rows(self, *conditions: Any) -> list[Row]:
        return self._sql.rows(_MESSAGES.where(Message.scope == self._scope, *conditions))


def _message(row: Row) -> model.Message:
    message_id, conversation, title, position, name, role, speaker, text, time, channel = row
    moment = None if time is None else clock.to_datetime(time)
    return model.Message(
        message_ref(message_id), conversation, title, position, name, role, speaker, text, moment, channel
    )
