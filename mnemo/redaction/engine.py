"""Runs the rules over a text."""

import re
from functools import cache
from typing import Any

from . import assignments, cards, commands, http, private_keys, statements, tokens
from .rule import REDACTED, Rule

# Rules that know where a value ends run first, so that a later rule cannot take only a part of it.
RULES = [rule for kind in (private_keys, http, commands, statements, assignments, cards, tokens) for rule in kind.RULES]

_MOST_PASSES = 10
_SHORTEST_TOKEN = 14  # of those that are all letters and digits
# Text that was copied from a web page or a terminal has these where a reader sees only a gap, or nothing.
_UNSEEN = re.compile("\xa0|\x1b\\[[0-9;]{0,20}[mK]")


def redact(text: str) -> str:
    """Replace each secret with `[redacted]` and leave the rest as it is. Redacting twice changes nothing more."""
    if len(text) < _SHORTEST_TOKEN and text.isalnum():  # a name, which is all that many commands have to check
        return text
    # Removing one secret can bring another into a rule's reach, so repeat until the text settles.
    for _ in range(_MOST_PASSES):
        cleaned = _one_pass(text)
        if cleaned == text:
            return text
        text = cleaned
    # Only a contrived chain of secrets gets here. Dropping it all keeps the time linear and leaks nothing.
    return REDACTED


def _one_pass(text: str) -> str:
    for rule in _cued(text):
        text = rule.apply(text)
    if "\xa0" in text or "\x1b" in text:
        for rule in _cued(_blanked(text)):
            text = rule.apply(text, _blanked(text))
    return text


def _blanked(text: str) -> str:
    return _UNSEEN.sub(lambda unseen: " " * len(unseen[0]), text)


def _cued(text: str) -> list[Rule]:
    numbers = _cues().Match(text.encode(errors="replace"))
    return [RULES[number] for number in sorted(numbers)] if numbers else []


@cache
def _cues() -> Any:
    """Finds every rule's cue in one reading of a text."""
    import re2

    cues = re2.Set.SearchSet()
    for rule in RULES:
        cues.Add(f"(?i){rule.cue}")
    cues.Compile()
    return cues
