"""Reads a JSON document of any size an item at a time, with ijson."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate

import ijson  # type: ignore[import-untyped]

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.importers.formats.source import NOT_UTF8, Source

DEPTH = 200

_CHUNK_CHARS = 64_000
_OUTLINE_DEPTH = 3

_FIRST_HALF = rb"\\u[dD][89abAB]\w\w"  # of a surrogate pair, such as an emoji
_OPEN_ESCAPE = re.compile(rb"(?:%b)?(?:\\[^\\]{0,4})?\Z" % _FIRST_HALF)
_LONE_HALF = re.compile(rb"\\u[dD](?:[89abAB]\w\w(?!\\u[dD][c-fC-F])|(?<!%b\\u[dD])[c-fC-F]\w\w)" % _FIRST_HALF)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))


@lru_cache(1)  # every format asks about the same file
def outline(start: str) -> frozenset[str]:
    """The paths of the outer keys in a document's start. `[{"a": 1}]` has the path "item.a"."""
    paths = set()
    depth = 0
    with suppress(ijson.JSONError, UnicodeError):  # the start ends anywhere, and may not be JSON at all
        for prefix, event, value in ijson.parse(_Feed().prepare(start), use_float=True, buf_size=1024):
            depth += event.startswith("start_") - event.startswith("end_")
            if event == "map_key" and depth <= _OUTLINE_DEPTH:
                paths.add(f"{prefix}.{value}" if prefix else value)
            elif depth > DEPTH:
                break
    return frozenset(paths)


def place_of(source: Source, places: tuple[str, ...], *keys: str) -> str | None:
    """The first of the places (paths, with "" for the top) where an object has one of the keys."""
    paths = outline(source.start)
    return next((place for place in places for key in keys if f"{place}.{key}".lstrip(".") in paths), None)


def items(source: Source, place: str) -> Iterator[object]:
    """The values at a path. Where the document is damaged, those before the damage come before the error."""
    found = ijson.sendable_list()
    parser = ijson.items_coro(found, place, use_float=True, multiple_values=True)
    feed = _Feed()
    try:
        # The parser scans an unfinished string again with each chunk, so a long one needs longer chunks.
        for chunk in source.chunks(lambda: max(_CHUNK_CHARS, feed.held // 4)):
            if data := feed.prepare(chunk):
                feed.check_limits(data)
                parser.send(data)
            if found:
                yield from found
                found.clear()
                feed.held = 0
        if feed.rest:
            parser.send(feed.rest)
        parser.close()
        yield from found
    except (ijson.JSONError, UnicodeError) as error:
        yield from found
        # The parser's own message quotes the file, which may hold secrets.
        raise MnemoError(_cause(str(error).partition("\n")[0])) from None
    finally:
        with suppress(ijson.JSONError):  # it objects to being left in the middle
            parser.close()


def _cause(complaint: str) -> str:
    if "premature EOF" in complaint:
        return "the JSON is cut short; download or copy the file again"
    if "UTF8" in complaint or "utf-8" in complaint:
        return NOT_UTF8
    return "the JSON is not valid, so the file was read only up to the fault"


class _Feed:
    """Guards the parser, which misreads half an emoji and needs memory by the square of the depth."""

    def __init__(self) -> None:
        self.rest = b""  # an escape that the next chunk may finish
        self.held = 0  # bytes since the last item
        self._depth = 0
        self._in_string = False

    def prepare(self, chunk: str) -> bytes:
        # With a literal backslash spelt as a number, each backslash that is left starts an escape.
        data = (self.rest + chunk.encode(errors="surrogateescape")).replace(b"\\\\", rb"\u005c")
        open_escape = _OPEN_ESCAPE.search(data, max(0, len(data) - len(r"\ud83d\ude0")))
        assert open_escape  # at the very end it matches nothing
        self.rest = open_escape[0]
        return _LONE_HALF.sub(rb"\\ufffd", data[: open_escape.start()])

    def check_limits(self, data: bytes) -> None:
        self.held += len(data)
        if self.held > limits.LINE_CHARS:
            raise MnemoError(f"one item of the JSON is longer than {limits.LINE_CHARS:,} bytes")
        # Cut down to quotes and brackets, every other stretch between quotes lies outside the strings.
        stretches = data.replace(rb"\"", b"").translate(None, _NOT_STRUCTURE).replace(b'""', b"").split(b'"')
        brackets = b"".join(stretches[self._in_string :: 2])
        depths = list(accumulate(map(_STEPS.__getitem__, brackets), initial=self._depth))
        if max(depths) > DEPTH:
            raise MnemoError(f"the JSON is nested more than {DEPTH} deep")
        self._depth = depths[-1]
        self._in_string ^= len(stretches) % 2 == 0
