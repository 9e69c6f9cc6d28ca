"""config.toml. To add a setting, add a field: its type says what it takes, and the app's form shows its help."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_args, get_origin

from mnemo.config.files import read_text, replace_text
from mnemo.config.watched import Watched
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_USER
from mnemo.core.text import suggestion

OFF = "off"
_SPELLINGS = {str: "a text in quotes", int: "a whole number, 0 or more", bool: "true or false"}


def _setting(default: Any, help: str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True, slots=True)
class Settings:
    embedding_model: str = _setting("Xenova/all-MiniLM-L6-v2", "A Hugging Face name, a folder, or off")
    recall_budget: int = _setting(800, "The most tokens that one recall gives an agent")
    opening_budget: int = _setting(3000, "The most tokens given at the start of a conversation")
    auto_distill: bool = _setting(True, "Propose notes from conversations in the background")
    queue_length: int = _setting(300, "The most distilled proposals that wait; weaker ones are held back")
    consolidate: bool = _setting(True, "Merge duplicates and replace changed facts, once a night")
    cap: int = _setting(500, "The most notes that are kept with no person's say")
    backups: int = _setting(3, "How many daily backups to keep; 0 makes none")
    follow: tuple[str, ...] = _setting((), "Folders whose new conversations are imported unasked")
    agent_edits: str = _setting("review", "Agents' changes to SOUL.md and USER.md", ("review", "allow", "deny"))
    trait_cap: int = _setting(20, "The most traits in SOUL.md")
    soul_file: str = _setting("", "An existing SOUL.md to use instead of mnemo's own")
    user_file: str = _setting("", "An existing USER.md to use instead of mnemo's own")
    memory_folder: str = _setting("", "A folder of other Markdown memory files, instead of mnemo's own")
    guest_filter: tuple[str, ...] = _setting((), "Guests never get a result that holds one of these words")
    admins: tuple[str, ...] = _setting((), "Users besides the owner who manage agents and shared memory")
    distill_model: dict[str, object] = field(default_factory=dict)  # the fields of llm.Endpoint
    consolidate_model: dict[str, object] = field(default_factory=dict)
    algorand: dict[str, object] = field(default_factory=dict)
    theme: str = "dark"
    keys: dict[str, str] = field(default_factory=dict)  # action name to comma-separated keys

    def is_admin(self, user: str) -> bool:
        return user in (DEFAULT_USER, *(name.strip().lower() for name in self.admins))


_FIELDS = {each.name: each for each in fields(Settings)}
_CAUTIOUS = Settings(
    embedding_model=OFF, auto_distill=False, consolidate=False, cap=2**31, backups=0, agent_edits="deny"
)


class SettingsFile:
    """Follows edits to the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._watched = Watched(path, lambda text: parse_settings(path, text))

    @property
    def problem(self) -> str | None:
        return self._watched.read()[1]

    @property
    def current(self) -> Settings:
        """A broken file may have said anything, so it gives the cautious choices rather than the defaults."""
        return self._watched.read()[0] or _CAUTIOUS

    def save(self, **values: object) -> None:
        """Changes these values, and keeps the person's comments and layout."""
        import tomlkit

        before = read_text(self.path) if self.path.exists() else ""
        parse_settings(self.path, before)  # never write over a file that we do not understand
        document = tomlkit.parse(before)
        for name, value in values.items():
            if cause := _fault(name, value):
                raise MnemoError(cause)
            spelt = next((each for each in document if each.lower() == name), name)
            if isinstance(value, dict) and isinstance(table := document.get(spelt), dict):
                for gone in table.keys() - value.keys():
                    del table[gone]
                table.update({key: new for key, new in value.items() if table.get(key) != new})
            else:
                document[spelt] = value
        parse_settings(self.path, after := tomlkit.dumps(document))
        replace_text(self.path, after)


def from_text(name: str, typed: str) -> object:
    """A setting's value as a person types it. Saving says what is wrong with one that does not fit."""
    kind, word = _FIELDS[name].type if name in _FIELDS else str, typed.strip()
    if get_origin(kind) is tuple:
        return list(filter(None, map(str.strip, word.split(","))))
    if kind is bool:
        return {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}.get(
            word.lower(), word
        )
    return int(word) if kind is int and word.isdecimal() and len(word) < 18 else word


def parse_settings(path: Path, text: str) -> Settings:
    if not text:
        return Settings()
    import tomllib  # slow to import, and many homes have no such file

    try:
        values = {name.lower(): value for name, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MnemoError(f"{path}: {error}") from None
    for name, value in values.items():
        if cause := _fault(name, value):
            found = re.search(rf"(?im)^[ \t\[\"']*{re.escape(name)}\b", text)
            line = text.count("\n", 0, found.end() if found else 0) + 1
            raise MnemoError(f"{path}, line {line}: {cause}")
    return Settings(**{name: tuple(value) if type(value) is list else value for name, value in values.items()})  # type: ignore[arg-type]


def _fault(name: str, value: Any) -> str | None:
    if name not in _FIELDS:
        return f'there is no setting "{name}"{suggestion(name, _FIELDS)}'
    kind: Any = _FIELDS[name].type
    if get_origin(kind) is dict:
        fits = isinstance(value, dict) and all(isinstance(each, get_args(kind)[1]) for each in value.values())
        return None if fits else f'[{name}] takes lines like name = "value"'
    if get_origin(kind) is tuple:
        fits = isinstance(value, list) and all(isinstance(each, str) and each.strip() for each in value)
        return None if fits else f'{name} must be a list like ["one", "another"]'
    if type(value) is not kind or (kind is int and value < 0):
        return f"{name} must be {_SPELLINGS[kind]}"
    choices = _FIELDS[name].metadata.get("choices")
    return f"{name} must be one of {', '.join(choices)}" if choices and value not in choices else None
