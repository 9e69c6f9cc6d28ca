"""The figures, as values."""

from dataclasses import dataclass
from datetime import datetime

from mnemo.analytics.periods import Period

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_SPELLINGS = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m", "quarter": "%Y-%m", "year": "%Y"}


@dataclass(frozen=True, slots=True)
class ChannelFigures:
    name: str
    notes: int  # active ones
    conversations: int
    messages: int


@dataclass(frozen=True, slots=True)
class Step:
    """One column of the growth chart: what was added in it, and how much there then was."""

    unit: str  # day, week, month, quarter or year
    start: datetime
    end: datetime | None  # the last one has none
    notes: int
    messages: int
    total_notes: int
    total_messages: int

    @property
    def label(self) -> str:
        if self.unit == "quarter":
            return f"{self.start.year} Q{(self.start.month + 2) // 3}"
        return self.start.strftime(_SPELLINGS[self.unit])


@dataclass(frozen=True, slots=True)
class HeatMap:
    """By weekday, from Monday, and then by hour, in local time."""

    notes: list[list[int]]
    messages: list[list[int]]

    @property
    def both(self) -> list[list[int]]:
        return [list(map(sum, zip(*day, strict=True))) for day in zip(self.notes, self.messages, strict=True)]


@dataclass(frozen=True, slots=True)
class Learning:
    proposed: int
    accepted: int
    rejected: int

    @property
    def summary(self) -> str:
        decided = self.accepted + self.rejected
        return f"{self.accepted / decided:.0%} of those decided were accepted" if decided else "none decided yet"


@dataclass(frozen=True, slots=True)
class RecalledNote:
    id: int
    text: str  # a private or encrypted channel's is not given
    channel: str
    uses: int


@dataclass(frozen=True, slots=True)
class Storage:
    note_characters: int
    message_characters: int
    store_bytes: int  # of the whole file, which all agents and users share
    backups: int
    backup_bytes: int


@dataclass(frozen=True, slots=True)
class Figures:
    period: Period
    since: datetime | None
    by_channel: list[ChannelFigures]
    growth: list[Step]
    heat_map: HeatMap
    undated_messages: int  # these are in no step and no hour
    learning: Learning
    most_recalled: list[RecalledNote]
    never_recalled: int
    expiring_soon: int
    storage: Storage
