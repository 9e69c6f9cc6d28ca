"""Making, changing, archiving and clearing channels."""

from typing import Any

from mnemo.channel_file.sync import ChannelFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import Channel, Outcome, State
from mnemo.core.retention import DEFAULT_DAYS
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.gate import clean
from mnemo.gate.routing import Router
from mnemo.memory.published import what_stays
from mnemo.memory.vault import Vault

_WITH_ITS_CHANNEL = "its channel was archived"


class Channels:
    def __init__(self, db: Database, file: ChannelFile) -> None:
        self._db, self.file = db, file

    def all(self) -> list[Channel]:
        """By name, archived ones included."""
        return self._db.channels.all()

    def get(self, name: str) -> Channel:
        return Router(self._db).get(name)

    def active(self) -> Channel | None:
        return Router(self._db).active

    def use(self, name: str | None) -> Outcome:
        """Sends all new text that names no channel here. None, or "auto", leaves it to the rules again."""
        with self._db.writing():
            router = Router(self._db)
            if name is None or name.strip().lower() == clean.AUTO:
                self._db.scope.set(active_channel=None)
                return Outcome("New text is routed by its content", None)
            if (channel := router.follow(router.get(name))).archived:
                raise MnemoError(f"channel {channel.name} is archived: restore it first")
            self._db.scope.set(active_channel=channel.id)
            return Outcome(f"New text goes to {channel.name}", None)

    def create(self, name: str, **settings: Any) -> Outcome:
        """Takes the settings that channels.yaml does."""
        values = {"retention_days": DEFAULT_DAYS, **_columns(settings)}
        self._check_key(values, None)
        with self.file.mirroring(), self._db.journal.record() as change:
            name = self._free_name(name)
            self._db.channels.add(change, name=name, **values)
            return change.finish(f"Created channel {name}")

    def edit(self, name: str, *, rename: str | None = None, **settings: Any) -> Outcome:
        """Changes what is given."""
        values = _columns(settings)
        self._check_key(values, self.get(name))
        with self.file.mirroring(), self._db.journal.record() as change:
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
            summary = f"Cleared channel {channel.name}: forgot {counted(len(notes), 'note')}"
            return change.finish(summary + what_stays(self._db, notes), notes)

    def _free_name(self, name: str) -> str:
        name = clean.channel_name(name)
        if taken := Router(self._db).find(name):
            raise MnemoError(f"there is already {'an archived' if taken.archived else 'a'} channel named {taken.name}")
        return name

    def _check_key(self, values: dict[str, Any], channel: Channel | None) -> None:
        was = channel is not None and channel.encrypted
        if values.get("encrypted", was) != was and (not was or self._db.scope.state().wrapped_key):
            Vault(self._db).require_key()


def _columns(settings: dict[str, Any]) -> dict[str, Any]:
    from mnemo.channel_file.values import to_columns

    return to_columns(settings)
