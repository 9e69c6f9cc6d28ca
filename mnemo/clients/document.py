"""What the editors of JSON and TOML have in common."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from mnemo.core.errors import MnemoError

Keys = tuple[str | int, ...]  # the way to a value: names in objects, positions in lists

MAX_DEPTH = 100


class Document(ABC):
    """A settings file, changed by splicing its text, so that every other character stays as it was."""

    max_bytes: ClassVar[int]

    def __init__(self, text: str) -> None:
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._load(text)

    def get(self, keys: Keys) -> Any:
        """None if there is no such value."""
        value = self.values
        for key in keys:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            else:
                return None
        return value

    @abstractmethod
    def set(self, keys: Keys, value: Any) -> None:
        """Replaces a value, or adds it after its neighbours."""

    @abstractmethod
    def delete(self, keys: Keys) -> None: ...

    @abstractmethod
    def delete_if_empty(self, keys: Keys) -> None: ...

    @abstractmethod
    def _parse(self, text: str) -> Any: ...

    def _load(self, text: str) -> None:
        """Every edit comes through here, so text that does not parse is never written."""
        too_deep = f"it is nested more than {MAX_DEPTH} levels deep"
        try:
            self.text, self.values = text, self._parse(text)
        except RecursionError:
            raise MnemoError(too_deep) from None
        level = [self.values]
        for _ in range(MAX_DEPTH):
            level = [inner for outer in level for inner in _members(outer) if isinstance(inner, dict | list)]
        if level:
            raise MnemoError(too_deep)


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _members(container: Any) -> Any:
    return container.values() if isinstance(container, dict) else container
