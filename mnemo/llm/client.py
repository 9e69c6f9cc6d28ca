"""Asks one question and checks the shape of the answer."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mnemo.llm.dialects import DIALECTS, Json, Question
from mnemo.llm.endpoint import Endpoint
from mnemo.llm.transport import post

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Answer(Generic[T]):
    value: T
    input_tokens: int
    output_tokens: int


def ask(endpoint: Endpoint, instructions: str, data: object, schema: Json, read: Callable[[Any], T]) -> Answer[T]:
    """`read` turns the model's JSON into a value. If it trips over the JSON's shape, the reply is malformed."""
    dialect = DIALECTS[endpoint.api]
    # As a JSON string, a text cannot close its frame. With < escaped, a server cannot read a role marker in it.
    framed = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    body = dialect.body(endpoint.model, Question(instructions, framed, schema))
    received = post(endpoint, dialect.path, dialect.headers(endpoint.key()), body)
    try:
        reply = dialect.read(json.loads(received))
        if reply.declined:
            raise endpoint.failure("declined to answer")
        if reply.cut_off:
            raise endpoint.failure("was cut off before the end of its answer")
        return Answer(read(json.loads(reply.text)), reply.input_tokens, reply.output_tokens)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise endpoint.failure("sent a malformed reply; check url, api, and that it has structured output") from None


def record(**fields: Json) -> Json:
    """The schema of an object as both APIs want it: every field required, and no others."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def one_of(words: Iterable[str]) -> Json:
    """Read the answer in lower case: Anthropic's API may change the case of such a word."""
    return {"type": "string", "enum": list(words)}
