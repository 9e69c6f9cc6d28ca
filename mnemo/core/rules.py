"""What channels.yaml says beyond single channels."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any


@dataclass(frozen=True, slots=True)
class Rule:
    """A routing rule or a condition. It applies when each of its tests does; a test, when any of its values does."""

    place: str  # its file and line
    if_contains: Sequence[str] = ()
    if_matches: Sequence[str] = ()
    if_tagged: Sequence[str] = ()
    if_app: Sequence[str] = ()
    route_to: str | None = None
    retention_days: int | None = None  # FOREVER, or None to leave it to the channel
    memory: bool = True


@dataclass(frozen=True, slots=True)
class Rules:
    routing: Sequence[Rule] = ()
    conditions: Sequence[Rule] = ()
    for_all: Mapping[str, Any] = field(default_factory=dict)  # style and learning, where a channel has none
    recalls: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)  # by name: (kind, text) steps
    listed: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by channel: the settings that the file gives

    def dump(self) -> str:
        return json.dumps(asdict(self))


@lru_cache(16)
def load_rules(dumped: str) -> Rules:
    values = json.loads(dumped)
    for name in ("routing", "conditions"):
        values[name] = [Rule(**rule) for rule in values.get(name, ())]
    return Rules(**values)
