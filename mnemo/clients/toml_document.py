"""Editing TOML one statement at a time.

Given a whole file, tomlkit counts the comments above a table as part of the table before, and deletes them with it.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

import tomlkit

from mnemo.clients.document import Document, Keys, dotted
from mnemo.config.files import MAX_BYTES
from mnemo.core.errors import MnemoError

_STRING = r'''"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\]|\\.)*"''' + r"""|'''.*?'{3,5}|'[^']*'"""
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}=\n]", re.DOTALL)


class _Statement(NamedTuple):
    text: str
    table: Keys  # the table that it opens or lies in
    key: Keys  # within that table; empty for a heading, a comment or a blank line

    @property
    def is_heading(self) -> bool:
        return self.text.lstrip().startswith("[")

    def holds(self, keys: Keys) -> bool:
        """Whether it assigns that value, or an inline table around it."""
        return bool(self.key) and _starts_with(keys, self.table + self.key)

    def is_part_of(self, keys: Keys) -> bool:
        return bool(self.key or self.is_heading) and _starts_with(self.table + self.key, keys)


class TomlDocument(Document):
    max_bytes = MAX_BYTES

    def set(self, keys: Keys, value: Any) -> None:
        """A new value must be a table."""
        statements = list(self._statements())
        if any(statement.holds(keys) for statement in statements):
            self._load("".join(_edit(each, keys, value) if each.holds(keys) else each.text for each in statements))
            return
        table = f"[{dotted(keys)}]\n{tomlkit.dumps(value)}"
        if self.text:
            table = f"\n{table}" if self.text.endswith("\n") else f"\n\n{table.rstrip()}"
        self._load(self.text + table.replace("\n", self.newline))

    def delete(self, keys: Keys) -> None:
        kept: list[str] = []
        for statement in self._statements():
            if not statement.is_part_of(keys):
                kept.append(_edit(statement, keys, None) if statement.holds(keys) else statement.text)
            elif statement.is_heading and kept and not kept[-1].strip():
                kept.pop()  # the blank line that set the table apart
        text = "".join(kept)
        self._load(text if self.text.endswith("\n") else text.removesuffix(self.newline))

    def delete_if_empty(self, keys: Keys) -> None:
        """Nothing to do: `set` writes no heading for the tables around a new one."""

    def _parse(self, text: str) -> Any:
        try:
            return tomllib.loads(text)
        except ValueError as error:
            raise MnemoError(f"it is not valid TOML: {error}") from None

    def _statements(self) -> Iterator[_Statement]:
        table: Keys = ()
        start = depth = 0
        key: Keys = ()
        for token in _TOKEN.finditer(self.text + "\n"):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            if token[0] == "=" and not key:
                key = _keys_in(self.text[start : token.end()] + "0")
            elif token[0] == "\n" and not depth:
                text = self.text[start : token.end()]
                if text.lstrip().startswith("["):
                    table = _keys_in(text)
                yield _Statement(text, table, key)
                start, key = token.end(), ()


def _keys_in(line: str) -> Keys:
    """The parts of a dotted key, however they are quoted."""
    keys: Keys = ()
    value = tomllib.loads(line)
    while isinstance(value, dict) and value:
        [(key, value)] = value.items()
        keys += (key,)
    return keys


def _edit(statement: _Statement, keys: Keys, value: Any) -> str:
    """Sets a value within one statement. TOML has no null, so None deletes."""
    parsed = tomlkit.parse(statement.text)
    *outer, key = keys[len(statement.table) :]
    table: Any = reduce(getitem, outer, parsed)  # type: ignore[arg-type]
    if value is None:
        del table[key]
    else:
        table[key] = value
    return tomlkit.dumps(parsed)


def _starts_with(keys: Keys, start: Keys) -> bool:
    return keys[: len(start)] == start
