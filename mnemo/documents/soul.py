"""SOUL.md: a persona, and a log of dated traits in Yachiyo's layout."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.text import counted, shorten, storable
from mnemo.documents.lines import BOM, Change, apply
from mnemo.documents.page import Page

TITLE = "Evolved Traits"
DEFAULT_SOUL = f"# SOUL\n\n## Rules\n\n## {TITLE}\n"
DEFAULT_CAP = 20
KEY_LENGTH = 6
STAMP = "last_updated:"
DAY_HEADING = re.compile(r"###\s+(\d{4}-\d\d-\d\d)$")
DAY_PREFIX = re.compile(r"\[(\d{4}-\d\d-\d\d)\]")  # how some other programs date a trait


@dataclass(frozen=True)
class Trait:
    key: str
    text: str
    date: date | None
    line: int  # from 1
    protected: bool


@dataclass(frozen=True)
class Soul:
    persona: str
    traits: list[Trait]


@dataclass
class _Day:
    date: date | None  # None for the bullets ahead of the first date heading
    start: int
    end: int
    bullets: dict[int, str] = field(default_factory=dict)


class _Log:
    """The trait section of a text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.page = Page(text)
        self.section = next((lines for title, lines in self.page.sections if title == TITLE), range(0))
        self.days = [_Day(None, self.section.start, self.section.stop)]
        self.copies: dict[str, list[int]] = {}  # a trait may be written on several days
        self.dates: dict[str, date | None] = {}
        for at in self.section:
            line, day = self.page.structure[at], self.days[-1]
            if line.startswith("- "):
                day.bullets[at] = trait = line[2:].strip()
                self.copies.setdefault(trait, []).append(at)
                self.dates.setdefault(trait, day.date or _date(DAY_PREFIX, trait))
            elif heading := _date(DAY_HEADING, line):
                day.end = at
                self.days.append(_Day(heading, at, self.section.stop))

    def keys(self) -> dict[str, str]:
        """The traits by key: the shortest start of the hash that no earlier trait has."""
        traits: dict[str, str] = {}
        for trait in self.copies:
            digest = hashlib.sha256(trait.encode(errors="replace")).hexdigest()
            length = KEY_LENGTH
            while digest[:length] in traits and length < len(digest):
                length += 1
            traits[digest[:length]] = trait
        return traits

    def find(self, key: str) -> str:
        trait = self.keys().get(key.strip().lower())
        if trait is None:
            raise NotFoundError(f"no trait has the key {shorten(key, 70)}")
        return trait

    def changed(self, changes: list[Change], now: datetime) -> str:
        """The text with the changes made, and their time in the front matter."""
        stamp = f"{STAMP} {now.astimezone(UTC).isoformat(timespec='milliseconds').replace('+00:00', 'Z')}"
        page = self.page
        if not page.body:
            return apply(self.text, [Change(0, 0, ["---", stamp, "---", ""]), *changes])
        at = next((at for at in range(page.body) if page.lines[at].startswith(STAMP)), None)
        change = Change(page.body - 1, page.body - 1, [stamp]) if at is None else Change(at, at + 1, [stamp])
        return apply(self.text, changes if change.start in page.protected else [change, *changes])


def parse_soul(text: str) -> Soul:
    log = _Log(text)
    page, traits = log.page, []
    for key, trait in log.keys().items():
        lines = log.copies[trait]
        traits.append(Trait(key, trait, log.dates[trait], lines[0] + 1, not page.protected.isdisjoint(lines)))
    # The log is usually last, so what a person adds to the end of the file lands in it. That is persona too.
    listed = {at for day in log.days for at in (day.start, *day.bullets)} if log.section else set()
    gaps = {at for at in log.section if page.is_blank(at) and at - 1 in listed}
    return Soul(page.without((listed | gaps) - page.protected), traits)


def spell_trait(trait: str) -> str:
    """A trait as it is saved: on one line."""
    parts = storable(trait).replace(BOM, "").splitlines()
    if not (spelt := " ".join(part.strip() for part in parts if part.strip())):
        raise MnemoError("a trait cannot be empty")
    return spelt


def add_trait(text: str, trait: str, now: datetime, cap: int = DEFAULT_CAP) -> str:
    log, trait, today = _Log(text or DEFAULT_SOUL), spell_trait(trait), now.astimezone(UTC).date()
    if trait not in log.copies and len(log.copies) >= cap:
        listed = "; ".join(f"{key} {shorten(other, 40)}" for key, other in list(log.keys().items())[:DEFAULT_CAP])
        raise MnemoError(f"the soul holds at most {counted(cap, 'trait')}; remove one first: {listed}")
    if any(day.date == today and trait in day.bullets.values() for day in log.days):
        return text
    return log.changed([_addition(log, f"- {trait}", today)], now)


def remove_trait(text: str, key: str, now: datetime) -> str:
    log = _Log(text)
    page, gone = log.page, set(log.copies[log.find(key)])
    for day in log.days[1:]:
        filled = [at for at in range(day.start + 1, day.end) if not page.is_blank(at)]
        if filled and gone.issuperset(filled):
            # An emptied day goes too, with the blank line that set it apart.
            gone.update(range(day.start, filled[-1]))
            if page.is_blank(day.start - 1) and day.start - 1 not in gone:
                gone.add(day.start - 1)
            elif filled[-1] + 1 < day.end < log.section.stop:
                gone.add(filled[-1] + 1)
    return log.changed([Change(at, at + 1, []) for at in gone], now)


def edit_trait(text: str, key: str, new: str, now: datetime) -> str:
    """The trait keeps its place and date. Its key follows its text."""
    log = _Log(text)
    old, new = log.find(key), spell_trait(new)
    if new == old:
        return text
    if new in log.copies:
        raise MnemoError(f"line {log.copies[new][0] + 1} already has that trait")
    return log.changed(
        [Change(at, at + 1, [new.join(log.page.lines[at].rsplit(old, 1))]) for at in log.copies[old]], now
    )


def _addition(log: _Log, bullet: str, today: date) -> Change:
    page = log.page
    if not log.section:
        return page.append([f"## {TITLE}", f"### {today}", bullet])
    for day in (day for day in reversed(log.days) if day.date == today):
        after = max(day.bullets, default=day.start) + 1
        while after < day.end and page.lines[after][:1].isspace() and not page.is_blank(after):
            after += 1  # the rest of a wrapped bullet
        if gap := page.free_gap([*range(after, day.start, -1), *range(after, day.end + 1)]):
            return Change(gap, gap, [bullet])
    change = page.append([f"### {today}", bullet], log.section)
    # Yachiyo leaves no blank line under the section's heading.
    return change._replace(lines=change.lines[1:]) if change.start == log.section.start + 1 else change


def _date(pattern: re.Pattern[str], line: str) -> date | None:
    if match := pattern.match(line):
        with suppress(ValueError):
            return date.fromisoformat(match[1])
    return None
