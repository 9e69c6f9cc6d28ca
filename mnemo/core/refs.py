"""Ids and refs as people and programs write them."""

from collections.abc import Iterable

from mnemo.core.errors import NotFoundError
from mnemo.core.text import shorten

Id = int | str  # an id, or its digits
Ids = Id | Iterable[Id]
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


def listed(values: Ids) -> list[Id]:
    """One id stands for a list of one: "12" is never read as 1 and 2."""
    return [values] if isinstance(values, int | str) else list(values)


def parse_ids(values: Ids, noun: str) -> list[int]:
    """Each id once, in the order given."""
    return list(dict.fromkeys(parse_id(value, noun) for value in listed(values)))


def unknown(noun: str, value: Id) -> NotFoundError:
    return NotFoundError(f"no {noun} has the id {shorten(str(value), 40)}")
