"""A command as it was understood, and the answer to it."""

from dataclasses import dataclass
from enum import StrEnum

CONFIRM = "confirm"  # ends a command that is typed again, where nothing can ask
Conversation = tuple[str, str]  # its origin and its id


class Verb(StrEnum):
    RECALL = "recall"
    CHANNEL = "channel"
    SEARCH = "search"
    STATS = "stats"
    EXPORT = "export"
    CLEAR = "clear"
    DELETE = "delete"
    PAUSE = "pause"
    RESUME = "resume"
    PRIVATE = "private"
    HELP = "help"


@dataclass(frozen=True, slots=True)
class Lookup:
    query: str
    channel: str | None = None


@dataclass(frozen=True, slots=True)
class Command:
    verb: Verb
    text: str = ""  # what to search for, the format of an export, or what a saved recall asks of the agent
    channel: str | None = None
    lookups: tuple[Lookup, ...] = ()
    notes: tuple[int, ...] = ()
    confirming: bool = False  # it ends with CONFIRM; whether that counts is for the caller of `run` to say
    unused: str = ""  # words after a command that takes none


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    question: str | None = None  # nothing was done: run it again, confirmed, if the person agrees
    change: int | None = None  # for `undo`
    prompt: bool = False  # the text is for an agent
