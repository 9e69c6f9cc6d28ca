"""Finds the facts in loose Markdown, as people and chat assistants write it.

It goes by lines, not by CommonMark, which would run "•" bullets and dated lines together into one paragraph.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from mnemo.importers.formats.times import time_if_readable

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w-]+:.*\n(?:.*\n){0,200}?)---[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^[ \t]*([\w-]+):[ \t]*(.*)", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)

_FENCE = re.compile(r"(?:`{3,}+|~{3,}+) *+([^`\s]*+)[^`]*+")
_PROSE_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "markdown", "md")
_QUOTE = re.compile(r"^(?:>(?: |$))+")
_RULE = re.compile(r"[-=*_|: ]{3,}")  # also the line under a heading, or under a table's header
_HEADING = re.compile(
    r"(#{1,6})\s+(.*)|(?:\d+[.)] )?(?:\*\*|__)([^*_]{0,59}[^*_.!?])(?:\*\*|__):?|\*([^*]{0,59}[^*.!?])\*"
)
_BULLET = re.compile(r"(?:[-*+–—]\s+|[•◦▪‣●・]\s*|\(?\d{1,4}[.)]\s+|\d{1,4}、|[-*+]$)(?:\[[xX]\]\s+)?")
_DATE = r"\d{4}-\d\d(?:-\d\d)?|[A-Z][a-z]{2,8}\.? (?:\d\d?, )?\d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}|\d\d?/\d\d?/\d{4}"
_NO_DATE = r"(?i:(?:date )?(?:unknown|unavailable|not available)(?: date)?|no date|undated|n/a)"
_DATED = re.compile(rf"[\[(]({_DATE}|{_NO_DATE})[\])][.:]?\s*(?:[-–—]\s+)?|(\d{{4}}-\d\d-\d\d)(?::|\s+[-–—])\s+")
_BOLD = re.compile(r"(?<![\w`*/])\*\*(?=\S)([^*]+)(?<=\S)\*\*(?![*/])")

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-ZÀ-ÞА-Я¿¡])|(?<=[。！？])\s*(?=\w)")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Dr|Mrs?|Ms|Prof|St|Mt|Jr|Sr|Inc|Ltd|vs|e\.g|i\.e)\.$")
_REFERS_BACK = re.compile(r"(?:It|Its|This|That|These|Those|Both|He|His|She|Her|They|Their)\b")


@dataclass(frozen=True, slots=True)
class Fact:
    line: int
    text: str
    listed: bool  # a list item, a dated line or a table's row, rather than prose
    fenced: bool
    heading: str | None  # the nearest above it, unless that is the document's title
    time: datetime | None


@dataclass(slots=True)
class _Block:
    line: int
    parts: list[str]
    indent: int
    listed: bool
    fenced: bool
    heading: str | None


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields, nested ones among them, and the text with blank lines in their place.

    Not read as YAML, which the agents that write these files often break with a colon in a description.
    """
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    fields = {name: value.strip().strip("\"'") for name, value in _FIELD.findall(found[1])}
    return fields, _blanked(found) + text[found.end() :]


def facts(text: str) -> list[Fact]:
    """The items and paragraphs, without their markers. An item under a label takes it: "Allergies: peanuts"."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    blocks = list(_blocks(_COMMENT.sub(_blanked, front_matter(text)[1])))
    found = []
    labels: list[tuple[int, str]] = []  # with their indents
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        written = " ".join(block.parts)
        words = _BOLD.sub(r"\1", written)
        dated = _DATED.match(words)
        words = words[dated.end() :] if dated else words
        while labels and (labels[-1][0] >= block.indent or not block.listed):
            labels.pop()
        if block.listed and following and following.listed and following.indent > block.indent and _is_label(words):
            labels.append((block.indent, words.rstrip(": ")))
        elif any(map(str.isalnum, words)):
            words = ": ".join([*(label for _, label in labels[-2:]), words])
            time = time_if_readable(dated[1] or dated[2]) if dated else None
            found.append(Fact(block.line, words, block.listed, block.fenced, block.heading, time))
    return found


def sentences(prose: str) -> list[str]:
    groups: list[list[str]] = []
    for piece in _SENTENCE_END.split(prose):
        if groups and _ABBREVIATION.search(groups[-1][-1][-8:]):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [" ".join(group) for group in groups]


def statements(prose: str) -> list[str]:
    """Sentences, but one that leans on the sentence before it ("She is four.") stays with that one."""
    groups: list[list[str]] = []
    for sentence in sentences(prose):
        if not groups or not _REFERS_BACK.match(sentence):
            groups.append([])
        groups[-1].append(sentence)
    return [" ".join(group) for group in groups]


def is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _DATED.match(line))


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _is_label(text: str) -> bool:
    return len(text) <= 100 and (text.endswith(":") or (len(text.split()) <= 3 and not re.search(r"[.:。]", text)))


def _blocks(text: str) -> Iterator[_Block]:
    block: _Block | None = None
    heading: str | None = None
    after_blank = False
    for number, indent, line, fenced, above_rule in _lines(text):
        if not line:
            after_blank = True
            continue
        titled = _HEADING.fullmatch(line)
        if block and not titled and not is_item(line) and _continues(block, indent, line, after_blank):
            block.parts.append(line)
            after_blank = False
            continue
        if block:
            yield block
        block, after_blank = None, False
        if titled:
            heading = None if titled[1] == "#" else (titled[2] or titled[3] or titled[4] or "").strip("#*_: ")
        elif line.startswith("|"):
            if not above_rule:
                cells = filter(None, map(str.strip, line.split("|")))
                block = _Block(number, [": ".join(cells)], indent, True, fenced, heading)
        elif above_rule and not is_item(line) and len(line) <= 60 and line[-1].isalnum():
            heading = line
        else:
            bullet = _BULLET.match(line)
            block = _Block(number, [line[bullet.end() :] if bullet else line], indent, is_item(line), fenced, heading)
    if block:
        yield block


def _continues(block: _Block, indent: int, line: str, after_blank: bool) -> bool:
    """Whether the line is the rest of the block: indented under an item, or wrapped in the middle of a sentence."""
    if block.listed and indent > block.indent:
        return True
    last = block.parts[-1]
    is_open = len(last) > 50 and last[-1] not in ".!?:|"
    return is_open and not after_blank and (line[0].islower() or last[-1] == ",")


def _lines(text: str) -> Iterator[tuple[int, int, str, bool, bool]]:
    """Each line's number, indent and words, whether it is fenced, and whether a rule follows. Code comes blank."""
    lines = text.split("\n")
    language: str | None = None
    for number, (written, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), start=1):
        written = _QUOTE.sub("", written).expandtabs(4)
        line = written.strip()
        if fence := _FENCE.fullmatch(line):
            language = fence[1].lower() if language is None else None
        if fence or _RULE.fullmatch(line) or (language or "") not in _PROSE_LANGUAGES:
            line = ""
        indent = len(written) - len(written.lstrip())
        yield number, indent, line, language is not None, bool(following.strip() and _RULE.fullmatch(following))
