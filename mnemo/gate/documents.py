"""Limits and redaction for what is written into SOUL.md, USER.md and the other memory files."""

import re
from collections.abc import Mapping
from itertools import pairwise

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.text import storable
from mnemo.documents.lines import apply, differences, plain, split_lines
from mnemo.documents.modes import Schema
from mnemo.documents.soul import spell_trait
from mnemo.redaction import redact

TRAIT_CHARS = 2_000
CELL_EDGE = re.compile(r" ?\| ?")


def trait(text: str) -> str:
    return redact(spell_trait(passage(text, "a trait", TRAIT_CHARS)))


def passage(text: str, what: str, limit: int = limits.NOTE_CHARS) -> str:
    """Spaces and line breaks at its ends are kept."""
    if len(text) > limit:
        raise MnemoError(f"{what} can have at most {limit:,} characters, and this one has {len(text):,}")
    return redact(plain(storable(text)))


def row(schema: Schema, given: Mapping[str, str], key: str = "") -> dict[str, str]:
    """`key` is the row's present one, for when `given` has none."""
    values = {
        schema.column(passage(name, "a column's name", limits.LABEL_CHARS)): value for name, value in given.items()
    }
    key_column = schema.columns[0]
    if key_column in values:
        key = values[key_column] = passage(values[key_column], "a key", limits.LABEL_CHARS).strip()
    for name in values.keys() - {key_column}:
        values[name] = _under_key(key, passage(values[name], "a value").strip())
    return values


def markdown(text: str) -> str:
    """Redacted, with each table cell read as the value of the one before it."""
    text = redact(text)
    if "|" not in text or redact(labelled := CELL_EDGE.sub(": ", text)) == labelled:
        return text
    return "\n".join(_table_row(line) if "|" in line else line for line in text.split("\n"))


def new_lines(base: str, edited: str) -> str:
    """`edited`, with the lines that `base` lacks redacted."""
    changes = differences(split_lines(base), split_lines(storable(edited)))
    return apply(
        base,
        [each._replace(lines=markdown("\n".join(each.lines)).split("\n")) if each.lines else each for each in changes],
    )


def _table_row(line: str) -> str:
    pairs = pairwise(["", *line.split("|")])
    return "|".join(cell.replace(cell.strip(), _under_key(key.strip(), cell.strip()), 1) for key, cell in pairs)


def _under_key(key: str, value: str) -> str:
    """Often only the key shows that a value is a secret, as in "wifi password"."""
    labelled = redact(f"{key}: {value}")
    return labelled.removeprefix(f"{key}: ") if labelled.startswith(f"{key}: ") else value
