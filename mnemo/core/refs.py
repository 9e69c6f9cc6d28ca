"""Ids and refs as people and programs write them."""

from collections.abc import Iterable

from mnemo.core.errors import NotFoundError
from mnemo.core.model import Message, Note
from mnemo.core.text import shorten

Id = int | str  # an id, or its digits
Ids = Id | Iterable[Id]


def message_ref(message_id: Id) -> str:
    return f"message:{message_id}"


def conversation_ref(conversation_id: Id) -> str:
    return f"conversation:{conversation_id}"


def ref_of(item: Note | Message) -> str:
    return f"note:{item.id}" if isinstance(item, Note) else item.ref


def kind_of(value: Id) -> str:
    """What an id or a ref names: a note, a message or a conversation."""
    kind = str(value).strip().lower().partition(":")[0]
    return kind if kind in ("message", "conversation") else "note"


def message_id(ref: Id) -> int:
    return _id_in(ref, "message")


def conversation_id(ref: Id) -> int:
    return _id_in(ref, "conversation")


def _id_in(ref: Id, kind: str) -> int:
    if kind_of(ref) != kind:
        raise NotFoundError(f"{shorten(str(ref), 40)} is not a {kind} ref; those look like {kind}:12")
    return parse_id(str(ref).partition(":")[2], kind)


def parse_id(value: Id, noun: str) -> int:
    digits = str(value).strip().removeprefix(f"{noun}:")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
        raise unknown(noun, digits)
    return int(digits)


def listed(values: Ids) -> list[Id]:
    """One id stands for a list of one: "12" is never read as 1 and 2."""
    return [values] if isinstance(values, int | str) else list(values)


def parse_ids(values: Ids, noun: str) -> list[int]:
    """Each id once, in the order given."""
    return list(dict.fromkeys(parse_id(value, noun) for value in listed(values)))


def unknown(noun: str, value: Id) -> NotFoundError:
    return NotFoundError(f"no {noun} has the id {shorten(str(value), 40)}")
