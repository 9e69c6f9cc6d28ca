"""ChatGPT's export: the visible dialogue of each conversation, and the memories that show in it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from mnemo.core import topics
from mnemo.core.incoming import NO_LINE, Incoming, IncomingConversation, IncomingMessage, IncomingNote
from mnemo.importers.formats import markdown
from mnemo.importers.formats.chat_export import PLACES, read_conversations, visible_branch
from mnemo.importers.formats.json_stream import place_of
from mnemo.importers.formats.source import Record, Source, UnreadableError, encodable
from mnemo.importers.formats.transcript import child, join, string, time_of

# A name that the app shows as a link stays; any other marker, such as a citation, goes.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_MARKER = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue203\ue204\ue206]| ?【[^【】†]*†[^【】]*】")
_MARKER_SIGNS = "\ue200\ue203\ue204\ue206†"
_NOT_A_MEMORY = re.compile(r"(?:please )?forget\b|\{", re.IGNORECASE)  # an order to the memory tool


def evidence(source: Source) -> bool:
    place = place_of(source, PLACES, "mapping")
    return place is not None and place_of(source, (place,), "title", "create_time", "current_node") is not None


def read(source: Source) -> Iterator[Incoming]:
    seen: set[int] = set()  # hashes of memories, and of lists of them, which recur in many conversations

    def read_one(name: str, record: Record) -> Iterator[Incoming]:
        conversation = IncomingConversation("chatgpt", name, string(record, "title"), unique_ids=True)
        for node_id, message in _visible_messages(record):
            role, content = child(message, "author").get("role"), child(message, "content")
            recipient = message.get("recipient") or "all"
            if recipient == "bio" or "model_set_context" in content:
                yield from _memories(message, seen)
            elif role in ("user", "assistant") and recipient == "all" and (text := _shown_text(message, content)):
                time = _time(message) or _time(record)
                yield IncomingMessage(conversation, NO_LINE, role, text, string(message, "id") or node_id, time=time)

    return read_conversations(source, place_of(source, PLACES, "mapping") or "", ("conversation_id", "id"), read_one)


def _visible_messages(record: Record) -> list[tuple[str, Record]]:
    mapping = record.get("mapping")
    if not isinstance(mapping, dict):
        raise UnreadableError('it has no "mapping" of messages')
    messages = {name: child(node, "message") for name, node in mapping.items() if isinstance(node, dict)}
    in_order = sorted(messages, key=lambda name: _seconds(messages[name]))
    parents = {name: string(mapping[name], "parent") for name in in_order}
    return [(name, messages[name]) for name in visible_branch(parents, string(record, "current_node"))]


def _seconds(record: Record) -> float:
    seconds = record.get("create_time")
    return seconds if isinstance(seconds, int | float) else 0


def _time(record: Record) -> datetime | None:
    seconds = _seconds(record)
    # Seconds are the usual spelling, and are met millions of times.
    return datetime.fromtimestamp(seconds, UTC) if 1e9 < seconds < 4e9 else time_of(record, "create_time")


def _shown_text(message: Record, content: Record) -> str:
    if child(message, "metadata").get("is_visually_hidden_from_conversation"):
        return ""
    if content.get("content_type", "text") not in ("text", "multimodal_text"):
        return ""
    text = _words(content)
    has_marker = not text.isascii() and any(map(text.__contains__, _MARKER_SIGNS))
    return _MARKER.sub("", _ENTITY.sub(r"\1", text)).strip() if has_marker else text


def _words(content: Record) -> str:
    """Typed parts are strings. Of the others, a transcription has text and an image has none."""
    parts = content.get("parts")
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts) if isinstance(parts, list) else ()
    return join(encodable(text) for text in texts if isinstance(text, str))


def _memories(message: Record, seen: set[int]) -> Iterator[IncomingNote]:
    """A memory as it was written, or the list that the model was shown. Neither says what was deleted later."""
    content, written = child(message, "content"), _time(message)
    if listing := string(content, "model_set_context"):
        facts = markdown.facts(listing) if _is_new(f"list:{listing}", seen) else []
        memories = [(fact.text, fact.time or written) for fact in facts]
    else:
        memories = [(_words(content) or string(content, "text") or "", written)]
    for text, time in memories:
        if text and not _NOT_A_MEMORY.match(text) and _is_new(text, seen):
            yield IncomingNote(NO_LINE, text, topic=topics.ABOUT_ME, time=time, tentative=True)


def _is_new(text: str, seen: set[int]) -> bool:
    is_new = hash(text) not in seen
    seen.add(hash(text))
    return is_new
