"""Which key does what, once the person's own choices are applied."""

import re
from collections.abc import Mapping
from itertools import combinations

from rich.text import Text
from textual.events import Key
from textual.keys import Keys

from mnemo.core.text import suggestion
from mnemo.tui.actions import ACTIONS, LIVE_TOGETHER, Action
from mnemo.tui.text import plain

_NAMED_KEYS = {key.value for key in Keys} | {"space", "comma"}
_ALIASES = {"esc": "escape", "del": "delete", "return": "enter", "pgup": "pageup", "pgdn": "pagedown"}
_SHORT = {"escape": "esc", "delete": "del", "pageup": "pgup", "pagedown": "pgdn"}
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_COMMANDS = {
    "resume": "pause",
    "history": "recent_changes",
    "backups": "backups",
    "unlock": "encryption",
    "encryption setup": "encryption",
}


class Keymap:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        """A choice that cannot work is left out, and named in `problems`."""
        self.problems: list[str] = []
        self.keys = {name: action.keys.split(",") for name, action in ACTIONS.items()}
        custom = {}
        for name, spelling in chosen.items():
            keys = [_normal(key.strip()) for key in spelling.split(",")]
            if name.lower() not in ACTIONS:
                self.problems.append(f'there is no action "{name}"{suggestion(name, ACTIONS)}')
            elif not all(map(_is_key, keys)):
                self.problems.append(f'{name} = "{spelling}" is not a list of keys like "x,ctrl+d,f2"')
            else:
                custom[name.lower()] = keys
        # Dropping one choice brings its default back, which may clash in turn.
        while clash := _clash(self.keys | custom):
            key, one, other = clash
            self.problems.append(f'"{key}" cannot be the key of both {one} and {other}')
            del custom[one if one in custom else other]
        self.keys |= custom

    def actions(self, event: Key, typing: bool) -> list[Action]:
        """The actions that this key press may mean. The focus decides between them."""
        if typing and event.is_printable:
            return []
        pressed = {event.key, event.character} if event.is_printable else {event.key}
        found = [ACTIONS[name] for name, keys in self.keys.items() if pressed.intersection(keys)]
        return [action for action in found if action.while_typing or not typing]

    def label(self, name: str) -> str:
        return _label(self.keys[name][0])

    def prose(self, sentence: str, style: str = "muted") -> Text:
        """Each {action} in it becomes its key, picked out so that it does not read as a word."""
        parts = re.split(r"\{(\w+)\}", sentence)
        return Text().join(
            plain(self.label(part), "key") if at % 2 else plain(part, style) for at, part in enumerate(parts)
        )

    def instead_of_commands(self, message: str, where: str = "") -> str:
        """The store's messages name the command that helps. In the app, a key does."""
        for command, name in _COMMANDS.items():
            message = message.replace(f"`mnemo {command}`", f"the key {self.label(name)}{where}")
        return message.removesuffix(", or use --force")

    def labels(self, name: str) -> str:
        return " ".join(map(_label, self.keys[name]))


def _normal(key: str) -> str:
    if len(key) == 1:
        return key
    if re.fullmatch("shift[+][a-z]", key, re.IGNORECASE):  # a terminal sends the capital
        return key[-1].upper()
    return _ALIASES.get(key.lower(), key.lower())


def _is_key(key: str) -> bool:
    base = re.sub(r"^((ctrl|alt|shift)\+)+", "", key)
    return len(base) == 1 or base in _NAMED_KEYS


def _clash(keys: Mapping[str, list[str]]) -> tuple[str, str, str] | None:
    for one, other in combinations(ACTIONS.values(), 2):
        shared = set(keys[one.name]).intersection(keys[other.name])
        if shared and any({one.group, other.group} <= groups for groups in LIVE_TOGETHER):
            return min(shared), one.name, other.name
    return None


def _label(key: str) -> str:
    return (_SHORT | _ARROWS).get(key, key.replace("ctrl+", "^"))
