"""Keys for proposals: a family, a few telling words and a number, as in `decision-postgres-billing-1`."""

from collections.abc import Iterator
from itertools import count

from mnemo.core import topics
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


def possible_keys(text: str, topic: str) -> Iterator[str]:
    words = [word[:20] for word in Query.parse(text).terms if word not in _EMPTY][:3]
    return ("-".join([_FAMILIES.get(topic, "project"), *words, str(number)]) for number in count(1))
