"""What mnemo puts in a settings file: a server, hooks, or both."""

import json
import shlex
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from mnemo.clients.document import Document, Keys, dotted
from mnemo.clients.launch import Launch, is_launch
from mnemo.core.errors import MnemoError

HOOK_TIMEOUT_SECONDS = 10  # a client would otherwise wait up to ten minutes
MAX_COMMAND_CHARS = 20_000  # a longer hook is somebody's script, and slow to split
_MATCHERS = {"PreToolUse": "mcp__mnemo__.*", "BeforeTool": "mcp_mnemo_.*"}  # no other tool waits for the hook


class Entry(Protocol):
    @property
    def sections(self) -> list[Keys]:
        """The objects and lists that `add` makes if they are missing, innermost first."""

    def describe(self, document: Document) -> list[str]:
        """A line for each of mnemo's commands in the file, and nothing else from it: the rest may hold secrets."""

    def add(self, document: Document, launch: Launch) -> None:
        """Of an entry that is already there only the command changes, so that the person's additions stay."""

    def remove(self, document: Document) -> None: ...


@dataclass(frozen=True, slots=True)
class Server:
    section: str = "mcpServers"
    extras: dict[str, str] = field(default_factory=dict)

    @property
    def sections(self) -> list[Keys]:
        return [(self.section,)]

    @property
    def _keys(self) -> Keys:
        return (self.section, "mnemo")

    def describe(self, document: Document) -> list[str]:
        return _describe(self._keys, document.get(self._keys)) if self._is_ours(document) else []

    def add(self, document: Document, launch: Launch) -> None:
        _require(document, (self.section,), dict)
        program, *arguments = launch.words("mcp")
        command = {"command": program, "args": arguments}
        if document.get(self._keys) is None:
            document.set(self._keys, self.extras | command)
        elif self._is_ours(document):
            _update(document, self._keys, command)
        else:
            raise MnemoError('it has a server named "mnemo" that `mnemo setup` did not add: rename or remove that one')

    def remove(self, document: Document) -> None:
        if self._is_ours(document):
            document.delete(self._keys)

    def _is_ours(self, document: Document) -> bool:
        return is_launch(_words(document.get(self._keys)), "mcp")


@dataclass(frozen=True, slots=True)
class Hooks:
    events: tuple[str, ...] = ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop")
    timeout: int = HOOK_TIMEOUT_SECONDS  # in the client's own unit

    @property
    def sections(self) -> list[Keys]:
        return [*(("hooks", event) for event in self.events), ("hooks",)]

    def describe(self, document: Document) -> list[str]:
        return [
            line
            for event in self.events
            for keys in self._find(document, event)
            for line in _describe(("hooks", event), document.get(keys))
        ]

    def add(self, document: Document, launch: Launch) -> None:
        _require(document, ("hooks",), dict)
        words = launch.words("hook")
        for event in self.events:
            _require(document, ("hooks", event), list)
            found = self._find(document, event)
            for keys in found:
                _update(document, keys, _hook_command(words, with_shell="args" not in document.get(keys)))
            if not found:
                # On Windows the shell is Git Bash or PowerShell, and no quoting suits both.
                command = _hook_command(words, with_shell=sys.platform != "win32")
                matcher = {"matcher": _MATCHERS[event]} if event in _MATCHERS else {}
                group = matcher | {"hooks": [{"type": "command", **command, "timeout": self.timeout}]}
                document.set(("hooks", event, len(document.get(("hooks", event)) or [])), group)

    def remove(self, document: Document) -> None:
        for event in self.events:
            for keys in reversed(self._find(document, event)):
                is_alone_in_group = len(document.get(keys[:-1])) == 1
                document.delete(keys[:-2] if is_alone_in_group else keys)

    def _find(self, document: Document, event: str) -> list[Keys]:
        return [
            hook
            for group in _items(document, ("hooks", event))
            for hook in _items(document, (*group, "hooks"))
            if is_launch(_words(document.get(hook)) or _shell_words(document.get(hook)), "hook")
        ]


@dataclass(frozen=True, slots=True)
class Together:
    """Entries that share a file."""

    entries: tuple[Entry, ...]

    @property
    def sections(self) -> list[Keys]:
        return [section for entry in self.entries for section in entry.sections]

    def describe(self, document: Document) -> list[str]:
        return [line for entry in self.entries for line in entry.describe(document)]

    def add(self, document: Document, launch: Launch) -> None:
        for entry in self.entries:
            entry.add(document, launch)

    def remove(self, document: Document) -> None:
        for entry in self.entries:
            entry.remove(document)


def _hook_command(words: list[str], with_shell: bool) -> dict[str, Any]:
    return {"command": shlex.join(words)} if with_shell else {"command": words[0], "args": words[1:]}


def _words(entry: Any) -> list[object]:
    match entry:
        case {"command": str(program), "args": list(arguments)}:
            return [program, *arguments]
    return []


def _shell_words(hook: Any) -> list[str]:
    match hook:
        case {"command": str(line)} if "args" not in hook and len(line) <= MAX_COMMAND_CHARS:
            with suppress(ValueError):  # an open quote
                return shlex.split(line)
    return []


def _items(document: Document, keys: Keys) -> list[Keys]:
    items = document.get(keys)
    return [(*keys, index) for index in range(len(items))] if isinstance(items, list) else []


def _require(document: Document, keys: Keys, kind: type) -> None:
    if not isinstance(document.get(keys), kind | None):
        raise MnemoError(f"its {dotted(keys)} must be {'a list' if kind is list else 'an object or table'}")


def _update(document: Document, keys: Keys, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if document.get((*keys, name)) != value:
            document.set((*keys, name), value)


def _describe(keys: Keys, entry: dict[str, Any]) -> list[str]:
    shown = [name for name in ("command", "args") if name in entry]
    return [f"{dotted((*keys, name))} = {json.dumps(entry[name], ensure_ascii=False, default=str)}" for name in shown]
