"""Which channel a text goes to, and why."""

import re
from dataclasses import dataclass
from itertools import count

from mnemo.core import topics
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import Channel, Privacy
from mnemo.core.retention import DEFAULT_DAYS
from mnemo.core.text import shorten, spell_channel, suggestion
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.gate import clean
from mnemo.gate.projects import Project

DEFAULT = "default"
PERSONAL = "personal"
FIRST_CHANNELS: list[dict[str, object]] = [
    {"name": "general", "description": "Whatever belongs nowhere else", "retention_days": 30, "purpose": DEFAULT},
    {"name": "work", "description": "Your work", "retention_days": 365, "purpose": None},
    {"name": "personal", "description": "Facts about you", "retention_days": None, "purpose": PERSONAL},
]


@dataclass(frozen=True, slots=True)
class Route:
    channel: Channel
    reason: str


class Router:
    """A snapshot of the channels: make one for each transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._load()

    def find(self, name: str) -> Channel | None:
        return self._by_name.get(spell_channel(name))

    def get(self, name: str) -> Channel:
        if channel := self.find(name):
            return channel
        raise NotFoundError(f'there is no channel "{shorten(name, 64)}"{suggestion(name, self._by_name)}')

    def follow(self, channel: Channel) -> Channel:
        """Whatever was addressed to a merged channel goes to the one that it was merged into."""
        seen = {channel.id}
        while channel.merged_into is not None and channel.merged_into not in seen:
            channel = self._by_id[channel.merged_into]
            seen.add(channel.id)
        return channel

    @property
    def default(self) -> Channel:
        return self.follow(self._by_purpose[DEFAULT])

    def chosen(self, change: Recorder, name: str) -> Route:
        """The channel that the writer named, made if need be."""
        if self.find(name) is None:
            self._add(change, name=clean.channel_name(name), retention_days=DEFAULT_DAYS)
        channel = self.follow(self.get(name))
        if channel.archived:
            raise MnemoError(f"channel {channel.name} is archived: restore it first")
        return Route(channel, "by choice")

    def by_content(self, text: str, topic: str, otherwise: Route | None = None) -> Route:
        if route := self._by_keyword(text):
            return route
        if topic in (topics.ABOUT_ME, topics.PREFERENCES) and (personal := self._open(PERSONAL)):
            return Route(personal, "as a fact about you")
        return otherwise or Route(self.default, "by default")

    def from_conversation(self, text: str, topic: str, conversation_channel: str) -> Route:
        """A fact stays with its conversation if that is private, or in a channel that a person chose."""
        channel = self.follow(self.get(conversation_channel))
        with_it = Route(channel, "with its conversation")
        if channel.privacy == Privacy.PRIVATE or (channel.purpose is None and not channel.archived):
            return with_it
        return self.by_content(text, topic, None if channel.archived else with_it)

    def for_conversation(self, change: Recorder, opening: str, project: Project | None) -> Channel:
        if route := self._by_keyword(opening):
            return route.channel
        if project is None:
            return self.default
        purpose = f"project:{project.identity}"
        if purpose not in self._by_purpose:
            names = (project.name if number == 1 else f"{project.name}-{number}" for number in count(1))
            name = next(name for name in names if name not in self._by_name)
            self._add(change, name=name, description="A git project", retention_days=None, purpose=purpose)
        return self.follow(self._by_purpose[purpose])

    def _by_keyword(self, text: str) -> Route | None:
        """The channel with the most keywords in the text, as whole words in any case."""
        lowered = text.casefold() if self._with_keywords else ""
        best: tuple[Channel, list[str]] | None = None
        for channel in self._with_keywords:
            found = [keyword for keyword in channel.keywords if _has_word(lowered, keyword.casefold())]
            if len(found) > (len(best[1]) if best else 0):
                best = channel, found
        return Route(best[0], f'by keyword "{best[1][0]}"') if best else None

    def _open(self, purpose: str) -> Channel | None:
        channel = self.follow(self._by_purpose[purpose])
        return None if channel.archived else channel

    def _add(self, change: Recorder, **values: object) -> None:
        self._db.channels.add(change, **values)
        self._load()

    def _load(self) -> None:
        channels = self._db.channels.all()
        self._by_id = {channel.id: channel for channel in channels}
        self._by_name = {channel.name: channel for channel in channels}
        self._by_purpose = {channel.purpose: channel for channel in channels}
        self._with_keywords = [channel for channel in channels if channel.keywords and not channel.archived]


def _has_word(text: str, word: str) -> bool:
    # Scripts without spaces have no word boundaries to look for.
    letter = r"[0-9a-z_\u00c0-\u052f]"
    return word in text and re.search(rf"(?<!{letter}){re.escape(word)}(?!{letter})", text) is not None
