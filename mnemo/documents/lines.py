"""Texts as lists of lines: finding the changes between two, and making changes that leave the rest as it is."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import compress, count
from operator import add, ne
from typing import NamedTuple, TypeVar

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
MAX_DEPTH = 8  # of the search for matching lines; it keeps the time near linear on any text

Line = TypeVar("Line", str, int)


class Change(NamedTuple):
    """New lines in place of `lines[start:end]`."""

    start: int
    end: int
    lines: list[str]


def plain(text: str) -> str:
    """With LF line ends and no byte order mark."""
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    text = plain(text)
    return text.removesuffix("\n").split("\n") if text else []


def apply(text: str, changes: Iterable[Change]) -> str:
    """The byte order mark, each line's end and a missing final newline are kept. New lines end as most do."""
    old = split_lines(text)
    ends = LINE_END.findall(text) if "\r" in text else ["\n"] * text.count("\n")
    usual = Counter(ends).most_common(1)[0][0] if "\r" in text else "\n"
    unfinished = len(ends) < len(old)
    ends += [usual] * unfinished
    new, new_ends = list[str](), list[str]()
    done = 0
    for start, end, lines in [*sorted(changes, key=lambda change: change[:2]), Change(len(old), len(old), [])]:
        new += old[done:start] + lines
        new_ends += ends[done:start] + (ends[start:end] + [usual] * len(lines))[: len(lines)]
        done = end
    if unfinished and new:
        new_ends[-1] = ""
    return BOM * text.startswith(BOM) + "".join(map(add, new, new_ends))


def rewrite(text: str, new: str) -> str:
    """The lines of `new`, saved the way `text` is."""
    if text == plain(text) and new == plain(new) and text.endswith("\n") and new.endswith("\n"):
        return new
    return apply(text, differences(split_lines(text), split_lines(new)))


def differences(old: list[str], new: list[str], offset: int = 0, depth: int = 0) -> list[Change]:
    """A patience diff, because difflib takes quadratic time."""
    head = _common_start(old, new)
    old, new, offset = old[head:], new[head:], offset + head
    tail = _common_start(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    anchors = _anchors(old, new) if old and new and depth < MAX_DEPTH else []
    if not anchors:
        return [Change(offset, offset + len(old), new)] if old or new else []
    changes = []
    old_from = new_from = 0
    for old_to, new_to in [*anchors, (len(old), len(new))]:
        if old_from < old_to or new_from < new_to:
            changes += differences(old[old_from:old_to], new[new_from:new_to], offset + old_from, depth + 1)
        old_from, new_from = old_to + 1, new_to + 1
    return changes


def unified_diff(name: str, before: str, after: str, context: int = 2) -> str:
    old = split_lines(before)
    changes = differences(old, split_lines(after))
    shown = [f"--- {name}", f"+++ {name}"] if changes else []
    done = growth = 0
    for (start, end, lines), limit in zip(changes, [*(each.start for each in changes[1:]), len(old)], strict=False):
        first, done = max(done, start - context), min(limit, end + context)
        length, grown = done - first, len(lines) - (end - start)
        shown.append(
            f"@@ -{first + bool(length)},{length} +{first + growth + bool(length + grown)},{length + grown} @@"
        )
        for sign, part in ((" ", old[first:start]), ("-", old[start:end]), ("+", lines), (" ", old[end:done])):
            shown += [sign + line for line in part]
        growth += grown
    return "\n".join(shown)


def _common_start(old: list[str], new: list[str]) -> int:
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Both positions of the most lines that occur once in each text, and in the same order."""
    in_old, in_new = unique(old), unique(new)
    run_ends: list[int] = []  # for each length, the lowest position in `new` at which such a run ends
    previous: dict[int, int] = {}
    for at in (in_new[line] for line in in_old if line in in_new):
        length = bisect_left(run_ends, at)
        previous[at] = run_ends[length - 1] if length else -1
        run_ends[length : length + 1] = [at]
    anchors = []
    at = run_ends[-1] if run_ends else -1
    while at >= 0:
        anchors.append((in_old[new[at]], at))
        at = previous[at]
    return anchors[::-1]


def unique(lines: list[Line]) -> dict[Line, int]:
    """The position of each line that occurs once."""
    counts = Counter(lines)
    return {line: at for at, line in enumerate(lines) if counts[line] == 1}
