"""The JSON of other memory stores: the reference MCP memory server, mem0 and engram."""

import re
from collections.abc import Iterator
from datetime import datetime

from mnemo.core import clock, limits
from mnemo.core.incoming import NO_LINE, BadRecord, Incoming, IncomingNote, LeftOut
from mnemo.core.text import counted
from mnemo.importers.formats.json_stream import items, outline, place_of
from mnemo.importers.formats.source import Record, Source, encodable
from mnemo.importers.formats.times import time_if_readable
from mnemo.importers.formats.transcript import join, string, time_of

_MEM0_PLACES = ("results.item", "memories.item", "item")


def graph_evidence(source: Source) -> int:
    return sum("entityType" in record or "relationType" in record for record in source.sample)


def read_graph(source: Source) -> Iterator[Incoming]:
    for line, record in source.records():
        if isinstance(record, BadRecord):
            yield record
        elif texts := _graph_texts(record):
            yield from (IncomingNote(line, text, topic=string(record, "entityType")) for text in texts)
        else:
            yield BadRecord(line, "neither an entity with a name and observations nor a whole relation")


def _graph_texts(record: Record) -> list[str]:
    start, relation, end = (string(record, name) for name in ("from", "relationType", "to"))
    if start and relation and end:
        return [f"{start} {relation.replace('_', ' ')} {end}"]
    name, observations = string(record, "name"), record.get("observations", [])
    if not name or not isinstance(observations, list) or not all(isinstance(each, str) for each in observations):
        return []
    texts = [f"{name}: {encodable(each).strip()}" for each in observations if each.strip()]
    return texts or [f"{name}: {string(record, 'entityType') or 'entity'}"]


def mem0_evidence(source: Source) -> bool:
    place = place_of(source, _MEM0_PLACES, "memory")
    # A list of machines has a "memory" too.
    telltales = ("hash", "user_id", "agent_id", "run_id", "created_at", "metadata")
    if place is None or place_of(source, (place,), *telltales) is None:
        return False
    return re.search(r'"memory"\s*:\s*"(?!\d+ ?[KMGT]i?B?")', source.start) is not None


def read_mem0(source: Source) -> Iterator[Incoming]:
    place = place_of(source, _MEM0_PLACES, "memory") or ""
    users = {string(record, "user_id") for _, record in _numbered(source, place)} - {None}
    expired = 0
    for number, record in _numbered(source, place):
        text, user, expiry = string(record, "memory"), string(record, "user_id"), time_of(record, "expiration_date")
        if text is None:
            yield BadRecord(NO_LINE, f'item {number}: "memory" is missing or empty')
        elif expiry and clock.from_datetime(expiry) < clock.now():
            expired += 1
        else:
            # "Likes tea" does not say who does.
            text = f"{user}: {text}" if user and len(users) > 1 else text
            yield IncomingNote(NO_LINE, text, time=time_of(record, "updated_at") or time_of(record, "created_at"))
    if expired:
        yield LeftOut(NO_LINE, f"{counted(expired, 'item')} had expired")


def engram_evidence(source: Source) -> bool:
    paths = outline(source.start)
    if paths >= {"observations.item.title", "observations.item.content"}:
        return True
    # The sessions come first, and there may be too many to see past.
    return paths >= {"exported_at", "sessions.item.project", "sessions.item.directory"}


def read_engram(source: Source) -> Iterator[Incoming]:
    for number, record in _numbered(source, "observations.item"):
        if record.get("deleted_at"):
            continue
        title, content = string(record, "title") or "", string(record, "content") or ""
        if text := content if content.startswith(title) else join([title, content]):
            project = re.sub(r"[^\w.-]+", "_", string(record, "project") or "").strip("_.-")
            channel = project[: limits.CHANNEL_NAME_CHARS] or None
            yield IncomingNote(NO_LINE, text, string(record, "topic_key"), channel, time=_engram_time(record))
        else:
            yield BadRecord(NO_LINE, f'observation {number}: "title" and "content" are missing or empty')


def _engram_time(record: Record) -> datetime | None:
    """SQLite wrote it, in UTC and without saying so."""
    written = string(record, "updated_at") or string(record, "created_at") or ""
    return time_if_readable(f"{written}Z" if len(written) == len("2026-05-08 13:56:00") else written)


def _numbered(source: Source, place: str) -> Iterator[tuple[int, Record]]:
    return enumerate((item if isinstance(item, dict) else {} for item in items(source, place)), start=1)
