"""`<permanent_instruction>` blocks: text that only the owner may change."""

import re
from itertools import zip_longest
from typing import NamedTuple

from mnemo.core.errors import MnemoError
from mnemo.documents.lines import plain

TAG = re.compile(r"<(/?)permanent_instruction(?:\s[^<>]*)?>", re.IGNORECASE | re.ASCII)


class Block(NamedTuple):
    start: int
    end: int
    closed: bool


def protected_spans(text: str) -> list[tuple[int, int]]:
    """Where each outermost block starts and ends in `text`, tags included."""
    return [(block.start, block.end) for block in find_blocks(text)[0]]


def split_instructions(text: str) -> tuple[list[str], str]:
    """What each block says, without its tags, and the text outside the blocks."""
    spans = protected_spans(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    said = (TAG.sub("", text[start:end]).strip() for start, end in spans)
    return list(filter(None, said)), "".join(
        text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )


def find_blocks(text: str) -> tuple[list[Block], list[int]]:
    """The outermost blocks, and the positions of closing tags that close nothing."""
    blocks, strays = [], []
    start = depth = 0
    for tag in TAG.finditer(text):
        if not tag[1]:
            start = start if depth else tag.start()
            depth += 1
        elif not depth:
            strays.append(tag.start())
        else:
            depth -= 1
            if not depth:
                blocks.append(Block(start, tag.end(), closed=True))
    if depth:
        blocks.append(Block(start, len(text), closed=False))
    return blocks, strays


def check_agent_edit(old: str, new: str) -> None:
    """Raises unless `new` has exactly the blocks of `old`, in the same order. Line ends are the file's own affair."""
    old, new = plain(old), plain(new)
    (old_blocks, old_strays), (new_blocks, new_strays) = find_blocks(old), find_blocks(new)
    before = [old[block.start : block.end] for block in old_blocks]
    after = [new[block.start : block.end] for block in new_blocks]
    for at, (was, now) in enumerate(zip_longest(before, after)):
        if was == now:
            continue
        if was is None or (len(after) > len(before) and was in after[at:]):
            raise _refusal("adds a permanent instruction", new, new_blocks[at].start)
        if not old_blocks[at].closed:
            reason = "changes text protected to the end of the file by the unclosed permanent instruction"
        elif len(after) < len(before) and (now is None or now in before[at:]):
            reason = "removes the permanent instruction"
        elif sorted(before) == sorted(after):
            reason = "reorders the permanent instruction"
        elif not new_blocks[at].closed:
            reason = "unbalances the tags of the permanent instruction"
        else:
            reason = "changes the permanent instruction"
        raise _refusal(reason, old, old_blocks[at].start)
    if len(new_strays) != len(old_strays):
        text, strays = (new, new_strays) if len(new_strays) > len(old_strays) else (old, old_strays)
        raise _refusal("adds or removes an unmatched </permanent_instruction>", text, strays[-1])


def _refusal(reason: str, text: str, position: int) -> MnemoError:
    line = text.count("\n", 0, position) + 1
    return MnemoError(f"this edit {reason} at line {line}: only the owner may do that")
