"""Making, changing, archiving and clearing channels."""

from collections.abc import Iterable
from typing import Any

from mnemo.core.choices import choose
from mnemo.core.errors import MnemoError
from mnemo.core.model import Channel, Outcome, Privacy, State
from mnemo.core.retention import DEFAULT_DAYS, parse_retention
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.gate import clean
from mnemo.gate.routing import Router

_WITH_ITS_CHANNEL = "its channel was archived"


class Channels:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Channel]:
        """By name, archived ones included."""
        return self._db.channels.all()

    def get(self, name: str) -> Channel:
        return Router(self._db).get(name)

    def create(
        self,
        name: str,
        *,
        description: str | None = None,
        keywords: Iterable[str] | None = None,
        retention: str | None = None,
        privacy: str | None = None,
    ) -> Outcome:
        values = {"retention_days": DEFAULT_DAYS, **_settings(description, keywords, retention, privacy)}
        with self._db.journal.record() as change:
            name = self._free_name(name)
            self._db.channels.add(change, name=name, **values)
            return change.finish(f"Created channel {name}")

    def edit(
        self,
        name: str,
        *,
        rename: str | None = None,
        description: str | None = None,
        keywords: Iterable[str] | None = None,
        retention: str | None = None,
        privacy: str | None = None,
    ) -> Outcome:
        """Changes what is given."""
        values = _settings(description, keywords, retention, privacy)
        with self._db.journal.record() as change:
            channel = self.get(name)
            summary = f"Changed channel {channel.name}"
            if rename is not None and clean.channel_name(rename) != channel.name:
                values["name"] = self._free_name(rename)
                summary = f"Renamed channel {channel.name} to {values['name']}"
            changed = values and self._db.channels.update(change, [channel.id], **values)
            return change.finish(summary if changed else "Nothing changed")

    def rename(self, name: str, new_name: str) -> Outcome:
        return self.edit(name, rename=new_name)

    def archive(self, name: str) -> Outcome:
        """Archives the channel with its notes. Its conversations stay searchable."""
        with self._db.journal.record() as change:
            router = Router(self._db)
            channel = router.get(name)
            if channel.archived:
                raise MnemoError(f"channel {channel.name} is archived already")
            if channel.id == router.default.id:
                raise MnemoError(f"{channel.name} takes the notes that belong nowhere else, so it cannot be archived")
            notes = self._db.notes.in_channels([channel.id], State.ACTIVE)
            self._db.notes.update(change, notes, state=State.ARCHIVED, state_reason=_WITH_ITS_CHANNEL)
            self._db.channels.update(change, [channel.id], archived=True)
            return change.finish(f"Archived channel {channel.name} and its {counted(len(notes), 'note')}", notes)

    def restore(self, name: str) -> Outcome:
        with self._db.journal.record() as change:
            channel = self.get(name)
            notes = self._db.notes.in_channels([channel.id], State.ARCHIVED, _WITH_ITS_CHANNEL)
            if not channel.archived and not notes:
                raise MnemoError(f"channel {channel.name} is not archived")
            self._db.notes.update(change, notes, state=State.ACTIVE, state_reason=None, touched=change.time)
            self._db.channels.update(change, [channel.id], archived=False, merged_into=None)
            return change.finish(f"Restored channel {channel.name} and its {counted(len(notes), 'note')}", notes)

    def clear(self, name: str) -> Outcome:
        """Forgets the channel's active notes."""
        with self._db.journal.record() as change:
            channel = self.get(name)
            notes = self._db.notes.in_channels([channel.id], State.ACTIVE)
            self._db.notes.update(change, notes, state=State.FORGOTTEN)
            return change.finish(f"Cleared channel {channel.name}: forgot {counted(len(notes), 'note')}", notes)

    def _free_name(self, name: str) -> str:
        name = clean.channel_name(name)
        if taken := Router(self._db).find(name):
            raise MnemoError(f"there is already {'an archived' if taken.archived else 'a'} channel named {name}")
        return name


def distinct_keywords(keywords: Iterable[str | None]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for keyword in filter(None, keywords):
        spellings.setdefault(keyword.casefold(), keyword)
    return tuple(spellings.values())


def _settings(
    description: str | None, keywords: Iterable[str] | None, retention: str | None, privacy: str | None
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if description is not None:
        values["description"] = clean.label(description, "a description") or ""
    if keywords is not None:
        listed = keywords.split(",") if isinstance(keywords, str) else keywords
        values["keywords"] = distinct_keywords(clean.label(keyword, "a keyword") for keyword in listed)
    if retention is not None:
        values["retention_days"] = parse_retention(retention)
    if privacy is not None:
        values["privacy"] = choose(Privacy, privacy)
    return values
