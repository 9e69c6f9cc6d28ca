"""What a file reader yields: text as it was found, before the write gate has seen it."""

from dataclasses import dataclass
from datetime import datetime

NO_LINE = 0  # the `line` of something in a JSON document or a zip, where a line number would not help to find it


@dataclass(slots=True)
class IncomingConversation:
    """Shared by its messages. A reader may fill in the title after it has yielded some of them."""

    origin: str  # the format: "plain", "claude-code", "codex", "gemini-cli", "chatgpt", "claude-ai"
    id: str
    title: str | None = None
    folder: str | None = None  # where the agent was working
    in_repository: bool = False  # the transcript says that the folder was in a git repository
    unique_ids: bool = False  # a message id is never reused, so a known id with longer text is a reply that grew
    guest: str | None = None  # the visitor whose conversation it is


@dataclass(frozen=True, slots=True)
class IncomingMessage:
    conversation: IncomingConversation
    line: int
    role: str  # "user" or "assistant"; the plain format may also say "system" or "tool"
    text: str
    id: str | None = None
    speaker: str | None = None
    time: datetime | None = None  # with an offset


@dataclass(frozen=True, slots=True)
class IncomingNote:
    line: int
    text: str
    key: str | None = None
    channel: str | None = None
    topic: str | None = None
    time: datetime | None = None  # with an offset
    tentative: bool = False  # it may since have been deleted where it came from, so a person should review it


@dataclass(frozen=True, slots=True)
class BadRecord:
    """A record that could not be read. The rest of its file still can be."""

    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class LeftOut(BadRecord):
    """Something that was passed over on purpose, and that a report should name. It is no fault of the file."""


Incoming = IncomingMessage | IncomingNote | BadRecord
