"""Claude.ai's export: the visible dialogue of each conversation, and the memories."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from mnemo.core import topics
from mnemo.core.incoming import NO_LINE, Incoming, IncomingConversation, IncomingMessage, IncomingNote
from mnemo.importers.formats import markdown
from mnemo.importers.formats.chat_export import PLACES, read_conversations, visible_branch
from mnemo.importers.formats.json_stream import items, place_of
from mnemo.importers.formats.source import Record, Source, UnreadableError
from mnemo.importers.formats.transcript import child, children, join, string, tagged_block, time_of

_ROLES = {"human": "user", "assistant": "assistant"}
_NO_PARENT = "00000000-0000-4000-8000-000000000000"
_MACHINERY = tagged_block("antThinking", "antArtifact")  # older replies have reasoning and tool calls in their text

_MEMORY_PLACES = ("", "item")
_MEMORY_KEYS = ("conversations_memory", "project_memories", "memory_files")
_PROVENANCE = re.compile(r"^\[(?:stated|inferred)\] *")


def evidence(source: Source) -> bool:
    return place_of(source, PLACES, "chat_messages") is not None


def read(source: Source) -> Iterator[Incoming]:
    return read_conversations(source, place_of(source, PLACES, "chat_messages") or "", ("uuid",), _read_conversation)


def _read_conversation(name: str, record: Record) -> Iterator[Incoming]:
    if not isinstance(record.get("chat_messages"), list):
        raise UnreadableError('it has no list of "chat_messages"')
    conversation = IncomingConversation("claude-ai", name, string(record, "name"), unique_ids=True)
    messages = {string(each, "uuid") or str(n): each for n, each in enumerate(children(record, "chat_messages"))}
    parents = {uuid: _parent(message) for uuid, message in messages.items()}
    for uuid in visible_branch(parents, string(record, "current_leaf_message_uuid")):
        message = messages[uuid]
        role, text = _ROLES.get(string(message, "sender") or ""), _words(message)
        if role == "assistant":
            text = join(_MACHINERY.split(text)[::2])
        if role and text:
            time = time_of(message, "created_at")
            yield IncomingMessage(conversation, NO_LINE, role, text, string(message, "uuid"), time=time)


def _parent(message: Record) -> str | None:
    parent = string(message, "parent_message_uuid") or "not recorded"
    return None if parent == _NO_PARENT else parent


def _words(message: Record) -> str:
    """The blocks if there are any, since `text` may be empty, or may repeat the reasoning."""
    spoken = [block for block in children(message, "content") if block.get("type") in ("text", "voice_note")]
    if not spoken and message.get("sender") == "assistant" and children(message, "content"):
        return ""
    return join(string(block, "text") or "" for block in spoken) or join([string(message, "text") or ""])


def memories_evidence(source: Source) -> bool:
    return place_of(source, _MEMORY_PLACES, *_MEMORY_KEYS) is not None


def read_memories(source: Source) -> Iterator[Incoming]:
    for record in items(source, place_of(source, _MEMORY_PLACES, *_MEMORY_KEYS) or ""):
        if not isinstance(record, dict):
            continue
        for fact in markdown.facts(string(record, "conversations_memory") or ""):
            for text in [fact.text] if fact.listed else markdown.statements(fact.text):
                yield IncomingNote(NO_LINE, text, topic=topics.ABOUT_ME)
        projects = child(record, "project_memories")
        for project in projects:
            # A paragraph stays whole: often only one of its sentences says which project it is about.
            for fact in markdown.facts(string(projects, project) or ""):
                yield IncomingNote(NO_LINE, fact.text, topic=topics.PROJECTS)
        for file in children(record, "memory_files"):
            yield from _read_memory_file(file)


def _read_memory_file(file: Record) -> Iterator[IncomingNote]:
    path = PurePosixPath((string(file, "path") or "").lstrip("/"))
    subject = f"{path.stem}: " if path.parent.name else ""  # the lines of people/mia.md need not name her
    for fact in markdown.facts(string(file, "content") or ""):
        if text := _PROVENANCE.sub("", fact.text):
            yield IncomingNote(NO_LINE, subject + text, topic=topics.ABOUT_ME, time=time_of(file, "updated_at"))
