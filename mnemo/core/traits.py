"""What kind of remark a message is. The ranker reads these instead of the text."""

ASKS = 1
ONLY_ASKS = 2
TELLS_TIME = 4

_OPENING_CHARS = 600
_TIME_WORDS = frozenset(
    b"""yesterday today tonight tomorrow ago recently lately since morning weekend week weeks month months year years
    days monday tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december""".split()
)
_LETTERS_ONLY = bytes(code if ord("a") <= code <= ord("z") else ord(" ") for code in range(256))


def traits_of(text: str) -> int:
    # Bytes are the quickest way to cut a text into words.
    opening = text[:_OPENING_CHARS].encode(errors="replace").lower().translate(_LETTERS_ONLY).split()
    return ASKS * ("?" in text) | ONLY_ASKS * text.endswith("?") | TELLS_TIME * (not _TIME_WORDS.isdisjoint(opening))
