"""The odds that a clause tells of something lasting, from its words.

Rules know only the forms that were written down. This knows a little about any clause: each feature has a weight, and
their sum is the logarithm of the odds. benchmarks/fit_odds.py fits the weights to examples.
"""

import json
import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise, repeat

from mnemo.distill import vocabulary
from mnemo.distill.grammar import Reading

WEIGHTS = files("mnemo.distill") / "weights.json"
RULED = "<a rule holds>"  # The one feature that is not read from the words.

_CLASS_NAMES = """PAST HABIT ROUTINE MONTH MOMENTARY BEHAVES PLACE KIN JOB TRAIT HEALTH MEDICINE BELONGING ATTRIBUTE
    BODY TOOL WORK PROCESS ERRAND AT_HAND STYLE"""
_CLASSES = {name: re.compile(getattr(vocabulary, name)) for name in _CLASS_NAMES.split()}
_WORD = re.compile(r"[\w']+|,")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ly|s|er|tion|y)$")


def log_odds(plain: str, reading: Reading) -> float:
    """Supposing that no rule holds."""
    return sum(map(weights().get, features(plain, reading), repeat(0.0)))


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))


def features(plain: str, reading: Reading) -> set[str]:
    """Its words, their classes, pairs of words, and how it opens."""
    words = _WORD.findall(plain)
    subject, verb = f"<{reading.subject.name}>", reading.predicate.partition(" ")[0]
    return {"<any>", subject}.union(
        map(" ".join, pairwise(["^", *words, "$"])),
        [f"{subject} {each}" for each in _of_word(verb)],
        *map(_of_word, words),
    )


@lru_cache(50_000)
def _of_word(word: str) -> tuple[str, ...]:
    """By its classes and its ending, a word that no example has still tells something."""
    if word[:1].isdigit():
        return ("<number>",)
    classes = [f"<{name}>" for name, pattern in _CLASSES.items() if pattern.fullmatch(word)]
    return (word, *classes, *(f"-{ending}" for ending in _ENDING.findall(word)))
