"""How text is cut into words for search, beyond what SQLite's tokenizer does by itself."""

import re

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces between words, or particles glued on.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_UNSPACED += "\U00020000-\U0002ffff"
_RUN = f"([{_UNSPACED}]+)"
# \w leaves out the combining marks of Latin, Hebrew, Arabic and the Indic scripts.
_WORD = r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])+"
_WITH_SYMBOL = r"(?<![A-Za-z0-9])([A-Za-z]{1,12})(\+\+|#)(?![A-Za-z+#])"
_SYMBOL_NAMES = {"++": "plusplus", "#": "sharp"}


def extra_terms(text: str) -> str | None:
    """Terms to index beside `text`: symbols spelt out (C++, C#), and unspaced scripts as characters and pairs."""
    terms = _symbol_terms(text)
    if not text.isascii() and len(pieces := re.split(_RUN, text)) > 1:
        for run in pieces[1::2]:
            terms += [*run, *_pairs(run)]
        # To the tokenizer, a Latin word that touches such a run is part of it.
        terms += re.findall(_WORD, " ".join(pieces[::2]))
    return " ".join(terms) or None


def query_terms(query: str) -> list[str]:
    """The words of a query, in order, spelt as the index spells them."""
    pieces = [query] if query.isascii() else re.split(_RUN, query)
    terms: list[str] = []
    for position, piece in enumerate(pieces):
        if position % 2:
            terms += _pairs(piece) or [piece]
        else:
            terms += re.findall(_WORD, re.sub(_WITH_SYMBOL, lambda match: f" {_spell(match)} ", piece).lower())
    return terms


def _symbol_terms(text: str) -> list[str]:
    if "++" not in text and not re.search("#(?<=[A-Za-z]#)", text):  # most code has a "#" that starts a comment
        return []
    return [_spell(match) for match in re.finditer(_WITH_SYMBOL, text)]


def _spell(match: re.Match[str]) -> str:
    return match[1] + _SYMBOL_NAMES[match[2]]


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]
