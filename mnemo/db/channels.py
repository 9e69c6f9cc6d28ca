"""Channel rows."""

import json
from collections.abc import Iterable
from typing import Any

from peewee import fn

from mnemo.core import model
from mnemo.db.connection import Row, ScopedTables
from mnemo.db.journal import Recorder
from mnemo.db.tables import Channel, NoteCount


class ChannelTable(ScopedTables):
    def all(self) -> list[model.Channel]:
        notes = NoteCount.select(fn.SUM(NoteCount.notes)).where(
            NoteCount.channel == Channel.id, NoteCount.state == model.State.ACTIVE
        )
        query = Channel.select(
            Channel.id,
            Channel.name,
            Channel.description,
            Channel.keywords,
            Channel.retention_days,
            Channel.privacy,
            Channel.purpose,
            Channel.archived,
            Channel.merged_into,
            notes,
        )
        return [
            _channel(row) for row in self._sql.rows(query.where(Channel.scope == self._scope).order_by(Channel.name))
        ]

    def add(self, change: Recorder, **values: Any) -> int:
        return change.insert(Channel, [{"scope": self._scope, **_stored(values)}])[0]

    def update(self, change: Recorder, ids: Iterable[int], **values: Any) -> int:
        return change.update(Channel, ids, **_stored(values))


def _stored(values: dict[str, Any]) -> dict[str, Any]:
    return {name: json.dumps(value) if name == "keywords" else value for name, value in values.items()}


def _channel(row: Row) -> model.Channel:
    channel_id, name, description, keywords, retention_days, privacy, purpose, archived, merged_into, notes = row
    return model.Channel(
        id=channel_id,
        name=name,
        description=description,
        keywords=tuple(json.loads(keywords)),
        retention_days=retention_days,
        privacy=model.Privacy(privacy),
        purpose=purpose,
        archived=bool(archived),
        merged_into=merged_into,
        notes=notes or 0,
    )
