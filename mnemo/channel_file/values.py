"""A channel's settings. One table reads them from the file, a form, the command line and Python alike."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mnemo.core import learning, topics
from mnemo.core.choices import choose
from mnemo.core.errors import MnemoError
from mnemo.core.model import Channel, Privacy
from mnemo.core.retention import DEFAULT_DAYS, parse_retention
from mnemo.core.text import shorten, suggestion
from mnemo.gate import clean

MOST_ITEMS = 1_000
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")
_PRIORITIES = {"low": -1, "normal": 0, "medium": 0, "high": 1}
_SYNONYMS = {
    "privacy_level": "privacy",
    "encrypted": "encryption",
    "learning_weights": "learning",
    "technical_vocab": learning.TECHNICAL_TERMS,
    "expansions": "expansion",
    "workflows": "workflow",
}


def spell_word(word: str) -> str:
    """It may be in any letter case, and have spaces or dashes for underscores."""
    spelt = "_".join(word.lower().replace("-", " ").split())
    return _SYNONYMS.get(spelt, spelt)


def known_word(word: str, known: Collection[str], what: str = "setting") -> str:
    if (spelt := spell_word(word)) not in known:
        hint = suggestion(spelt, known) or f"; there are {', '.join(known)}"
        raise MnemoError(f'there is no {what} "{shorten(word, 40)}"{hint}')
    return spelt


def text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise MnemoError("it takes one value, not a list or a table")
    return str(value).strip()


def switch(value: Any) -> bool:
    if (word := text(value).lower()) not in _YES + _NO:
        raise MnemoError(f'it must be true or false, not "{shorten(word, 40)}"')
    return word in _YES


def items(value: Any) -> list[str]:
    """A list, or a text with commas."""
    if isinstance(value, Mapping):
        raise MnemoError("it takes a list")
    found = [text(each) for each in (text(value).split(",") if isinstance(value, str | int | float) else value)]
    if len(found) > MOST_ITEMS:
        raise MnemoError(f"a list can have at most {MOST_ITEMS:,} items")
    return list(filter(None, found))


def distinct_keywords(keywords: Iterable[str | None]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for keyword in filter(None, keywords):
        spellings.setdefault(keyword.casefold(), keyword)
    return tuple(spellings.values())


def _table(value: Any) -> Mapping[str, Any]:
    """A mapping, or a text like "tone: warm, verbosity: concise"."""
    if isinstance(value, Mapping):
        return value
    pairs = [each.replace("=", ":", 1).partition(":") for each in items(value)]
    if not all(colon for _, colon, _ in pairs):
        raise MnemoError("it takes pairs like name: value")
    return {name.strip(): given.strip() for name, _, given in pairs}


def _label(value: Any) -> str:
    return clean.label(text(value), "it") or ""


def _priority(value: Any) -> int:
    word = text(value).lower()
    if word not in _PRIORITIES and not (word.removeprefix("-").isdecimal() and len(word) < 10):
        raise MnemoError(f'it must be a whole number, low or high, not "{shorten(word, 40)}"')
    return _PRIORITIES[word] if word in _PRIORITIES else int(word)


def _weight(value: Any) -> float:
    try:
        if 0 <= (weight := float(text(value).replace(",", "."))) <= 1:
            return weight
    except ValueError:
        pass
    raise MnemoError(f'a weight must be from 0 to 1, not "{shorten(text(value), 40)}"')


def _by_kind(read: Callable[[Any], object]) -> Callable[[Any], dict[str, object]]:
    return lambda value: {known_word(kind, learning.KINDS, "kind"): read(each) for kind, each in _table(value).items()}


def _captured(value: Any) -> tuple[str, ...]:
    known = [topic.replace(" ", "_") for topic in topics.ALL]
    return tuple(known_word(each, known, "topic").replace("_", " ") for each in items(value))


@dataclass(frozen=True, slots=True)
class Setting:
    column: str
    read: Callable[[Any], Any]
    default: Any
    help: str


SETTINGS = {
    "description": Setting("description", _label, "", "What it is for"),
    "keywords": Setting(
        "keywords", lambda value: distinct_keywords(map(_label, items(value))), (), "Text with these words goes here"
    ),
    "priority": Setting("priority", _priority, 0, "The higher number wins when two channels' keywords match"),
    "retention": Setting(
        "retention_days", lambda value: parse_retention(text(value)), DEFAULT_DAYS, "Like 7d, 12w, 1y or forever"
    ),
    "auto_archive": Setting("auto_archive", switch, True, "Archive notes when they expire; false leaves them in use"),
    "privacy": Setting(
        "privacy", lambda value: choose(Privacy, text(value)), Privacy.NORMAL, "private keeps it out of search"
    ),
    "encryption": Setting("encrypted", switch, False, "Keep its text encrypted on the disk"),
    "backup": Setting("backup", switch, True, "false leaves its contents out of backups"),
    "style": Setting("style", _label, "", "How agents should write here, like formal or creative"),
    "style_preferences": Setting(
        "style_preferences",
        lambda value: {_label(name): _label(each) for name, each in _table(value).items()},
        {},
        "Like tone: professional, verbosity: concise",
    ),
    "learn_style": Setting("learn_style", switch, True, "Propose notes on how you like things written"),
    "learning": Setting("learning", _by_kind(_weight), {}, "Weights from 0 to 1, like preferences: 0.9"),
    "global_learning": Setting(
        "global_learning", _by_kind(switch), {}, "Like preferences: false, to recall those only here"
    ),
    "capture": Setting("capture", _captured, (), "Propose only these, like decisions, action_items, participants"),
    "share_with": Setting(
        "share_with",
        lambda value: tuple(map(clean.channel_name, items(value))),
        (),
        "Channels whose searches also cover this one",
    ),
    "auto_accept": Setting("auto_accept", switch, False, "Accept confident proposals without asking"),
}


def read_setting(name: str, value: Any) -> Any:
    try:
        return SETTINGS[name].read(value)
    except MnemoError as error:
        raise MnemoError(str(error) if str(error).startswith(name) else f"{name}: {error}") from None


def to_columns(given: Mapping[str, Any]) -> dict[str, Any]:
    """None means that a setting was not given."""
    named = {known_word(name, SETTINGS): value for name, value in given.items() if value is not None}
    return {SETTINGS[name].column: read_setting(name, value) for name, value in named.items()}


def plain_settings(channel: Channel) -> dict[str, Any]:
    """As the file would give them."""
    values = {name: getattr(channel, setting.column) for name, setting in SETTINGS.items()}
    days = channel.retention_days
    values |= {"retention": "forever" if days is None else f"{days}d", "privacy": str(channel.privacy)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}


def spelt_settings(channel: Channel) -> dict[str, str]:
    """As a form shows them."""
    return {name: _spell(value) for name, value in plain_settings(channel).items()}


def _spell(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {_spell(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
