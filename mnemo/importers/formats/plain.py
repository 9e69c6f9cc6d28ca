"""The plain formats in JSON Lines: a record with a `conversation` is a message, and one without is a note."""

import unicodedata
from collections.abc import Iterator

from mnemo.core.incoming import BadRecord, Incoming, IncomingConversation, IncomingMessage, IncomingNote
from mnemo.importers.formats.source import Record, Source, UnreadableError, encodable
from mnemo.importers.formats.times import parse_time

FIELDS = frozenset({"text", "time", "conversation", "id", "role", "speaker", "key", "channel", "topic"})

_ROLES = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "bot": "assistant",
    "agent": "assistant",
    "model": "assistant",
    "system": "system",
    "tool": "tool",
}


def evidence(source: Source) -> int:
    if source.start.lstrip().startswith("[\n"):
        return 0  # a JSON array: its last item may look like a record, but the others would be lost
    return sum(any(field_name(name) in ("text", "conversation") for name in record) for record in source.sample)


def read(source: Source) -> Iterator[Incoming]:
    conversations: dict[str, IncomingConversation] = {}
    for line, record in source.records():
        yield record if isinstance(record, BadRecord) else to_incoming(line, record, conversations)


def field_name(name: str) -> str:
    return name.strip().lower()


def to_incoming(line: int, record: Record, conversations: dict[str, IncomingConversation]) -> Incoming:
    """Convert one object or table row. `conversations` holds those met so far in the file, and is added to."""
    try:
        fields = record if record.keys() <= FIELDS else _known_fields(record)
        text, time, name = _text(fields), parse_time(fields.get("time")), _label(fields, "conversation")
        if name is None:
            if "conversation" in fields and (fields.get("role") or fields.get("speaker")):
                raise UnreadableError('"conversation" is empty')
            key, channel, topic = _label(fields, "key"), _label(fields, "channel"), _label(fields, "topic")
            return IncomingNote(line, text, key, channel, topic, time)
        if name not in conversations:
            conversations[name] = IncomingConversation("plain", name)
        message_id, speaker = _label(fields, "id"), _label(fields, "speaker")
        return IncomingMessage(conversations[name], line, _role(fields), text, message_id, speaker, time)
    except UnreadableError as error:
        return BadRecord(line, str(error))


def _known_fields(record: Record) -> Record:
    fields = {}
    for written, value in record.items():
        name = field_name(written)
        if name in fields:
            raise UnreadableError(f'"{name}" is given twice')
        if name in FIELDS:
            fields[name] = value
    return fields


def _text(fields: Record) -> str:
    text = fields.get("text")
    if text is not None and not isinstance(text, str):
        raise UnreadableError('"text" must be a string')
    if not text or text.isspace():
        raise UnreadableError('"text" is missing or empty')
    return encodable(text)


def _label(fields: Record, name: str) -> str | None:
    value = fields.get(name)
    if value is None:
        return None
    if isinstance(value, str):
        # One spelling of each accent, or two names that look the same would be two conversations.
        return (value if value.isascii() else unicodedata.normalize("NFC", encodable(value))).strip() or None
    if type(value) in (int, float):
        return None if value != value else str(value).removesuffix(".0")  # data frames write NaN for a blank, 7.0 for 7
    raise UnreadableError(f'"{name}" must be a string or a number')


def _role(fields: Record) -> str:
    role = _ROLES.get((_label(fields, "role") or "user").lower())
    if role is None:
        raise UnreadableError('"role" must be user, assistant, system or tool; a name goes in "speaker"')
    return role
