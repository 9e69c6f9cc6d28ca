"""Which channel a text goes to, and why."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from mnemo.core import learning, topics
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import PERSONAL, Channel
from mnemo.core.retention import DEFAULT_DAYS
from mnemo.core.text import shorten, spell_channel, suggestion
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.gate import clean
from mnemo.gate.matching import applying, comparable, has_word
from mnemo.gate.projects import Project

DEFAULT = "default"
FIRST_CHANNELS: list[dict[str, object]] = [
    {"name": "general", "description": "Whatever belongs nowhere else", "retention_days": 30, "purpose": DEFAULT},
    {"name": "work", "description": "Your work", "retention_days": 365, "purpose": None},
    {"name": "personal", "description": "Facts about you", "retention_days": None, "purpose": PERSONAL},
]


class Route(NamedTuple):
    channel: Channel
    reason: str


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a text comes from."""

    app: str | None = None
    project: Project | None = None


NOWHERE = Origin()


class Router:
    """A snapshot of the channels: make one for each transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._load()
        self.rules = db.scope.rules()
        active = self._by_id.get(db.scope.state().active_channel or 0)
        self.active = None if active is None or self.follow(active).archived else self.follow(active)

    def find(self, name: str) -> Channel | None:
        name = name if name in self._by_name else spell_channel(name)
        return self._by_name.get(name) or (self._by_purpose[DEFAULT] if name == DEFAULT else None)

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
        if (channel := self.find(name)) is None:
            self._add(change, name=clean.channel_name(name), retention_days=DEFAULT_DAYS)
        channel = self.follow(channel or self.get(name))
        if channel.archived:
            raise MnemoError(f"channel {channel.name} is archived: restore it first")
        return Route(channel, "by choice")

    def by_content(
        self, text: str, topic: str | None, origin: Origin = NOWHERE, change: Recorder | None = None
    ) -> Route:
        """With `change`, a git project that has no channel yet gets one."""
        if self.active:
            return Route(self.active, "as the active channel")
        if route := self._by_wording(text, origin.app):
            return route
        place = self._of_project(origin.project, change) or Route(self.default, "by default")
        return self._about_the_user(text, topic, place.channel) or place

    def from_conversation(self, text: str, topic: str, conversation_channel: str) -> Route:
        """A fact stays with its conversation if that is guarded, or in a channel that a person chose."""
        channel = self.follow(self.get(conversation_channel))
        with_it = Route(channel, "with its conversation")
        if channel.guarded or (channel.purpose is None and not channel.archived):
            return with_it
        place = Route(self.default, "by default") if channel.archived else with_it
        return self._by_wording(text, None) or self._about_the_user(text, topic, place.channel) or place

    def keyword_matches(self, text: str) -> list[tuple[Channel, list[str]]]:
        """Whole words in any case. The highest priority first, and then the most keywords."""
        lowered = comparable(text) if self._with_keywords else ""
        found = [
            (channel, words)
            for channel in self._with_keywords
            if (words := [keyword for keyword in channel.keywords if has_word(lowered, comparable(keyword))])
        ]
        return sorted(found, key=lambda match: (-match[0].priority, -len(match[1])))

    def has_channel(self, project: Project) -> bool:
        return _purpose(project) in self._by_purpose

    def _by_wording(self, text: str, app: str | None) -> Route | None:
        for rule in applying(self.rules.routing, text, app):
            if (named := self.find(rule.route_to or "")) and not self.follow(named).archived:
                return Route(self.follow(named), f"by the rule in {rule.place}")
        return next((Route(each, f'by keyword "{words[0]}"') for each, words in self.keyword_matches(text)), None)

    def _about_the_user(self, text: str, topic: str | None, otherwise: Channel) -> Route | None:
        if topic not in (topics.ABOUT_ME, topics.PREFERENCES) or otherwise.guarded:
            return None
        personal = None if learning.is_local(text, topic, otherwise, self.rules) else self._open(PERSONAL)
        return Route(personal, "as a fact about you") if personal else None

    def _of_project(self, project: Project | None, change: Recorder | None) -> Route | None:
        if project and change and not self.has_channel(project):
            names = (project.name if number == 1 else f"{project.name}-{number}" for number in count(1))
            name = next(name for name in names if self.find(name) is None and name != clean.AUTO)
            self._add(change, name=name, description="A git project", retention_days=None, purpose=_purpose(project))
        channel = self._open(_purpose(project)) if project else None
        return Route(channel, "with its git project") if channel else None

    def _open(self, purpose: str) -> Channel | None:
        channel = self._by_purpose.get(purpose)
        return None if channel is None or self.follow(channel).archived else self.follow(channel)

    def _add(self, change: Recorder, **values: object) -> None:
        self._db.channels.add(change, **values)
        self._load()

    def _load(self) -> None:
        self.channels = channels = self._db.channels.all()
        self._by_id = {channel.id: channel for channel in channels}
        self._by_name = {channel.name: channel for channel in channels}
        self._by_purpose = {channel.purpose: channel for channel in channels}
        self._with_keywords = [channel for channel in channels if channel.keywords and not channel.archived]


def _purpose(project: Project) -> str:
    return f"project:{project.identity}"
