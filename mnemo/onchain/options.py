"""The [algorand] table of config.toml."""

from dataclasses import dataclass
from typing import Any

from mnemo.algorand import Handler, Node
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten, suggestion

_MAX_SECONDS = 3600
_TEXT = ("a text in quotes", lambda value: type(value) is str)
_SECONDS = (
    f"a number of seconds, above 0 and up to {_MAX_SECONDS}",
    lambda value: type(value) in (int, float) and 0 < value <= _MAX_SECONDS,
)
_TAKES: dict[str, tuple[str, Any]] = {
    "network": ('"localnet": public networks are not supported', lambda value: str(value).lower() == "localnet"),
    "algod_url": _TEXT,
    "indexer_url": _TEXT,
    "token": _TEXT,
    "timeout": _SECONDS,
    "poll_seconds": _SECONDS,
    "auto_respond": ("true or false", lambda value: type(value) is bool),
    "handler": (
        'a list of a program and its arguments, like ["my-agent", "--brief"]',
        lambda value: type(value) is list,
    ),
    "handler_timeout": _SECONDS,
    "max_answers": ("a whole number, 0 or more", lambda value: type(value) is int and value >= 0),
}


@dataclass(frozen=True, slots=True)
class Options:
    node: Node
    handler: Handler | None  # None if messages are only logged
    poll_seconds: float


def read_options(settings: SettingsFile) -> Options:
    if problem := settings.problem:  # the defaults might name another node than the file does
        raise MnemoError(f"{problem}; no node is asked until that is mended")
    try:
        return _options({name.lower(): value for name, value in settings.current.algorand.items()})
    except MnemoError as error:
        raise MnemoError(f"config.toml, [algorand]: {error}") from None


def _options(values: dict[str, Any]) -> Options:
    for name, value in values.items():
        if name not in _TAKES:
            raise MnemoError(f'there is no setting "{shorten(name, 40)}"{suggestion(name, _TAKES)}')
        wanted, fits = _TAKES[name]
        if not fits(value):
            raise MnemoError(f"{name} must be {wanted}")
    node = Node(**{name: values[name] for name in Node.__slots__ if name in values})
    limits = {"timeout": "handler_timeout", "max_answers": "max_answers"}
    given = {field: values[name] for field, name in limits.items() if name in values}
    handler = Handler(values["handler"], **given) if values.get("handler") else None
    return Options(node, handler if values.get("auto_respond", True) else None, values.get("poll_seconds", 2))
