"""Runs the rules over a text."""

from . import assignments, cards, commands, http, private_keys, statements, tokens
from .rule import REDACTED, Rule

# Rules that know where a value ends run first, so that a later rule cannot take only a part of it.
GENERAL_RULES = [*private_keys.RULES, *http.RULES, *commands.RULES, *statements.RULES, *assignments.RULES, *cards.RULES]
RULES = [*GENERAL_RULES, *tokens.RULES]

_MOST_PASSES = 10


def _by_trigger(rules: list[Rule]) -> dict[str, list[Rule]]:
    index: dict[str, list[Rule]] = {}
    for rule in rules:
        for trigger in rule.triggers:
            index.setdefault(trigger, []).append(rule)
    return index


_GENERAL_TRIGGERS = _by_trigger(GENERAL_RULES)
_ALL_TRIGGERS = _by_trigger(RULES)


def redact(text: str) -> str:
    """Replace each secret with `[redacted]` and leave the rest as it is. Redacting twice changes nothing more."""
    # Removing one secret can bring another into a rule's reach, so repeat until the text settles.
    for _ in range(_MOST_PASSES):
        cleaned = _one_pass(text)
        if cleaned == text:
            return text
        text = cleaned
    # Only a contrived chain of secrets gets here. Dropping it all keeps the time linear and leaks nothing.
    return REDACTED


def _one_pass(text: str) -> str:
    for rule in _triggered_rules(text):
        text = rule.apply(text)
    return text


def _triggered_rules(text: str) -> list[Rule]:
    lowered = text.lower()
    # Most prose has no word as long as a token, and so skips most of the triggers.
    longest_word = max(map(len, lowered.split()), default=0)
    index = _ALL_TRIGGERS if longest_word >= tokens.SHORTEST else _GENERAL_TRIGGERS
    triggered = {rule for trigger in index if trigger in lowered for rule in index[trigger]}
    return [rule for rule in RULES if rule in triggered] if triggered else []
