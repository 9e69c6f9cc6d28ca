"""What the readers of other programs' records share. Any value in a record may be of any type."""

import re
from collections.abc import Iterable
from datetime import datetime

from mnemo.importers.formats.source import Record, UnreadableError, encodable
from mnemo.importers.formats.times import time_if_readable

_TEXT_BLOCKS = ("text", "Text", "input_text", "output_text")


def string(record: Record, name: str) -> str | None:
    value = record.get(name)
    return encodable(value) if isinstance(value, str) and value.strip() else None


def child(record: Record, name: str) -> Record:
    value = record.get(name)
    return value if isinstance(value, dict) else {}


def children(record: Record, name: str) -> list[Record]:
    value = record.get(name)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def time_of(record: Record, name: str = "timestamp") -> datetime | None:
    return time_if_readable(record.get(name))


def text_parts(content: object) -> list[str]:
    """The text in a message's content, which is a string or a list of blocks (text, images, tool calls...)."""
    if isinstance(content, str):
        return [encodable(content)]
    parts = []
    for block in content if isinstance(content, list) else [None]:
        if not isinstance(block, dict):
            raise UnreadableError("the message's content is missing, or is neither text nor a list of blocks")
        if block.get("type") in _TEXT_BLOCKS:
            if not isinstance(text := block.get("text"), str):
                raise UnreadableError("a text block has no text")
            parts.append(encodable(text))
    return parts


def join(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, parts)))


def tagged_block(*tags: str) -> re.Pattern[str]:
    """Matches <tag>...</tag> for the given tag patterns, unless a backtick shows that someone is quoting it.

    A match never spans a second <tag>, so the words after a mere mention of the tag are safe.
    """
    return re.compile(rf"<(?<!`<)({'|'.join(tags)})(?:\s[^<>]*)?>[^<]*(?:<(?!/?\1[\s>])[^<]*)*</\1>")
