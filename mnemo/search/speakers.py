"""The speakers that a query names."""

import re
from collections.abc import Mapping

from mnemo.search.english import STOP_WORDS

_WORD = r"([^\W\d_]{2,})(?:['’]s\b)?"
_SHORTEST_NICKNAME = 3
_ROLES = {"user", "assistant", "system", "human"}  # as likely to be what a query is about


def find_speakers(text: str, names: Mapping[str, int]) -> tuple[list[list[int]], str]:
    """For each name in the text, the speakers that it may mean; and the text without the first name."""
    by_word: dict[str, list[int]] = {}
    for name, speaker in names.items():
        for word in re.findall(_WORD, name.lower()):
            if word not in _ROLES:
                by_word.setdefault(word, []).append(speaker)
    found: list[list[int]] = []

    def take(match: re.Match[str]) -> str:
        speakers = _meant(match[1], by_word)
        if speakers and speakers not in found:
            found.append(speakers)
        return "" if speakers and speakers == found[0] else match[0]

    rest = re.sub(_WORD, take, text) if by_word else text
    return found, rest


def _meant(typed: str, by_word: Mapping[str, list[int]]) -> list[int]:
    word = typed.lower()
    if word in STOP_WORDS and not (typed.istitle() and word in by_word):
        return []
    if word in by_word or not typed[0].isupper() or len(word) < _SHORTEST_NICKNAME:
        return by_word.get(word, [])
    # A nickname is often the start of the name, in the query or in the chat.
    return [
        speaker
        for name, speakers in by_word.items()
        if name.startswith(word) or (len(name) >= _SHORTEST_NICKNAME and word.startswith(name))
        for speaker in speakers
    ]
