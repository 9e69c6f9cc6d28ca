"""What a query asks for. No character in it is syntax."""

from dataclasses import dataclass

from mnemo.core import limits
from mnemo.core.text import storable
from mnemo.core.words import query_terms
from mnemo.search.english import STOP_WORDS


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    words: list[str]  # all of them, in order
    terms: list[str]  # those worth searching for
    unfinished: bool = False  # the last term is still being typed

    @classmethod
    def parse(cls, text: str, typing: bool = False) -> "Query":
        unfinished = typing and text[-1:].isalnum()
        text = storable(text[: limits.NOTE_CHARS]).strip()
        words = query_terms(text)
        terms = list(dict.fromkeys(telling(words) or words))
        if unfinished and words:
            return cls(text, words, list(dict.fromkeys([words[-1], *terms[: limits.QUERY_WORDS]]))[::-1], True)
        return cls(text, words, terms[: limits.QUERY_WORDS])

    @property
    def is_one_plain_word(self) -> bool:
        return telling(self.words) == [self.text.lower()]


def telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in STOP_WORDS]
