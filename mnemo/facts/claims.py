"""Reduces a note to the parts that `relation` compares."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from mnemo.facts.keys import KeyedFact, keyed_fact
from mnemo.facts.wording import any_of, first_person, word_set


class Claim(NamedTuple):
    wording: str  # Equal for two notes only when no word that could matter differs.
    words: frozenset[str]
    terms: tuple[str, ...]  # The stems of the words that carry content, in order.
    subject: tuple[str, ...]  # The terms for who or what the note is about. Empty for the user, and for an order.
    negative: bool
    ended: frozenset[str]  # The terms of what the note says is over.
    fact: KeyedFact | None


_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLINGS = {word: str(number) for number, word in enumerate(_NUMBERS.split())} | {
    "an": "a", "favourite": "favorite", "colour": "color", "mum": "mother", "mom": "mother", "dad": "father",
    "kids": "children", "enjoy": "like", "enjoys": "likes", "repository": "repo", "normally": "usually",
}  # fmt: skip
# Each changes the wording and leaves the meaning.
_REWORDINGS = [
    (r"^(?:(?:btw|fyi|please|remember that|note that)[,:]? (?:, )?)+|(?: ,)? (?:please|btw)$", ""),
    (r"\bthe |(?<!not )\b(?:really|actually|currently) ", ""),
    (r"\bhave got\b", "have"),
    (r"(\buses? \S+) (?:, )?(?:instead of|rather than|not) ", r"\1 , not "),
    (r"\b(?:named|called)(?= \w+$)", "named"),
    (r"(\bprefer \S+(?: \S+)?) (?:over|rather than)\b", r"\1 to"),
    (r"^(\S+(?: \S+)?) is (my favorite \w+)$", r"\2 is \1"),
]
NEGATIONS = word_set("not no never nobody nothing without avoid hate hates dislike dislikes stop stopped quit")
CHANGE_WORDS = word_set("now nowadays instead longer switched moved migrated changed these lately new used anymore")
_AUXILIARIES = word_set("am is are was were be been have has had do does did will would can should must")
_NO_CONTENT = (NEGATIONS - {"hate", "hates", "dislike", "dislikes"}) | CHANGE_WORDS | _AUXILIARIES
_NO_CONTENT |= word_set(", a all also always and any as at by for from i in it me more my of on our that to us we with")
_SAME_SENSE = {"love": "like", "hate": "like", "dislike": "like"}  # `negative` tells them apart.

_SWITCH = any_of("switched moved migrated changed upgraded")
# Each captures the parts of a note that, read together, say what is over.
_ENDINGS = [
    r"(.*)\bno longer (.+?)(?: ,.*)?",
    r"(.*)\bnot (.+) any (?:more|longer)(?: ,.*)?",
    r"(i|we|my \w+) (?:have |has )?(?:stopped|quit|gave up) (\w+ing\b.*?)(?: ,.*)?",
    rf"(.*){_SWITCH} (.*)from (.+?) to \S+(?: \S+)??((?: (?:for|at|in|on) .+)?)",
    rf"(.*){_SWITCH} to .+ from (.+)",
    r"(.*)\breplaced (.+?) with \S+(.*)",
    r"(.*)\b(?:now use \S+|use \S+ now)(?: ,)? (?:instead of|not) (.+)",
    r"(.*)\buse \S+ , not (.+) now",
]


@lru_cache(maxsize=4096)  # A note is usually compared with several others.
def read_claim(text: str) -> Claim:
    wording = _wording(text)
    words = wording.split()
    negative = not NEGATIONS.isdisjoint(words)
    return Claim(
        wording, frozenset(words), terms_of(words), _subject(words), negative, _ended(wording), keyed_fact(text)
    )


def _wording(text: str) -> str:
    words = re.sub("[,;] ", " , ", first_person(text).rstrip(".!。")).split()
    # Letter case matters in a flag or a path.
    lower = (word.lower() if word.replace("'", "").isalpha() else word for word in words)
    wording = " ".join(_SPELLINGS.get(word, word) for word in lower)
    for pattern, plain in _REWORDINGS:
        wording = re.sub(pattern, plain, wording)
    return wording


def terms_of(words: Collection[str]) -> tuple[str, ...]:
    content = (word for word in words if word not in _NO_CONTENT)
    return tuple(_stem(word) for word in content if word != "days" or "these" not in words)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    word = word.lower().removesuffix("'s").removesuffix("s")
    word = _SAME_SENSE.get(word, word)
    word = re.sub(r"(?<=\w\w)(?:ing|ed|e)$", "", word)
    return re.sub(r"(?<=([a-z]))\1$", "", re.sub(r"(?<=\w[^aeiou])y$", "i", word))  # tries and try, running and run


def _subject(words: list[str]) -> tuple[str, ...]:
    for position, word in enumerate(words[:6]):
        if word in ("i", "we"):
            break
        if position and (word in _AUXILIARIES or word == "no"):
            return terms_of(words[:position])
    # With no auxiliary to end it, the subject is known only in "my sister ...".
    return terms_of(words[1:2]) if words[:1] == ["my"] else ()


def _ended(wording: str) -> frozenset[str]:
    if re.search(r"longer|more|ed |quit|gave|now", wording) and not re.search(_DOUBT, wording):
        for pattern in _ENDINGS:
            if found := re.fullmatch(pattern, wording):
                return frozenset(terms_of(" ".join(found.groups()).split()))
    return frozenset()


_DOUBT = r"\?|" + any_of(
    r"if when might may maybe will would should could almost nearly wish always all not_\w+ed never"
)
