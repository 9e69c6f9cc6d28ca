"""Reads a JSON document of any size an item at a time.

Only the lists and objects around the items are walked here. The standard decoder reads each item whole, which is much
faster than a streaming parser, and needs no guard against deep nesting or halves of emoji.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.importers.formats.source import DECODER, NOT_UTF8, Source, is_utf8

_CHUNK_CHARS = 100_000
_OUTLINE_DEPTH = 3
_LONGEST_TOKEN = len(r"\ud83d\ude00")  # but for strings and numbers
_SPACE = re.compile(r"[ \t\r\n]*")
_CLOSER = re.compile(r"[]}]")
_CLOSERS = {"[": "]", "{": "}"}

_CUT_SHORT = "the JSON is cut short; download or copy the file again"
_NOT_VALID = "the JSON is not valid, so the file was read only up to the fault"


@lru_cache(1)  # every format asks about the same file
def outline(start: str) -> frozenset[str]:
    """The paths of the outer values in a document's start. `[{"a": 1}]` has the path "item.a"."""
    paths = set()

    def enters(path: str) -> bool:
        paths.add(path)
        return path.count(".") + 1 < _OUTLINE_DEPTH

    with suppress(MnemoError):  # the start ends anywhere, and may not be JSON at all
        for _ in _Document(start, lambda _: "").walk("", enters):
            pass
    return frozenset(paths)


def place_of(source: Source, places: tuple[str, ...], *keys: str) -> str | None:
    """The first of the places (paths, with "" for the top) where an object has one of the keys."""
    paths = outline(source.start)
    return next((place for place in places for key in keys if f"{place}.{key}".lstrip(".") in paths), None)


def items(source: Source, place: str) -> Iterator[object]:
    """The values at a path. Where the document is damaged, those before the damage come before the error."""
    source.rewind()
    document = _Document("", source.read)
    while document.peek():  # documents may have been joined with `cat`
        walk = document.walk("", lambda path: place.startswith(f"{path}.") if path else bool(place))
        yield from (value for path, value in walk if path == place)


class _Document:
    def __init__(self, start: str, read: Callable[[int], str]) -> None:
        self._text, self._at, self._read = start, 0, read

    def walk(self, path: str, enters: Callable[[str], bool]) -> Iterator[tuple[str, object]]:
        """The next value with its path; or, if it is a list or an object to be entered, the values in it."""
        if not (enters(path) and self.peek() in _CLOSERS):
            yield path, self._value()
            return
        closer = _CLOSERS[self._take("[{")]
        if self.peek() == closer:
            self._take(closer)
            return
        while True:
            name = "item" if closer == "]" else self._key()
            yield from self.walk(f"{path}.{name}" if path else name, enters)
            if self._take(f",{closer}") == closer:
                return

    def peek(self) -> str:
        """The next character that is not a space. Empty at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _take(self, expected: str) -> str:
        if not (found := self.peek()) or found not in expected:
            raise MnemoError(_NOT_VALID if found else _CUT_SHORT)
        self._at += 1
        return found

    def _key(self) -> str:
        if not isinstance(key := self._value(), str):
            raise MnemoError(_NOT_VALID)
        self._take(":")
        return key or '""'  # an empty path is the top's

    def _value(self) -> object:
        self.peek()
        while True:
            edge = len(self._text) - _LONGEST_TOKEN  # what ends or fails past here may only need more text
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated string")
                if not is_open and (error.pos < edge or _CLOSER.search(self._text, error.pos)):
                    raise MnemoError(_NOT_VALID) from None
                if not self._read_on():
                    raise MnemoError(_CUT_SHORT) from None
            except ValueError:  # a number of thousands of digits
                raise MnemoError(_NOT_VALID) from None
            except RecursionError:
                raise MnemoError("the JSON is nested too deeply") from None
            else:
                if end < edge or not isinstance(value, int | float) or not self._read_on():
                    break
        if not self._text.isascii() and not is_utf8(self._text[self._at : end]):
            raise MnemoError(NOT_UTF8)
        self._at = end
        return value

    def _read_on(self) -> bool:
        """An unfinished value is decoded again from its start, so a long one gets longer chunks."""
        held = len(self._text) - self._at
        if held > limits.LINE_CHARS:
            raise MnemoError(f"one item of the JSON is longer than {limits.LINE_CHARS:,} characters")
        if chunk := self._read(min(max(_CHUNK_CHARS, held), limits.LINE_CHARS + 1 - held)):
            self._text, self._at = self._text[self._at :] + chunk, 0
        return bool(chunk)
