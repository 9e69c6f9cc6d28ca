"""Limits and redaction. Any text that reaches the disk has been through one of these functions."""

import re
import unicodedata
from functools import lru_cache

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.text import one_line, shorten, spell_channel, storable
from mnemo.redaction import redact

AUTO = "auto"


def note(text: str) -> str:
    return _prose(text, "a note", limits.NOTE_CHARS)


def message(text: str) -> str:
    return _prose(text, "a message", limits.MESSAGE_CHARS)


@lru_cache(256)  # an import names the same few speakers on every row
def label(text: str | None, what: str) -> str | None:
    """A key, topic, speaker or the like: one short line, or None if it is blank."""
    if text is None or not text.strip():
        return None
    return one_line(_prose(text, what, limits.LABEL_CHARS))


def actor_name(text: str, whose: str) -> str:
    """Of an agent, a user or a guest. Letter case does not tell two apart."""
    if (name := label(text, f"{whose}'s name")) is None:
        raise MnemoError(f"{whose}'s name cannot be blank")
    if name != one_line(storable(text)):
        raise MnemoError(f"{whose}'s name looks like a secret")  # redacted, it could be another's
    return unicodedata.normalize("NFC", name).lower()


def topic(text: str | None) -> str | None:
    return label(text and text.lower(), "a topic")


def title(text: str) -> str:
    """Cut rather than refused, since no person chose its length. Redacted first, as a cut can hide a secret's shape."""
    return shorten(redact(storable(text[: limits.NOTE_CHARS])), limits.LABEL_CHARS)


@lru_cache(256)  # and the same few channels
def channel_name(text: str) -> str:
    name = spell_channel(text)
    if len(name) > limits.CHANNEL_NAME_CHARS:
        raise MnemoError(f"a channel name can have at most {limits.CHANNEL_NAME_CHARS} characters")
    if name == AUTO:
        raise MnemoError(f'"{AUTO}" cannot name a channel: it means that mnemo picks one')
    if redact(text) != text:
        raise MnemoError("that channel name looks like a secret")
    plain = "".join(letter for letter in name if not unicodedata.category(letter).startswith("M"))
    if not re.fullmatch(r"\w[\w.+#&/:-]*", plain):
        raise MnemoError(f'"{name}" cannot name a channel: start with a letter or digit; _ - . + # & / : may follow')
    return name


def _prose(text: str, what: str, limit: int) -> str:
    if len(text) > limit:
        raise MnemoError(f"{what} can have at most {limit:,} characters, and this one has {len(text):,}")
    cleaned = redact(storable(text).strip())
    if not cleaned:
        raise MnemoError(f"{what} needs some text")
    return cleaned
