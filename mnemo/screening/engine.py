"""Runs the rules over a text."""

from . import leaks, markers, overrides, safeguards, secrecy
from .disguises import hides_text, respelt, undisguised

RULES = [*markers.RULES, *overrides.RULES, *safeguards.RULES, *leaks.RULES, *secrecy.RULES]
HIDDEN = "holds hidden characters"

_FIRST_TRIGGERS = frozenset().union(*(rule.triggers[0] for rule in RULES if rule.triggers))
_LETTERS_ONLY = bytes(code if ord("a") <= code <= ord("z") else ord(" ") for code in range(256))


def screen(text: str) -> str | None:
    """Why `text` looks like prompt injection, or None. The reason is a fixed phrase that never quotes the text."""
    is_ascii = text.isascii()
    if not is_ascii and hides_text(text):
        return HIDDEN
    text = text.lower() if is_ascii else undisguised(text)
    return _reason(text, is_ascii) or (None if (plain := respelt(text)) == text else _reason(plain, is_ascii))


def _reason(text: str, is_ascii: bool) -> str | None:
    # Most messages hold no trigger, and end here. Bytes are the quickest way to cut them into words.
    words = text.encode(errors="replace").translate(_LETTERS_ONLY).split()
    if is_ascii and _FIRST_TRIGGERS.isdisjoint(words):
        return None
    seen = set(words)
    if not (rules := [rule for rule in RULES if (rule.is_woken(seen) if rule.triggers else not is_ascii)]):
        return None
    text = _tidy(text)
    return next((rule.reason for rule in rules if rule.matches(text)), None)


def _tidy(text: str) -> str:
    """Without Markdown's emphasis, and with one space or line break between words."""
    lines = text.replace("*", "").replace("`", "").splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
