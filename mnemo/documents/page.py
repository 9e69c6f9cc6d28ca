"""The outline of a Markdown text: which lines are structure, which are protected, and where new ones may go."""

import re
from collections.abc import Iterable
from functools import cached_property

from mnemo.core.errors import MnemoError
from mnemo.documents.lines import Change, plain, split_lines
from mnemo.documents.protection import find_blocks

FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
FIELD = re.compile(r"[\w-]+ *:")
HEADING = re.compile(r"##[ \t]")
USUAL_TITLE = re.compile(r"\A# (SOUL|USER|Group)$", re.MULTILINE)


class Page:
    """Lines count from 0. Gap `n` is the place just above line `n`."""

    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)
        self.body = _front_matter_length(self.lines)
        self.structure = [""] * len(self.lines)  # trimmed lines; empty in front matter, code fences and comments
        self.protected: set[int] = set()
        self._sealed: set[int] = set()  # gaps within a fence, a comment or a protected block
        self._unclosed: int | None = None  # where a fence or comment that never ends begins
        self._read_structure()
        self._read_protection(plain(text))

    @cached_property
    def sections(self) -> list[tuple[str, range]]:
        """Each level-2 heading's title, with its lines, the heading first."""
        starts = [at for at, line in enumerate(self.structure) if line[:1] == "#" and HEADING.match(line)]
        ends = [*starts[1:], len(self.lines)]
        return [(self.structure[at][2:].strip(), range(at, end)) for at, end in zip(starts, ends, strict=False)]

    def without(self, left_out: Iterable[int]) -> str:
        """The Markdown after the front matter, less some lines."""
        skipped = {*range(self.body), *left_out}
        kept = ("" if line.isspace() else line for at, line in enumerate(self.lines) if at not in skipped)
        return "\n".join(kept).strip("\n")

    def is_blank(self, at: int) -> bool:
        return not (0 <= at < len(self.lines) and self.lines[at].strip())

    def free_gap(self, gaps: Iterable[int]) -> int | None:
        """The first gap that follows some text and is outside fences, comments and protected blocks."""
        return next((gap for gap in gaps if gap not in self._sealed and not self.is_blank(gap - 1)), None)

    def append(self, lines: list[str], section: range | None = None) -> Change:
        """Adds a paragraph at the end of a section, or of the text."""
        gap = self.free_gap(range(section.stop, section.start, -1)) if section else None
        if gap is None:
            gap = section.stop if section else len(self.lines)
            if self._unclosed is not None and gap > self._unclosed:
                raise MnemoError(f"line {self._unclosed + 1}: close this code fence or comment, so text can follow it")
        above, below = ([] if self.is_blank(at) else [""] for at in (gap - 1, gap))
        return Change(gap, gap, above + lines + below)

    def _read_structure(self) -> None:
        closer = ""  # what ends the fence or comment in hand
        for at, line in enumerate(map(str.strip, self.lines[self.body :]), self.body):
            if closer:
                if closer in line if closer == "-->" else line.startswith(closer) and not line.strip(closer[0]):
                    closer, self._unclosed = "", None
            elif line[:1] not in "`~<":
                self.structure[at] = line
            elif fence := FENCE.match(line):
                closer, self._unclosed = fence[0], at
            elif not line.startswith("<!--"):
                self.structure[at] = line
            elif "-->" not in line:
                closer, self._unclosed = "-->", at
            if closer:
                self._sealed.add(at + 1)

    def _read_protection(self, text: str) -> None:
        last = position = 0
        for block in find_blocks(text)[0]:
            first = last + text.count("\n", position, block.start)
            last = first + text.count("\n", block.start, block.end)
            position = block.end
            self.protected.update(range(first, last + 1))
            self._sealed.update(range(first + 1, (last if block.closed else len(self.lines)) + 1))


def gist(prose: str) -> str:
    """Without the file's usual title and its empty stretches. Headings alone, as in a new file, say nothing."""
    prose = re.sub(r"\n{3,}", "\n\n", USUAL_TITLE.sub("", prose)).strip("\n")
    return prose if any(line.strip() and not line.startswith("#") for line in prose.split("\n")) else ""


def _front_matter_length(lines: list[str]) -> int:
    if not lines or lines[0].rstrip() != "---":
        return 0
    end = next((at for at in range(1, len(lines)) if lines[at].rstrip() == "---"), 0)
    # Prose between two horizontal rules is not front matter.
    first = next((line for line in lines[1:end] if line.strip() and not line.startswith("#")), None)
    return end + 1 if end and (first is None or FIELD.match(first)) else 0
