"""Ids and refs as people and programs write them."""

from collections.abc import Iterable

from mnemo.core.errors import NotFoundError
from mnemo.core.text import shorten

Id = int | str  # an id, or its digits
_MESSAGE = "message:"


def message_ref(message_id: Id) -> str:
    return f"{_MESSAGE}{message_id}"


def is_message_ref(value: Id) -> bool:
    return str(value).startswith(_MESSAGE)


def message_id(ref: str) -> int:
    if not is_message_ref(ref):
        raise NotFoundError(f"{shorten(ref, 40)} is not a message ref; those look like {message_ref(12)}")
    return parse_id(ref.removeprefix(_MESSAGE), "message")


def parse_id(value: Id, noun: str) -> int:
    digits = str(value).strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
        raise unknown(noun, digits)
    return int(digits)


def parse_ids(values: Iterable[Id], noun: str) -> list[int]:
    """Each id once, in the order given."""
    return list(dict.fromkeys(parse_id(value, noun) for value in ([values] if isinstance(values, str) else values)))


def unknown(noun: str, value: Id) -> NotFoundError:
    return NotFoundError(f"no {noun} has the id {shorten(str(value), 40)}")
