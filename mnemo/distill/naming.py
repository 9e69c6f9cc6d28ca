"""Keys for proposals: a family, a few telling words and a number, as in `decision-postgres-billing-1`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, count

from mnemo.core import topics
from mnemo.core.text import fingerprint
from mnemo.search.query import Query

_FAMILIES = {
    topics.ABOUT_ME: "user",
    topics.PREFERENCES: "user",
    topics.CORRECTIONS: "feedback",
    topics.DECISIONS: "decision",
    topics.ACTION_ITEMS: "conversation",
    topics.PARTICIPANTS: "conversation",
}
_EMPTY = frozenset("always decided don going like ll m never please prefer re t use using ve want".split())  # noqa: SIM905


@lru_cache(4096)
def telling_terms(text: str) -> Sequence[str]:
    """Without the words that every other statement has."""
    terms = Query.parse(text).terms
    return [term for term in terms if term not in _EMPTY] or terms


def possible_keys(text: str, topic: str) -> Iterator[str]:
    words = [word[:20] for word in telling_terms(text)[:3]]
    # Past the first few, counting up from 1 would cost more with every statement that starts alike.
    numbers = chain(range(1, 10), count(fingerprint(text) % 1_000_000))
    return ("-".join([_FAMILIES.get(topic, "project"), *words, str(number)]) for number in numbers)
