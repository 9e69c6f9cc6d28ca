"""The two ways of finding statements in a conversation's new messages: by rule, or by a language model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mnemo.core.model import Channel, Message
from mnemo.core.refs import conversation_id
from mnemo.db.database import Database
from mnemo.distill.meetings import meeting_statements
from mnemo.distill.statements import MAX_STATEMENTS, Statement, find_statements

Found = list[tuple[Message, Statement]]
Reader = Callable[[Sequence[Message]], Found]


def by_rule(messages: Sequence[Message]) -> Found:
    return [(message, statement) for message in messages for statement in find_statements(message.text)]


def by_model(
    db: Database,
    settings: Mapping[str, Any],
    may_send: Callable[[Message], bool],
    on_tokens: Callable[[int, int], None],
) -> Reader:
    from mnemo import llm

    endpoint = llm.Endpoint.from_settings("distill_model", settings)

    def read(messages: Sequence[Message]) -> Found:
        """The assistant's turns go along, so that "yes, the second one" can be understood."""
        asked = {message.ref: message for message in messages}
        home = conversation_id(messages[0].conversation_ref)
        stretch = db.conversations.between(home, messages[0].position - 1, messages[-1].position)
        sent = [each for each in stretch if each.ref in asked or (each.role == "assistant" and may_send(each))]
        answer = llm.extract_facts(endpoint, sent, MAX_STATEMENTS + len(messages) // 2)
        on_tokens(answer.input_tokens, answer.output_tokens)
        return [
            (asked[fact.ref], Statement(fact.text, fact.topic, None, fact.importance, fact.confidence))
            for fact in answer.value
        ]

    return read


def captured(channel: Channel, messages: Sequence[Message], read: Reader) -> Found:
    if not channel.capture:
        return read(messages)
    found = [(each, statement) for each in messages for statement in meeting_statements(each.text, channel.capture)]
    found += [(each, statement) for each, statement in read(messages) if statement.topic in channel.capture]
    distinct = {(each.ref, statement.text.lower()): (each, statement) for each, statement in found}
    return list(distinct.values())
