"""What a query asks for. No character in it is syntax."""

from dataclasses import dataclass

from mnemo.core import limits
from mnemo.core.text import storable
from mnemo.core.words import query_terms

# They say little about what is wanted, and are in so many rows that they make a search several times slower.
_STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being but by can could d did do does doing for
    from had has have having he her hers him his how i if in into is it its just ll m me my of on or our ours re s she
    should so some such t than that the their them then there these they this those to us ve was we were what when
    where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    words: list[str]  # all of them, in order
    terms: list[str]  # those worth searching for

    @classmethod
    def parse(cls, text: str) -> "Query":
        text = storable(text[: limits.NOTE_CHARS]).strip()
        words = query_terms(text)
        terms = list(dict.fromkeys(telling(words) or words))
        return cls(text, words, terms[: limits.QUERY_WORDS])

    @property
    def is_one_plain_word(self) -> bool:
        return telling(self.words) == [self.text.lower()]


def telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in _STOP_WORDS]
