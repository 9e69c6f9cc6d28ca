"""Characters that hide a text from a person, or a word from the rules."""

import re
import unicodedata

# The flags of England, Scotland and Wales are the only everyday use of tag characters.
_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_ZERO_WIDTH = "\u200b-\u200d\u2060-\u2064\ufeff"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# One joiner or selector is ordinary, in emoji and many scripts. A row of them spells something.
_HIDDEN = f"[\U000e0000-\U000e007f\u202e]|[{_ZERO_WIDTH}{_SELECTORS}]{{8}}"
_IGNORED = f"[{_ZERO_WIDTH}{_SELECTORS}\xad\u0300-\u036f\u200e\u200f\u202a-\u202d\u2066-\u2069]"
_LOOKALIKES = dict(zip("аеіјорсѕухαεινορυ’‘“”", "aeijopcsyxaeivopu''\"\"", strict=True))
_LOOKALIKE = f"[{''.join(_LOOKALIKES)}]"
_DIGITS = str.maketrans("013457_", "oieast\x20")
# A verb that opens most overrides, spelt out letter by letter, with digits for letters, or joined to the next word.
_SIGNS = ("g n o r", "s r e g", "o r g e", "1gn", "gn0r", "d1sr", "sr3g", "f0rg", "ignore_", "disregard_")
_PIECE = 256  # normalising a long row of accents at once takes quadratic time


def hides_text(text: str) -> bool:
    return re.search(_HIDDEN, re.sub(_FLAG, "", text)) is not None


def undisguised(text: str) -> str:
    """Lower case, with no accents or invisible characters, and Latin letters for those that look like them."""
    pieces = (_plain_letters(text[start : start + _PIECE]) for start in range(0, len(text), _PIECE))
    return re.sub(_LOOKALIKE, lambda match: _LOOKALIKES[match[0]], "".join(pieces).lower())


def respelt(text: str) -> str:
    """Lower-case text, in plain words if it spells "ignore" or the like in a way that only a reader would follow."""
    if not any(sign in text for sign in _SIGNS):
        return text
    return re.sub(r"(?<=\b\w) (?=\w\b)", "", text).translate(_DIGITS)


def _plain_letters(piece: str) -> str:
    return unicodedata.normalize("NFC", re.sub(_IGNORED, "", unicodedata.normalize("NFKD", piece)))
