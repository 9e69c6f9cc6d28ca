"""The plain formats as a table: CSV or TSV with a `text` column."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.incoming import BadRecord, Incoming, IncomingConversation
from mnemo.importers.formats.plain import FIELDS, field_name, to_incoming
from mnemo.importers.formats.source import SAMPLE_RECORDS, Source, UnreadableError, check_line

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # for a table of one column, where a comma is part of the text
_HEADER_WITHIN_LINES = 30
_JSON = re.compile(r'\s*(?:\{|\[\s*(?:[\[{"]|$))')


@dataclass(frozen=True)
class _Header:
    line: int
    names: list[str]
    separator: str
    padded: bool  # a space follows each separator


def evidence(source: Source) -> int:
    return SAMPLE_RECORDS if _find_header(source) else 0  # a header speaks for every row


def read(source: Source) -> Iterator[Incoming]:
    header = _find_header(source)
    assert header is not None
    for name in sorted(FIELDS):
        if header.names.count(name) > 1:
            raise MnemoError(f'two columns are named "{name}"; rename or remove one')
    # The default is smaller than a long message. The setting is the whole process's, so it is never lowered.
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARS + 1))
    conversations: dict[str, IncomingConversation] = {}
    for line, written, cells in _rows(islice(source.lines(), header.line, None), header.separator):
        try:
            check_line(written)
            if cells is None:
                raise UnreadableError('a quote is unclosed or misplaced; put the cell in quotes and write " as ""')
            if not _is_filler(cells, header):
                _check_fit(cells, written, header)
                yield to_incoming(line, dict(zip(header.names, cells, strict=False)), conversations)
        except UnreadableError as error:
            yield BadRecord(line, str(error))


def _find_header(source: Source) -> _Header | None:
    """The first row that names a `text` column. Above it there may be a title, or Excel's sep= line."""
    named_as_table = source.path.suffix.lower() in (".csv", ".tsv")
    above: list[str] = []
    for number, line in enumerate(source.start.split("\n")[:_HEADER_WITHIN_LINES], start=1):
        if _JSON.match(line):
            return None
        for separator in _SEPARATORS:
            names = [field_name(cell) for cell in _split(line, separator)]
            if "text" not in names:
                continue
            # "text" could also be a value in some other table, or a word in prose.
            widest_above = max((sum(map(bool, _split(title, separator))) for title in above), default=0)
            under_title = named_as_table and (len(names) == 1 or sum(map(bool, names)) > widest_above)
            if not above or under_title or len(FIELDS.intersection(names)) > 1:
                return _Header(number, names, separator if len(names) > 1 else _NO_SEPARATOR, f"{separator} " in line)
        if line.strip(_SEPARATORS + " "):
            above.append(line)
    return None


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _rows(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[int, str, list[str] | None]]:
    """Each row's first line number, its text as written, and its cells (None if its quotes are broken)."""
    taken: list[tuple[int, str]] = []  # the lines of the row in hand
    again: deque[tuple[int, str]] = deque()  # lines that an unclosed quote swallowed

    def feed() -> Iterator[str]:
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            yield numbered[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield taken[0][0], "".join([text for _, text in taken]), [cell.strip() for cell in cells]
                taken.clear()
            return
        except csv.Error:
            number, written = taken[0]
            starts_with_quotation = separator == _NO_SEPARATOR and written.count('"') % 2 == 0
            yield number, written, [written.strip()] if starts_with_quotation else None
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _is_filler(cells: list[str], header: _Header) -> bool:
    """A blank row, the end of a Markdown code block, or the header again where two files were joined."""
    if "".join(cells).strip(_SEPARATORS) in ("", "```"):
        return True
    if len(cells) == 1 or field_name(cells[-1]) != header.names[-1]:
        return False
    return [field_name(cell.lstrip("\ufeff")) for cell in cells] == header.names


def _check_fit(cells: list[str], written: str, header: _Header) -> None:
    """Refuse a row in which a separator without quotes seems to have cut the text in two."""
    width = len(header.names)
    too_wide = len(cells) > width or (len(cells) == width and cells[-1] and not header.names[-1])
    if too_wide or _reads_as_sentence(cells, written, header):
        raise UnreadableError(f"the cells do not fit the columns; put quotes around text with {header.separator!r}")


def _reads_as_sentence(cells: list[str], written: str, header: _Header) -> bool:
    """`Tea, not coffee` is hardly a text and a key, although a row may leave out its last cells or pad them."""
    after = header.names.index("text") + 1
    if header.padded or after >= len(cells) or f"{cells[after - 1]}{header.separator} " not in written:
        return False
    return len(cells) < len(header.names) or (header.names[after] in ("key", "channel") and " " in cells[after])
