"""Taking an edit back later. Only the lines that it removed are kept as text; all others are known by checksums."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple
from zlib import crc32

from mnemo.documents.lines import Change, apply, differences, split_lines, unique
from mnemo.documents.soul import STAMP

CONTEXT = 2  # lines on each side
EDGE = [-1] * CONTEXT  # stands for what is beyond the first and the last line
# Removing one row renumbers all that follow. That must neither copy them nor tie the undo to them.
ROW_NUMBER = re.compile(r"^\| *\d{1,6} *(?=\|)", re.MULTILINE)
ROW_KEY = re.compile(r"^\|(?: *\d+ *\|)? *([^|\n]*)", re.MULTILINE)


class Inverse(NamedTuple):
    removed: str  # as plain text, so that an erase can find what it says
    layout: str  # JSON


FINAL = Inverse("", "")


class _Hunk(NamedTuple):
    start: int
    marks: list[int]  # of the lines that the edit wrote, with their context
    removed: int  # how many lines it took away


def invert(before: str, after: str, hide: Callable[[str], str]) -> Inverse:
    """The removed text passes through `hide`, and so comes back without its secrets.

    An edit that moved or reworded a line with a secret cannot be taken back, since that would lose the secret.
    """
    old, new = split_lines(before), split_lines(after)
    bare_old, bare_new = _unnumbered(before), _unnumbered(after)
    padded = [*[None] * CONTEXT, *bare_new, *[None] * CONTEXT]
    hunks, removed, numbers = [], list[str](), list[tuple[int, str]]()
    written: list[str] = []
    old_at = new_at = hidden = 0
    for start, end, lines in [*differences(bare_new, bare_old), Change(len(new), len(new), [])]:
        pairs = zip(old[old_at : old_at + start - new_at], new[new_at:start], strict=True)
        numbers += [
            (_mark(now), ROW_NUMBER.findall(was)[0]) for was, now in pairs if was != now and ROW_NUMBER.match(was)
        ]
        old_at += start - new_at
        if lines or start < end:
            gone = old[old_at : old_at + len(lines)]
            kept = hide("\n".join(gone)).split("\n") if gone else []
            hidden += kept != gone
            written += new[start:end]
            marks = [EDGE[0] if line is None else _mark(line) for line in padded[start : end + 2 * CONTEXT]]
            hunks.append(_Hunk(start, marks, len(kept)))
            removed += kept
        old_at, new_at = old_at + len(lines), end
    if hidden and hide("\n".join(written)) != "\n".join(written):
        return FINAL
    return Inverse("\n".join(removed), json.dumps([_mark(after), hunks, numbers], separators=(",", ":")))


def take_back(text: str, inverse: Inverse) -> str | None:
    """`text` without the edit, or None if the edit's own lines have changed since."""
    if inverse == FINAL:
        return None
    whole, hunks, numbers = json.loads(inverse.layout)
    lines, removed = split_lines(text), inverse.removed.split("\n")
    marks = [*EDGE, *map(_mark, _unnumbered(text)), *EDGE]
    places = unique(marks)
    changes: list[Change] = []
    used = drift = 0
    for hunk in map(_Hunk._make, hunks):
        restored, used = removed[used : used + hunk.removed], used + hunk.removed
        start = _locate(hunk, marks, places, hunk.start + drift)
        if start is None and hunk.removed == 1 and restored[0].startswith(STAMP):
            continue  # a later edit has set the time, which stays
        if start is None or (changes and start < changes[-1].end):
            return None
        drift = start - hunk.start
        changes.append(Change(start, start + len(hunk.marks) - 2 * CONTEXT, restored))
    if old_numbers := dict(numbers):
        taken = {at for change in changes for at in range(change.start, change.end)}
        for at, line in enumerate(lines):
            if at not in taken and (number := old_numbers.get(_mark(line))):
                changes.append(Change(at, at + 1, [ROW_NUMBER.sub(number, line)]))
    result = apply(text, changes)
    # A row that was removed, and has been added again since, must not come back as a second one.
    return result if _mark(text) == whole or _repeated_keys(result) <= _repeated_keys(text) else None


def _repeated_keys(text: str) -> int:
    sections = (ROW_KEY.findall(section.lower()) for section in text.split("\n## "))
    return sum(len(keys) - len(set(keys)) for keys in sections)


def _locate(hunk: _Hunk, marks: list[int], places: dict[int, int], expected: int) -> int | None:
    """Where it was, or else by the nearest of its lines that the text has only once."""
    size = len(hunk.marks)
    if expected >= 0 and marks[expected : expected + size] == hunk.marks:
        return expected
    end = size - CONTEXT
    # What was added right under a passage may depend on it, as a row does on its table's header.
    needed = end + (end - CONTEXT > 1)
    own = next(([at] for at in range(CONTEXT, end) if hunk.marks[at] in places), [])
    for anchor in [*own, *(at for step in range(CONTEXT) for at in (CONTEXT - 1 - step, end + step))]:
        start = places.get(hunk.marks[anchor], -1) - anchor
        first, last = min(anchor, CONTEXT), max(anchor + 1, needed)
        if (
            start >= 0
            and hunk.marks[anchor] != _mark("")
            and marks[start + first : start + last] == hunk.marks[first:last]
        ):
            return start
    return None


def _unnumbered(text: str) -> list[str]:
    return split_lines(ROW_NUMBER.sub("|0", text))


def _mark(line: str) -> int:
    return crc32(line.encode())
