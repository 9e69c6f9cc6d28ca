"""Differences between texts, picked out."""

import re
from difflib import SequenceMatcher

from rich.text import Text

from mnemo.tui.text import plain

_MOST_WORDS = 400
_STAMP = re.compile(r"[+-]last_updated: [\dT:.Z-]+")


def word_diff(old: str, new: str, removed: str = "removed", added: str = "added") -> tuple[Text, Text]:
    """The words that differ get these styles."""
    old_words, new_words = old.split()[:_MOST_WORDS], new.split()[:_MOST_WORDS]
    before, after = [], []
    matcher = SequenceMatcher(None, _comparable(old_words), _comparable(new_words), autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        before.append(plain(" ".join(old_words[old_start:old_end]), "" if tag == "equal" else removed))
        after.append(plain(" ".join(new_words[new_start:new_end]), "" if tag == "equal" else added))
    return Text(" ").join(filter(None, before)), Text(" ").join(filter(None, after))


def unified(diff: str) -> Text:
    """Without the lines that name the file and the place, or a part in which only the file's date changes."""
    styles = {"+": "added", "-": "error"}
    hunks = [hunk.splitlines() for hunk in re.split(r"(?m)^@@.*\n", diff)[1:]]
    hunks = [hunk for hunk in hunks if any(line[:1] in styles and not _STAMP.fullmatch(line) for line in hunk)]
    shown = [line for hunk in hunks for line in ["…", *hunk]][1:]
    return Text("\n").join(plain(line, styles.get(line[:1], "muted")) for line in shown)


def _comparable(words: list[str]) -> list[str]:
    return [word.lower().strip(".,") for word in words]
