"""The things that mnemo keeps, as the values that the store hands out."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from mnemo.core.moments import Moment

DEFAULT_AGENT = "default"
DEFAULT_USER = "owner"


class Tier(StrEnum):
    EPHEMERAL = "ephemeral"  # seven days
    MUTABLE = "mutable"  # the channel's retention
    PERMANENT = "permanent"  # never expires, cannot be edited


class State(StrEnum):
    ACTIVE = "active"
    ARCHIVED = "archived"
    FORGOTTEN = "forgotten"


class Author(StrEnum):
    PERSON = "person"
    IMPORT = "import"
    DISTILLER = "distiller"


class Privacy(StrEnum):
    NORMAL = "normal"
    PRIVATE = "private"  # left out of search unless asked for


class Order(StrEnum):
    NEWEST = "newest"  # pinned notes first
    OLDEST = "oldest"
    TEXT = "text"
    KEY = "key"


class Strategy(StrEnum):
    """What a merge does with notes that overlap."""

    KEEP_ALL = "keep-all"
    DROP_DUPLICATES = "drop-duplicates"
    NEWEST_WINS = "newest-wins"  # on a key; drops duplicates too


class Decision(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    OUTDATED = "outdated"  # the user has since said something newer about the same key
    WITHDRAWN = "withdrawn"  # its conversation has since been marked private


@dataclass(frozen=True, slots=True)
class Note:
    id: int
    text: str
    channel: str
    key: str | None
    topic: str
    tier: Tier
    pinned: bool
    importance: float
    state: State
    state_reason: str | None
    author: Author
    routed: str  # why it is in its channel
    revision: int
    sources: tuple[str, ...]  # message refs
    created: datetime
    updated: datetime
    expires: datetime | None
    uses: int  # how often it was recalled
    recalled: datetime | None


@dataclass(frozen=True, slots=True)
class View:
    """Which notes to list, and in what order."""

    channel: str | None = None
    state: State = State.ACTIVE
    key: str | None = None
    prefix: str | None = None
    order: Order = Order.NEWEST
    by_topic: bool = False


@dataclass(frozen=True, slots=True)
class Revision:
    """An earlier wording of a note."""

    number: int
    text: str
    replaced: datetime


@dataclass(frozen=True, slots=True)
class Message:
    ref: str
    conversation: str
    title: str | None
    position: int
    id: str | None  # the one it was imported with
    role: str
    speaker: str | None
    text: str
    time: datetime | None
    channel: str
    conversation_ref: str
    private: bool  # its conversation is marked so, or is in a private channel


@dataclass(frozen=True, slots=True)
class Conversation:
    ref: str
    name: str  # the one it was imported with
    title: str | None
    origin: str
    channel: str
    private: bool  # marked so itself
    messages: int
    first: datetime | None
    last: datetime | None


@dataclass(frozen=True, slots=True)
class Where:
    """Which part of the memory a search or a listing covers. Naming a private channel counts as asking for it."""

    channel: str | None = None
    since: Moment = None
    until: Moment = None  # both ends are included
    include_private: bool = False
    include_archived: bool = False


@dataclass(frozen=True, slots=True)
class Channel:
    id: int
    name: str
    description: str
    keywords: tuple[str, ...]
    retention_days: int | None  # None keeps notes forever
    privacy: Privacy
    purpose: str | None  # what is routed here besides keywords; it stays with the channel through a rename
    archived: bool
    merged_into: int | None
    notes: int  # active ones


@dataclass(frozen=True, slots=True)
class Proposal:
    id: int
    kind: str  # "note", or "revision" when accepting it replaces the text of the note with its key
    text: str
    key: str | None
    topic: str
    importance: float
    confidence: float
    sources: tuple[str, ...]
    said: datetime
    skipped: bool
    replaces: int | None


@dataclass(frozen=True, slots=True)
class Change:
    """One entry of the journal. Its summary never quotes a note, so an erase has nothing to remove from it."""

    id: int
    summary: str
    time: datetime
    undone: bool
    automatic: bool  # made by mnemo itself, as when notes expire
    final: bool  # an erase


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an operation did."""

    summary: str
    change: int | None  # for `undo`; None when nothing changed, or when it cannot be undone
    notes: tuple[int, ...] = ()
