"""Markdown tables, and the spelling of values in their cells."""

import re
from dataclasses import dataclass, field

from mnemo.core.errors import MnemoError
from mnemo.documents.page import Page

PIPE = re.compile(r"(?<!\\)\|")
DASHES = re.compile(r":?-+:?")
# Yachiyo splits a row at every pipe, escaped or not, so a pipe is written as an entity.
SPELLINGS = {"|": "&#124;", "\n": "<br>", "<": "&lt;", "&": "&amp;"}
MEANINGS = {spelling: character for character, spelling in SPELLINGS.items()} | {"\\|": "|"}
SPECIAL = re.compile(r"[|\n]|<(?=[bB][rR] ?/?>|!--)|&(?=#124;|lt;|amp;)")
SPELT = re.compile(r"\\\||&#124;|&lt;|&amp;|<[bB][rR] ?/?>")


@dataclass
class Table:
    start: int  # the header's line
    limit: int  # where the next table or section starts
    header: list[str]
    rows: list[int] = field(default_factory=list)  # their lines


def find_tables(page: Page, section: range) -> list[Table]:
    """A row still belongs to its table after a blank line, a comment or a protecting tag."""
    tables: list[Table] = []
    after_table = -1  # the line that follows the latest separator or row
    for at in section[1:]:
        line = page.structure[at]
        if "|" not in line or at < after_table:
            continue
        if at != after_table and at + 1 in section and _is_separator(page.structure[at + 1]):
            if tables:
                tables[-1].limit = at
            tables.append(Table(at, section.stop, list(read_cells(line))))
            after_table = at + 2
        elif line[0] == "|" or (at == after_table and page.structure[tables[-1].start][0] != "|"):
            if not tables:
                raise MnemoError(f"line {at + 1}: a table needs a header, then a line such as |---|---|")
            tables[-1].rows.append(at)
            after_table = at + 1
    return tables


def read_cells(line: str) -> tuple[str, ...]:
    if "\\" in line or "&" in line or "<" in line:
        return tuple(SPELT.sub(lambda match: MEANINGS.get(match[0], "\n"), cell.strip()) for cell in _split(line)[1])
    return tuple(map(str.strip, line.strip().removeprefix("|").removesuffix("|").split("|")))


def new_table(header: list[str]) -> list[str]:
    return [new_row(header), "|" + "---|" * len(header)]


def new_row(values: list[str]) -> str:
    return "|" + "|".join(map(_cell, values)) + "|"


def set_cells(line: str, values: dict[int, str]) -> str:
    """The other cells stay as they are written, and an aligned cell keeps its width."""
    indent, cells, comment = _split(line)
    cells += ["  "] * (max(values) + 1 - len(cells))
    for at, value in values.items():
        old = cells[at]
        if _cell(value).strip() != old.strip():
            cells[at] = _cell(value).ljust(len(old) if old.endswith("  ") or old.startswith("  ") else 0)
    # A backslash at the end of a row with no closing pipe must not escape the one that it gains.
    return indent + "|" + "".join(cell + (" |" if cell.endswith("\\") else "|") for cell in cells) + comment


def _cell(value: str) -> str:
    return f" {SPECIAL.sub(lambda match: SPELLINGS[match[0]], value)} "


def _split(line: str) -> tuple[str, list[str], str]:
    """What precedes the first pipe, the cells as written, and what follows the last. The outer pipes are optional."""
    cells = PIPE.split(line) if "\\" in line else line.split("|")
    indent = "" if cells[0].strip() else cells.pop(0)
    last = cells[-1].strip()
    comment = cells.pop() if not last or (last.startswith("<!--") and last.endswith("-->")) else ""
    return indent, cells, comment


def _is_separator(line: str) -> bool:
    return "|" in line and "-" in line and all(DASHES.fullmatch(cell) for cell in read_cells(line))
