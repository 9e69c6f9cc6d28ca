"""config.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from mnemo.config.files import read_text, replace_text
from mnemo.core.errors import MnemoError
from mnemo.core.text import suggestion


@dataclass(frozen=True, slots=True)
class Settings:
    theme: str = "dark"
    keys: dict[str, str] = field(default_factory=dict)  # action name to comma-separated keys


def load_settings(path: Path) -> Settings:
    try:
        values = {name.lower(): value for name, value in tomllib.loads(_contents(path)).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MnemoError(f"{path}: {error}") from None
    for name in values:
        if name not in Settings.__slots__:
            raise MnemoError(f'{path}: there is no setting "{name}"{suggestion(name, Settings.__slots__)}')
    settings = Settings(**values)
    if not isinstance(settings.theme, str):
        raise MnemoError(f"{path}: theme must be a name in quotes")
    if not isinstance(settings.keys, dict) or not all(isinstance(keys, str) for keys in settings.keys.values()):
        raise MnemoError(f'{path}: [keys] takes lines like forget = "d,delete"')
    return settings


def save_setting(path: Path, name: str, value: str) -> None:
    """Changes one value, and keeps the person's comments and layout."""
    import tomlkit

    load_settings(path)  # never write over a file that we do not understand
    document = tomlkit.parse(_contents(path))
    document[next((spelt for spelt in document if spelt.lower() == name), name)] = value
    replace_text(path, tomlkit.dumps(document))


def _contents(path: Path) -> str:
    return read_text(path) if path.exists() else ""
