"""JSON Lines and CSV, in the plain formats that `mnemo import` reads."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from mnemo.archive.contents import Contents
from mnemo.core.incoming import Incoming, IncomingConversation, IncomingMessage, IncomingNote

COLUMNS = [
    "channel",
    "text",
    "key",
    "topic",
    "tier",
    "pinned",
    "time",
    "conversation",
    "title",
    "id",
    "role",
    "speaker",
]
CSV_START = ",".join(COLUMNS)
JSONL_START = '{"exported_by": "mnemo"'
# A spreadsheet runs a cell that starts with one of these. Apostrophes count too, so that the guard can be taken off.
_FORMULA = re.compile(r"'*[-=+@\t\r＝＋－＠]")


def write_jsonl(file: IO[str], contents: Contents) -> None:
    mark = {"exported_by": "mnemo"}
    for record in _records(contents):
        given = {name: value for name, value in record.items() if value is not None}
        file.write(json.dumps(mark | given, ensure_ascii=False) + "\n")
        mark = {}


def write_csv(file: IO[str], contents: Contents) -> None:
    file.write(f"\ufeff{CSV_START}\r\n")  # without the byte order mark, Excel does not read it as UTF-8
    # In quotes, a semicolon does not start a cell where that is the usual separator.
    table = csv.writer(file, quoting=csv.QUOTE_ALL)
    table.writerows(map(_guarded, map(record.get, COLUMNS)) for record in _records(contents))


def unguarded(records: Iterable[Incoming]) -> Iterator[Incoming]:
    """The records of an exported CSV file, without the apostrophes that made it safe in a spreadsheet."""
    conversations: dict[str, IncomingConversation] = {}
    for record in records:
        if isinstance(record, IncomingNote):
            record = replace(record, **_unguarded(record, "text", "key", "topic"))
        elif isinstance(record, IncomingMessage):
            read = record.conversation
            conversation = conversations.setdefault(read.id, replace(read, **_unguarded(read, "id")))
            record = replace(record, conversation=conversation, **_unguarded(record, "text", "id", "speaker"))
        yield record


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _unguarded(record: object, *names: str) -> dict[str, Any]:
    cells = {name: getattr(record, name) or "" for name in names}
    return {name: cell[1:] for name, cell in cells.items() if cell.startswith("'") and _FORMULA.match(cell)}


def _records(contents: Contents) -> Iterator[dict[str, object]]:
    names: set[str] = set()
    for channel in contents.channels:
        for note in contents.notes(channel):
            fields = {name: getattr(note, name) for name in ("channel", "text", "key", "topic", "tier", "pinned")}
            yield fields | {"time": note.updated.isoformat()}
        for conversation in contents.conversations(channel):
            # Conversations from two programs can have one name, and would be read back as one.
            name = f"{conversation.name} ({conversation.ref})" if conversation.name in names else conversation.name
            names.add(name)
            for message in contents.messages(conversation):
                fields = {
                    name: getattr(message, name) for name in ("channel", "text", "title", "id", "role", "speaker")
                }
                yield {"conversation": name, **fields, "time": message.time and message.time.isoformat()}
