"""Reading one of a fixed set of words."""

from enum import StrEnum
from typing import TypeVar

from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten

Choice = TypeVar("Choice", bound=StrEnum)


def choose(choices: type[Choice], word: str) -> Choice:
    try:
        return choices(word.strip().lower().replace("_", "-").replace(" ", "-"))
    except ValueError:
        name = choices.__name__.lower()
        raise MnemoError(f'{name} must be one of {", ".join(choices)}, not "{shorten(word, 40)}"') from None
