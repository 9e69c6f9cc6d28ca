"""YAML with every value still a string, and with its line, so that an error can say where it is."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mnemo.channel_file.values import known_word, spell_word
from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten

_QUOTE_IT = "it is empty; a value that starts with # needs quotes"


class _LocatedError(MnemoError):
    pass


@dataclass(frozen=True, slots=True)
class Node:
    path: Path
    line: int
    node: Any

    @classmethod
    def parse(cls, path: Path, text: str) -> "Node":
        try:
            return cls(path, 1, yaml.compose(text, Loader=yaml.SafeLoader))
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            line, cause = mark.line + 1 if mark else 1, f"{error.problem} ({error.context})".removesuffix(" (None)")
            if mark and "cannot start any token" in cause:
                word = re.split(r"[\r\n,\]}]| #", text[mark.index :][:200])[0].rstrip()
                cause = "indent with spaces, not tabs" if word[:1] in "\t" else f'write "{shorten(word, 40)}" in quotes'
            raise MnemoError(f"{path}, line {line}: {cause}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise MnemoError(f"{path}, line {line}: it holds a control character; save the file as UTF-8") from None
        except RecursionError:
            raise MnemoError(f"{path}: it is nested too deeply") from None

    @property
    def place(self) -> str:
        return f"{self.path.name}, line {self.line}"

    @property
    def is_empty(self) -> bool:
        return self.node is None or self.node.tag.endswith(":null")

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_quoted(self) -> bool:
        return bool(self.node.style)

    @property
    def is_table(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An error raised inside gets this file and line, unless a part of it was blamed first."""
        try:
            yield
        except _LocatedError:
            raise
        except MnemoError as error:
            raise self.error(str(error)) from None

    def error(self, cause: str) -> MnemoError:
        return _LocatedError(f"{self.path}, line {self.line}: {cause}")

    def elements(self) -> list["Node"]:
        """One thing stands for a list of one."""
        if self.is_list:
            return [Node(self.path, each.start_mark.line + 1, each) for each in self.node.value]
        return [] if self.is_empty else [self]

    def table(self, known: Collection[str] | None = None, merging: bool = True) -> dict[str, "Node"]:
        if self.is_empty:
            return {}
        if not self.is_table:
            raise self.error("expected lines like name: value")
        found: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in self.node.value:
            child = Node(self.path, key.start_mark.line + 1, value)
            with child.blamed():
                if not isinstance(key, yaml.ScalarNode):
                    raise MnemoError("expected a name before the colon")
                if key.value == "<<" and merging:
                    merged = child.table(known, merging=False)
                    continue
                name = key.value if known is None else known_word(key.value, known)
                if name in found:
                    raise MnemoError(f"{name} is given twice; the first is on line {found[name].line}")
            found[name] = child
        return merged | found

    def parts(self) -> list["Node"]:
        """A table is cut wherever a name comes again, as it does when examples are pasted one after another."""
        if not self.is_table:
            return [self]
        parts: list[dict[str, Any]] = [{}]
        for key, value in self.node.value:
            if (name := spell_word(key.value) if isinstance(key, yaml.ScalarNode) else "") in parts[-1]:
                parts.append({})
            parts[-1][name] = key, value
        tables = [list(part.values()) for part in parts if part]
        return [
            Node(self.path, pairs[0][0].start_mark.line + 1, yaml.MappingNode(self.node.tag, pairs)) for pairs in tables
        ]

    def plain(self) -> Any:
        """A string, or a list or a mapping of strings."""
        if self.is_list:
            return [each.word() for each in self.elements()]
        if self.is_table:
            return {name: each.word() for name, each in self.table().items()}
        return "" if self.is_empty and not self._is_commented_out() else self.word()

    def word(self) -> str:
        if self.is_empty:
            raise self.error(_QUOTE_IT)
        if self.is_list or self.is_table:
            raise self.error("expected one value; one that holds a colon and a space needs quotes")
        return str(self.node.value)

    def _is_commented_out(self) -> bool:
        """As in `keywords: #urgent`."""
        after = self.node.end_mark.buffer[self.node.end_mark.pointer :][:80].lstrip(" ")
        return bool(after.startswith("#") and after[1:2].isalnum())
