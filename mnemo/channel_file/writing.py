"""Changes channels in the text of a channels.yaml, keeping its comments, order and layout."""

import io
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError

from mnemo.channel_file.nodes import Node
from mnemo.channel_file.values import spell_word
from mnemo.core.errors import MnemoError
from mnemo.core.text import spell_channel


class Editor:
    """For a text that `read_file` accepts. YAML allows a section only once, so each part is edited by itself."""

    def __init__(self, path: Path, text: str) -> None:
        lines = io.StringIO(text, newline="").readlines()
        cuts = [0, *(part.line - 1 for part in Node.parse(path, text).parts()[1:]), len(lines)]
        self._parts = [_Part("".join(lines[start:end])) for start, end in pairwise(cuts)]

    def text(self) -> str:
        return "".join(part.text() for part in self._parts)

    def has(self, name: str) -> bool:
        return any(part.has(name) for part in self._parts)

    def set(self, name: str, settings: Mapping[str, Any]) -> None:
        entry = self._part_for(name).entry(name)
        for setting, value in settings.items():
            _assign(entry, _key(entry, setting), value)

    def remove(self, name: str) -> None:
        self._part_for(name).remove(name)

    def rename(self, old: str, new: str) -> None:
        templates = [name for part in self._parts for name in part.top.get(_key(part.top, "templates")) or ()]
        home = self._part_for(old)
        if old in map(_spelt, templates) and _key(entry := home.entry(old), "template") not in entry:
            entry["template"] = old
        home.rename(old, new)
        for part in self._parts:
            _repoint(part.top, old, new)

    def _part_for(self, name: str) -> "_Part":
        return max(self._parts, key=lambda part: (part.has(name), bool(part.channels)))


class _Part:
    def __init__(self, text: str) -> None:
        self._text, self._line_end = text.replace("\r\n", "\n"), "\r\n" if "\r\n" in text else "\n"
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, 4096
        step = min(map(len, re.findall(r"(?m)^( +)[^\s#]", self._text)), default=2)
        is_flush = re.search(r"(?m)^( *)\w.*:\s*\n\1- ", self._text)
        self._yaml.indent(mapping=step, sequence=2 if is_flush else step + 2, offset=0 if is_flush else step)
        try:
            self.top = self._yaml.load(self._text)
        except YAMLError as error:
            raise MnemoError(f"channels.yaml can only be edited by hand: {' '.join(str(error).split())}") from None
        self._comments_only = self._text if self.top is None else ""
        self.top = self.top or CommentedMap()
        self.channels = self.top.get(_key(self.top, "channels")) or CommentedMap()

    def text(self) -> str:
        dumped = io.StringIO()
        if self.top:
            self._yaml.dump(self.top, dumped)
        text = (self._comments_only.rstrip() + "\n").lstrip() + dumped.getvalue()
        # A comment goes with the item before it. If that was removed, the comment is kept at the end.
        lost = [each for each in re.findall(r"(?m)(?:^|\s)(#.*\S)", self._text) if each not in text]
        return (text + "".join(f"{comment}\n" for comment in lost)).replace("\n", self._line_end)

    def has(self, name: str) -> bool:
        return self._place(name) is not None

    def remove(self, name: str) -> None:
        if (place := self._place(name)) is not None:
            del self.channels[place]

    def rename(self, old: str, new: str) -> None:
        if (place := self._place(old)) is not None:
            entry = self.entry(old)
            if isinstance(self.channels, list):
                entry[_key(entry, "name")] = new
            else:
                self.channels.insert(list(self.channels).index(place), new, self.channels.pop(place))

    def _place(self, name: str) -> Any:
        if isinstance(self.channels, list):
            names = [each[_key(each, "name")] if isinstance(each, dict) else each for each in self.channels]
            return next((place for place, each in enumerate(names) if _spelt(each) == name), None)
        return next((key for key in self.channels if _spelt(key) == name), None)

    def entry(self, name: str) -> Any:
        channels, place = self.channels, self._place(name)
        self.top[_key(self.top, "channels")] = channels
        if isinstance(channels, list):
            if place is None:
                channels.append(name)
                place = -1
            if not isinstance(channels[place], dict):
                channels[place] = CommentedMap(name=name)
        elif place is None or channels[place] is None:
            channels[place := name if place is None else place] = CommentedMap()
        return channels[place]


def _spelt(name: object) -> str:
    return spell_channel(str(name))


def _key(table: Any, name: str) -> Any:
    """The person's own spelling of a key."""
    return next((key for key in table if spell_word(str(key)) == name), name)


def _assign(table: Any, key: Any, value: Any) -> None:
    """Lists and tables are changed in place, since their items carry comments."""
    old = table.get(key)
    if (
        not value
        or not isinstance(old, CommentedSeq | CommentedMap)
        or old.anchor.value
        or key not in dict(table.non_merged_items())
    ):
        table[key] = value
    elif isinstance(old, list) and isinstance(value, list):
        for place in reversed(range(len(old))):
            if old[place] not in value:
                del old[place]
        old.extend(item for item in value if item not in old)
    elif isinstance(old, dict) and isinstance(value, dict):
        for name in old.keys() - value.keys():
            del old[name]
        old.update(value)
    else:
        table[key] = value


def _repoint(node: Any, old: str, new: str, naming: bool = False) -> None:
    for place, child in list(node.items() if isinstance(node, dict) else enumerate(node)):
        names = naming or spell_word(str(place)) in ("route_to", "share_with")
        if isinstance(child, dict | list):
            _repoint(child, old, new, names)
        elif names and _spelt(child) == old:
            node[place] = new
