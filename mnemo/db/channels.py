"""Channel rows."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from mnemo.core import model
from mnemo.db.connection import Connection, Row, ScopedTables
from mnemo.db.journal import Recorder
from mnemo.db.scopes import ABSENT
from mnemo.db.tables import Channel

_NAMES = [field.name for field in fields(model.Channel) if field.name != "notes"]
_LISTS = ("keywords", "capture", "share_with")
_TABLES = ("style_preferences", "learning", "global_learning")
_SWITCHES = [field.name for field in fields(model.Channel) if field.type is bool]
_ALL = f"""
    SELECT (SELECT sum(notes) FROM note_count WHERE channel = channel.id AND state = 'active'), {", ".join(_NAMES)}
    FROM channel WHERE scope = ? ORDER BY name
"""


class ChannelTable(ScopedTables):
    def __init__(self, sql: Connection, scope: int, first: Sequence[Mapping[str, Any]]) -> None:
        super().__init__(sql, scope)
        self._first = first

    def all(self) -> list[model.Channel]:
        """A scope that was not made shows those that it would start with."""
        if self._scope == ABSENT:
            return [model.Channel(-number, **values) for number, values in enumerate(self._first, 1)]
        self._sql.catch_up()
        return list(map(_channel, self._sql.rows(_ALL, self._scope)))

    def add(self, change: Recorder, **values: Any) -> int:
        return change.insert(Channel, [{"scope": self._scope, **_stored(values)}])[0]

    def update(self, change: Recorder, ids: Iterable[int], **values: Any) -> int:
        return change.update(Channel, ids, **_stored(values))


def _stored(values: dict[str, Any]) -> dict[str, Any]:
    return {name: json.dumps(value) if name in _LISTS + _TABLES else value for name, value in values.items()}


def _channel(row: Row) -> model.Channel:
    values = dict(zip(_NAMES, row[1:], strict=True))
    values |= {name: () if values[name] == "[]" else tuple(json.loads(values[name])) for name in _LISTS}
    values |= {name: {} if values[name] == "{}" else json.loads(values[name]) for name in _TABLES}
    values |= {name: bool(values[name]) for name in _SWITCHES}
    values["privacy"] = model.Privacy(values["privacy"])
    return model.Channel(notes=row[0] or 0, **values)
