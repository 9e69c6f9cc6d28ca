"""Whether a rule or a keyword applies to a text."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from mnemo.core.errors import MnemoError
from mnemo.core.rules import Rule
from mnemo.core.text import one_line, shorten


@lru_cache(2_000)
def compile_pattern(pattern: str) -> Any:
    """RE2 takes time in proportion to the text, whatever the pattern."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise MnemoError(f'"{shorten(pattern, 60)}" is not an RE2 pattern: {shorten(cause, 80)}') from None


def comparable(text: str) -> str:
    """Letter case, line breaks and the way an accent is encoded make no difference."""
    return one_line(unicodedata.normalize("NFKC", text).casefold())


def has_word(text: str, word: str) -> bool:
    """For `comparable` texts. Scripts without spaces have no word boundaries to look for."""
    letter = r"[0-9a-z_\u00c0-\u052f]"
    return word in text and re.search(rf"(?<!{letter}){re.escape(word)}(?!{letter})", text) is not None


def applying(rules: Sequence[Rule], text: str, app: str | None) -> Iterator[Rule]:
    lowered = comparable(text) if rules else ""
    tests: dict[str, Callable[[str], object]] = {
        "if_app": lambda name: _app_name(name) == _app_name(app or ""),
        "if_contains": lambda part: comparable(part) in lowered,
        "if_tagged": lambda tag: has_word(lowered, _tag(tag)),
        "if_matches": lambda pattern: compile_pattern(pattern).search(text),
    }
    for rule in rules:
        if all(any(map(test, values)) for name, test in tests.items() if (values := getattr(rule, name))):
            yield rule


def _app_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _tag(tag: str) -> str:
    tag = comparable(tag)
    return tag if tag[0] in "#@" else f"#{tag}"
