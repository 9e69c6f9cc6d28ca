"""Keeps channels.yaml and the store in step. The file is the truth for each setting that it gives."""

from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo.config.files import read_text, replace_text
from mnemo.config.watched import stamp
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.model import Channel
from mnemo.core.retention import DEFAULT_DAYS
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.gate.routing import DEFAULT, FIRST_CHANNELS, Router

if TYPE_CHECKING:
    from mnemo.channel_file.reading import Contents


class ChannelFile:
    def __init__(self, db: Database, path: Path, main: Path) -> None:
        """The conditions in the home's `main` file hold for every agent and user."""
        self._db, self.path, self._paths = db, path, list(dict.fromkeys([main, path]))

    @property
    def problem(self) -> str | None:
        self._db.catch_up()
        return self._db.scope.state().rules_problem

    def catch_up(self) -> None:
        """A file that cannot be read changes nothing, and no new text is taken until it is mended."""
        if self._stamp() != self._db.scope.state().rules_stamp:
            with suppress(StorageError), self._db.writing():  # a read-only store can still be read
                now = self._stamp()
                try:
                    contents = self._read()
                except MnemoError as error:
                    self._db.scope.set(rules_stamp=now, rules_problem=str(error))
                else:
                    self._apply(contents, now)

    @contextmanager
    def mirroring(self) -> Iterator[None]:
        """One transaction, whose changes to channels are written to the file too."""
        with self._db.writing():
            before = {channel.id: channel for channel in self._db.channels.all()}
            yield
            after = {channel.id: channel for channel in self._db.channels.all()}
            pairs = [(before.get(each), after.get(each)) for each in sorted(before.keys() | after.keys())]
            listed = self._db.scope.rules().listed
            if changed := [(old, new) for old, new in pairs if _differences(old, new) or _is_gone(old, new, listed)]:
                self._write(changed)

    def _stamp(self) -> str:
        return " ".join(map(stamp, self._paths)).strip()

    def _read(self) -> "Contents":
        from mnemo.channel_file.reading import read_file

        *others, own = map(read_file, self._paths)
        conditions = [rule for each in (*others, own) for rule in each.rules.conditions]
        return replace(own, rules=replace(own.rules, conditions=conditions))

    def _apply(self, contents: "Contents", now: str) -> None:
        from mnemo.channel_file.values import SETTINGS

        db, earlier = self._db, self._db.scope.rules().listed
        defaults = {setting.column: setting.default for setting in SETTINGS.values()}
        named = [rule.route_to for rule in contents.rules.routing if rule.route_to]
        named += [name for settings in contents.channels.values() for name in settings.get("share_with", ())]
        with db.journal.record(automatic=True) as change:
            router = Router(db)
            for name in dict.fromkeys([*contents.channels, *named]):
                settings, channel = contents.channels.get(name), router.find(name)
                if channel is None:
                    db.channels.add(change, name=name, **{"retention_days": DEFAULT_DAYS, **(settings or {})})
                elif settings is not None:
                    own = defaults | _first_settings(channel)
                    self._update(change, channel, {column: own[column] for column in earlier.get(name, ())} | settings)
            change.finish(f"Took over the edits to {self.path.name}")
        db.scope.set(rules=contents.rules.dump(), rules_stamp=now, rules_problem=None)

    def _update(self, change: Recorder, channel: Channel, settings: dict[str, object]) -> None:
        if changed := {column: value for column, value in settings.items() if getattr(channel, column) != value}:
            self._db.channels.update(change, [channel.id], **changed)

    def _write(self, changed: list[tuple[Channel | None, Channel | None]]) -> None:
        from mnemo.channel_file.writing import Editor

        self._read()  # never write over a file that we do not understand
        was = stamp(self.path)
        editor = Editor(self.path, before := read_text(self.path) if was else "")
        for old, new in changed:
            if old and new and old.name != new.name:
                editor.rename(old.name, new.name)
            if new:
                is_default = new.purpose == DEFAULT and editor.has(DEFAULT) and not editor.has(new.name)
                settings = {name: value for name, value in _differences(old, new).items() if name != "name"}
                if settings:
                    editor.set(DEFAULT if is_default else new.name, settings)
            elif old:
                editor.remove(old.name)
        if not replace_text(self.path, editor.text(), keep_mode=True, only_if=lambda: stamp(self.path) == was):
            raise MnemoError(f"{self.path} was saved by another program just now: try again")
        now = self._stamp()
        self._db.on_rollback(
            lambda: replace_text(self.path, before, keep_mode=True, only_if=lambda: self._stamp() == now)
        )
        self._apply(self._read(), now)


def _differences(old: Channel | None, new: Channel | None) -> dict[str, object]:
    if new is None or (old is not None and replace(old, notes=new.notes) == new):
        return {}
    from mnemo.channel_file.values import SETTINGS, plain_settings

    settings = {"name": new.name, **plain_settings(new)}
    if old is None:
        unusual = [name for name, setting in SETTINGS.items() if getattr(new, setting.column) != setting.default]
        return {name: value for name, value in settings.items() if name in (*unusual, "retention")}
    earlier = {"name": old.name, **plain_settings(old)}
    return {name: value for name, value in settings.items() if value != earlier[name]}


def _is_gone(old: Channel | None, new: Channel | None, listed: Container[str]) -> bool:
    return old is not None and new is None and old.name in listed


def _first_settings(channel: Channel) -> dict[str, object]:
    return next((first for first in FIRST_CHANNELS if first["name"] == channel.name), {})
