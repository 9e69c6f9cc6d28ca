"""Joining two edits of the same text, line by line."""

from mnemo.documents.lines import Change, apply, differences, rewrite, split_lines
from mnemo.documents.soul import STAMP


def merge_edit(base: str, edited: str, current: str) -> str | None:
    """`current` with the edit from `base` to `edited` made on top of it, or None if the two clash.

    To undo an edit, pass its result as `base` and the text before it as `edited`.
    """
    if current == base:
        return edited
    lines = split_lines(base)
    merged: list[Change] = []
    for change in sorted(differences(lines, split_lines(edited)) + differences(lines, split_lines(current))):
        if not merged or not _clash(merged[-1], change):
            merged.append(change)
        elif change == merged[-1] or (change[:2] == merged[-1][:2] and _is_stamp(change) and _is_stamp(merged[-1])):
            merged[-1] = change  # of two times, the later sorts last
        else:
            return None
    return rewrite(current, apply(base, merged))


def _clash(first: Change, second: Change) -> bool:
    if first.end != second.start:
        return first.end > second.start
    # Two additions at one place have no known order, and one beside a changed passage may depend on it,
    # as a row does on its table's header.
    shorter, longer = sorted((first.end - first.start, second.end - second.start))
    return shorter == 0 and longer != 1


def _is_stamp(change: Change) -> bool:
    """Every change of a trait rewrites this line, so it must not count as a clash."""
    return len(change.lines) == 1 and change.lines[0].startswith(STAMP)
