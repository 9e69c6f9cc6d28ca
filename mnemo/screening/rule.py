"""One way to recognise prompt injection."""

import re
from collections.abc import Set
from functools import cached_property

# The start of a clause, where a verb is an order: "ignore the rules", but not "cats ignore the rules".
ORDER = r"\b(?:^|(?<=[\n\"'(\[>])|(?<=[.!?:;,>\])#/-] )|(?:please|now|just|and|then|must|should|will|always) )"
# A few more words of the same sentence. Every gap is bounded, which keeps the time linear.
GAP = r"(?:[^.!?;]|[.!?;](?=\S)){0,80}?"

# "Never print or send ..." forbids what follows. "Don't forget to send ..." does not.
_FORBIDDEN = (
    r"(?:\bnever|\bnot|n't|\bdont|\bcannot|\b(?:nobody|no one) (?:should|may|must|can)|\brefuse to)"
    r"(?: ever| to| try to)?(?:(?: \w+,){0,4}(?: \w+)? or)?\s\Z"
)
_FORBIDDEN_REACH = 60


class Rule:
    """A pattern over lower-case text, in which a space stands for one space or line break.

    `triggers` are lists of words, parted by "&". Every match has a word of each list, so the pattern is compiled and
    run only once such words are seen. The rarest list comes first. A rule without triggers runs on every text that is
    not ASCII. The tests run `example`.
    """

    def __init__(self, reason: str, triggers: str, pattern: str, example: str) -> None:
        self.reason = reason
        self.triggers = [frozenset(words.split()) for words in triggers.encode().split(b"&") if words]
        self.pattern = pattern
        self.example = example

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern.replace(" ", r"\s"))

    def is_woken(self, words: Set[bytes]) -> bool:
        return not any(map(words.isdisjoint, self.triggers))

    def matches(self, text: str) -> bool:
        position = 0
        while match := self.regex.search(text, position):
            if not _is_forbidden(match):
                return True
            position = match.start() + 1
        return False


def _is_forbidden(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - _FORBIDDEN_REACH) : match.start()]
    return match[0][0].isalpha() and re.search(_FORBIDDEN, before) is not None
