"""An open file as the readers see it: its start, its lines and its JSON records."""

import io
import json
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any

from mnemo.core import limits
from mnemo.core.incoming import BadRecord

Record = dict[str, Any]
OnRead = Callable[[int], None]  # told how many bytes of a file have been read

NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"

# How much of a file is looked at to tell its format.
SAMPLE_RECORDS = 50
_SAMPLE_LINES = 1000
_START_CHARS = 64_000

_PROGRESS_CHARS = 250_000


class UnreadableError(Exception):
    """One record cannot be read. The message becomes a BadRecord's reason, so it must not quote the record."""


class Source:
    """Each call of `lines` or `records` starts again from the top of the file, or from `offset`."""

    def __init__(self, path: Path, file: IO[bytes], on_read: OnRead) -> None:
        self.path = path  # for a file in a zip, the zip's path and then its own
        file.seek(0)
        # surrogateescape marks bad bytes instead of raising, so that they cost only their own line.
        self._file = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")
        self.start = self._file.read(_START_CHARS)
        self._on_read = on_read
        self.offset = 0  # the byte at which `lines` and `records` begin, and count from 1

    def close(self) -> None:
        self._file.close()

    def is_blank(self) -> bool:
        return len(self.start) < _START_CHARS and not self.start.strip()

    @cached_property
    def sample(self) -> list[Record]:
        """The first JSON records. There is room for one line that is too long, but not for all of a huge file."""
        records: list[Record] = []
        if self.start.startswith("[") and len(self.start) == _START_CHARS and "\n" not in self.start:
            return records  # one long JSON array
        for _, line in islice(self._lines(0, stop_at=2 * limits.LINE_CHARS), _SAMPLE_LINES):
            try:
                records.append(_parse(line))
            except UnreadableError:
                continue
            if len(records) == SAMPLE_RECORDS:
                break
        return records

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines. Pass each through `check_line` before trusting it: one that is too long comes cut."""
        unreported = 0
        for numbered in self._lines(self.offset):
            yield numbered
            unreported += len(numbered[1])
            if unreported >= _PROGRESS_CHARS:
                unreported = 0
                self._on_read(self._file.buffer.tell())

    def records(self) -> Iterator[tuple[int, Record | BadRecord]]:
        """The numbered objects of a JSON Lines file."""
        for number, line in self.lines():
            if line.isspace():
                continue
            try:
                yield number, _parse(line)
            except UnreadableError as error:
                yield number, BadRecord(number, str(error))

    def rewind(self) -> None:
        self._file.seek(0)

    def read(self, most: int) -> str:
        """The next characters."""
        text = self._file.read(most)
        self._on_read(self._file.buffer.tell())
        return text

    def _lines(self, offset: int, stop_at: int | None = None) -> Iterator[tuple[int, str]]:
        self._file.seek(offset)
        readline, most = self._file.readline, limits.LINE_CHARS + 1
        number = chars = 0
        while line := readline(most):
            number += 1
            yield number, line
            chars += len(line)
            while line and line[-1] != "\n" and len(line) >= most and (stop_at is None or chars < stop_at):
                line = readline(most)  # discard the rest of a line that is too long
                chars += len(line)
            if stop_at is not None and chars >= stop_at:
                return


def is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def check_line(line: str) -> None:
    if len(line) > limits.LINE_CHARS and line[-1] != "\n":
        raise UnreadableError(f"the line is longer than {limits.LINE_CHARS:,} characters")
    if not line.isascii() and not is_utf8(line):
        raise UnreadableError(NOT_UTF8 if line[-1] == "\n" else f"the last line is cut short, or is {NOT_UTF8}")


def encodable(text: str) -> str:
    """Replace half of a surrogate pair, which JSON can spell and UTF-8 cannot, with U+FFFD."""
    if text.isascii() or is_utf8(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


DECODER = json.JSONDecoder(strict=False)  # people type real tabs inside strings


def _parse(line: str) -> Record:
    check_line(line)
    try:
        record = DECODER.decode(line.lstrip("\ufeff"))  # files joined with `cat` have a BOM in the middle
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not valid JSON at column {min(error.pos + 1, len(line))}") from None
    except (RecursionError, ValueError):
        raise UnreadableError("the JSON is nested too deeply or holds a number that is too long") from None
    if not isinstance(record, dict):
        raise UnreadableError("not a JSON object")
    return record
