"""Editing JSON in place. The standard parser finds where each value lies; only that stretch is rewritten."""

import json
import re
from typing import Any, NamedTuple

from mnemo.clients.document import Document, Keys, dotted
from mnemo.core.errors import MnemoError

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(//[^\r\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)
_SEPARATORS = re.compile(r"[\s,:]*")
_FIRST_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_REST_OF_LINE_IS_BLANK = re.compile(r"[ \t]*\r?\n")
_read_value = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | int
    start: int  # of the key, or in a list of the value
    value_start: int
    end: int


class JsonDocument(Document):
    max_bytes = 64_000_000  # Claude Code keeps its state for every project in the same file

    def __init__(self, text: str) -> None:
        super().__init__(text if text.strip() else "{}\n")
        indent = _FIRST_INDENT.search(self._code)
        self._indent = indent[1] if indent else "  "

    def set(self, keys: Keys, value: Any) -> None:
        parent, key = keys[:-1], keys[-1]
        if self.get(parent) is None:
            self.set(parent, [value] if isinstance(key, int) else {key: value})
            return
        opening, members, closing = self._container(parent)
        if old := next((member for member in members if member.key == key), None):
            margin = self._margin(old.start) if "\n" in self.text[old.value_start : old.end] else None
            self._load(self.text[: old.value_start] + self._render(value, margin) + self.text[old.end :])
            return
        name = "" if isinstance(key, int) else f"{json.dumps(key)}: "
        place = len(self.text[:closing].rstrip())  # after any comment on the last member
        head, tail = self.text[:place], self.text[place:]
        if members:
            head = f"{head[: members[-1].end]},{head[members[-1].end :]}"
        if members and "\n" not in self.text[opening:closing]:
            self._load(f"{head} {name}{self._render(value, None)}{tail}")
            return
        margin = self._margin(members[-1].start) if members else self._margin(opening) + self._indent
        if not members and "\n" not in self.text[place:closing]:
            tail = self.newline + self._margin(opening) + self.text[closing:]
        self._load(head + self.newline + margin + name + self._render(value, margin) + tail)

    def delete(self, keys: Keys) -> None:
        opening, members, closing = self._container(keys[:-1])
        index = [member.key for member in members].index(keys[-1])
        member, text = members[index], self.text
        if len(members) == 1 and not (text[opening + 1 : member.start] + text[member.end : closing]).strip():
            self._load(text[: opening + 1] + text[closing:])
            return
        head, tail = text[: member.start], text[member.end :]
        if index < len(members) - 1:
            comma = self._code.index(",", member.end)
            tail = text[member.end : comma] + text[comma + 1 :]
        elif index:
            comma = self._code.index(",", members[index - 1].end)
            head = text[:comma] + text[comma + 1 : member.start]
        # The member's own line goes too, unless that would pull what follows it into a // comment.
        previous = len(head.rstrip()) - 1
        is_below_comment = self._without_comments(head)[previous] == " " and "\n" in head[previous:]
        if _REST_OF_LINE_IS_BLANK.match(tail) or not is_below_comment:
            head = head.rstrip()
        self._load(head + tail)

    def delete_if_empty(self, keys: Keys) -> None:
        if self.get(keys) in ({}, []):
            opening, _, closing = self._container(keys)
            if not self.text[opening + 1 : closing].strip():  # a comment is the person's
                self.delete(keys)

    def _parse(self, text: str) -> Any:
        self._code = self._without_comments(text)
        try:
            values = json.loads(self._code)
        except json.JSONDecodeError as error:
            raise MnemoError(f"it is not valid JSON at line {error.lineno}: {_cause(error)}") from None
        except ValueError:
            raise MnemoError("it holds a number that is too long") from None
        if not isinstance(values, dict):
            raise MnemoError("it must hold a JSON object")
        return values

    def _without_comments(self, text: str) -> str:
        return text

    def _container(self, keys: Keys) -> tuple[int, list[_Member], int]:
        """Where an object or a list opens, its members, and where it closes."""
        opening = self._skip(0)
        members, closing = self._members(opening)
        for depth, key in enumerate(keys, 1):
            found = [member for member in members if member.key == key]
            if len(found) > 1:
                raise MnemoError(f"it has {dotted(keys[:depth])} twice: keep one")
            opening = found[0].value_start
            members, closing = self._members(opening)
        return opening, members, closing

    def _members(self, opening: int) -> tuple[list[_Member], int]:
        members: list[_Member] = []
        start = self._skip(opening + 1)
        while self._code[start] not in "]}":
            key, value_start = len(members), start
            if self._code[opening] == "{":
                key, key_end = _read_value(self._code, start)
                value_start = self._skip(key_end)
            _, end = _read_value(self._code, value_start)
            members.append(_Member(key, start, value_start, end))
            start = self._skip(end)
        return members, start

    def _skip(self, position: int) -> int:
        gap = _SEPARATORS.match(self._code, position)
        return gap.end() if gap else position

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _render(self, value: Any, margin: str | None) -> str:
        """With no margin, on one line."""
        if margin is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._indent).replace("\n", self.newline + margin)


class CommentedJsonDocument(JsonDocument):
    """For the clients that allow comments."""

    def _without_comments(self, text: str) -> str:
        """Comments turn to spaces, so that positions and line numbers hold for both texts."""
        return _STRING_OR_COMMENT.sub(lambda match: re.sub(".", " ", match[1]) if match[1] else match[0], text)


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*")):
        return "this client does not allow comments"
    if before.endswith(",") and rest.startswith(("}", "]")):  # Python names this only from 3.13
        return "a trailing comma before the closing bracket"
    return error.msg.lower().removesuffix(" at")
