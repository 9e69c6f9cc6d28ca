"""The things that mnemo keeps, as the values that the store hands out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from mnemo.core.moments import Moment

DEFAULT_AGENT = "default"
DEFAULT_USER = "owner"
ANONYMOUS = "anonymous"  # the user of whom nothing is kept
EVERYONE = ""  # the "user" whose notes are an agent's shared memory
PERSONAL = "personal"  # the purpose of the channel that takes facts about the user
LOCKED = "[locked]"  # stands for encrypted text until it is unlocked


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
    AGENT = "agent"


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
    HELD = "held"  # the queue was full of better ones


class Kind(StrEnum):
    """What accepting a proposal does."""

    NOTE = "note"
    REVISION = "revision"  # rewords the note that it replaces
    FLAGGED = "flagged"  # saves a note that looked like prompt injection
    DUPLICATE = "duplicate"  # merges two notes
    REPLACEMENT = "replacement"  # archives a note in favour of a newer one
    SHARE = "share"  # copies a note to the agent's shared memory
    PROFILE = "profile"  # changes USER.md
    TRAIT = "trait"  # changes SOUL.md


class Work(StrEnum):
    """The kinds of change that are looked for in the journal."""

    OTHER = ""
    IMPORT = "import"
    FOLLOWING = "following"  # an import from a followed folder
    CONSOLIDATION = "consolidation"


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
    vouched: bool  # a person wrote, accepted, imported or changed it, so the cap never takes it
    successor: int | None  # the note that it was archived in favour of
    shared: bool  # it is in the agent's shared memory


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
    guest: str | None = None  # whose conversation it is, if not the user's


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
    guest: str | None = None  # only what this visitor may see
    without: tuple[str, ...] = ()  # notes that hold one of these are left out


@dataclass(frozen=True, slots=True)
class Channel:
    id: int
    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    retention_days: int | None = None  # None keeps notes forever
    privacy: Privacy = Privacy.NORMAL
    purpose: str | None = None  # what is routed here besides keywords; it stays with the channel through a rename
    archived: bool = False
    merged_into: int | None = None
    notes: int = 0  # active ones
    priority: int = 0  # settles a tie between keywords
    auto_archive: bool = True  # False leaves expired notes in use
    auto_accept: bool = False  # confident proposals become notes unasked
    backup: bool = True
    encrypted: bool = False
    style: str = ""
    learn_style: bool = True
    capture: tuple[str, ...] = ()  # what is proposed from its conversations; empty for the usual
    share_with: tuple[str, ...] = ()  # the channels whose searches cover this one too
    style_preferences: Mapping[str, str] = field(default_factory=dict, hash=False)
    learning: Mapping[str, float] = field(default_factory=dict, hash=False)
    global_learning: Mapping[str, bool] = field(default_factory=dict, hash=False)

    @property
    def guarded(self) -> bool:
        """Its text is never proposed, shared, shown to a guest or sent to a model."""
        return self.encrypted or self.privacy == Privacy.PRIVATE


@dataclass(frozen=True, slots=True)
class Proposal:
    id: int
    kind: Kind
    text: str
    key: str | None
    topic: str
    importance: float
    confidence: float
    sources: tuple[str, ...]
    said: datetime
    skipped: bool
    replaces: int | None  # the note that it rewords or archives
    about: int | None  # the note that it keeps or shares
    author: Author
    reason: str | None  # why it needs a person
    details: Mapping[str, Any] = field(hash=False)  # what else accepting it needs

    @property
    def needs_a_look(self) -> bool:
        """Accepting everything leaves out what is flagged, would be shared, or would bring back an older fact."""
        return self.reason is not None and self.kind not in (Kind.NOTE, Kind.DUPLICATE, Kind.REPLACEMENT)


@dataclass(frozen=True, slots=True)
class Change:
    """One entry of the journal. Its summary never quotes a note, so an erase has nothing to remove from it."""

    id: int
    summary: str
    time: datetime
    undone: bool
    automatic: bool  # made by mnemo itself, as when notes expire
    final: bool  # an erase
    work: Work


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an operation did."""

    summary: str
    change: int | None  # for `undo`; None when nothing changed, or when it cannot be undone
    notes: tuple[int, ...] = ()
