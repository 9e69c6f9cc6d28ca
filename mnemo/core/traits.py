"""What kind of remark a message is. The ranker reads these instead of the text."""

import re

ASKS = 1
ONLY_ASKS = 2
TELLS_TIME = 4

_OPENING_CHARS = 600
_TIME_WORDS = frozenset(
    """yesterday today tonight tomorrow ago recently lately since morning weekend week weeks month months year years
    days monday tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december""".split()  # noqa: SIM905
)


def traits_of(text: str) -> int:
    opening = text[:_OPENING_CHARS]
    return (
        ASKS * ("?" in text)
        | ONLY_ASKS * text.endswith("?")
        | TELLS_TIME * (not _TIME_WORDS.isdisjoint(re.findall("[a-z]+", opening.lower())))
    )
