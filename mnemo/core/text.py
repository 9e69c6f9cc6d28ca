"""Small facts about text: when two texts are the same, and how to show one safely."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

# Control characters could drive the terminal, and direction overrides could disguise what a text says.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def digest(*parts: object) -> int:
    """A hash that fits an SQLite integer."""
    data = "\x1f".join(map(str, parts)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


def fingerprint(text: str) -> int:
    """Equal for texts that differ only in letter case, spacing or the final stop; any other difference counts."""
    return digest(one_line(unicodedata.normalize("NFC", text).casefold()).rstrip(".!。 ") or text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, length: int) -> str:
    line = one_line(text[: length * 4])
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def storable(text: str) -> str:
    """SQLite refuses lone surrogates, and its text functions stop at a NUL."""
    if not text.isascii():
        text = text.encode(errors="replace").decode().removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\x00", "")


def spell_channel(name: str) -> str:
    """Channel names are lower case, with underscores for spaces."""
    return "_".join(unicodedata.normalize("NFC", storable(name)).lower().split())


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text).expandtabs(4)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message about a misspelt word."""
    from difflib import get_close_matches

    known = list(known)
    close = get_close_matches(word, known, n=1) or [each for each in known if word and each.startswith(word.lower())]
    return f"; did you mean {close[0]}?" if close else ""
