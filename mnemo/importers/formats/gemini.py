"""Gemini CLI sessions. The file is a log of changes, so it is replayed before anything is yielded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mnemo.core.incoming import NO_LINE, BadRecord, Incoming, IncomingConversation, IncomingMessage
from mnemo.core.typed import is_command
from mnemo.importers.formats.json_stream import items, outline
from mnemo.importers.formats.source import SAMPLE_RECORDS, Record, Source, encodable
from mnemo.importers.formats.transcript import child, children, join, string, tagged_block, time_of

_ROLES = {"user": "user", "gemini": "assistant"}
_INJECTED_BLOCK = tagged_block("session_context", "hook_context", "state_snapshot")
_ATTACHED_FILES = "--- Content from referenced files ---"
_COMMAND = re.compile(r"\?|/[\w:-]+(?:\s|$)|<(?:session|hook)_context>")  # "/etc/hosts is wrong" is none


def evidence(source: Source) -> int:
    if outline(source.start) >= {"sessionId", "projectHash"}:
        return SAMPLE_RECORDS  # a header speaks for every line
    return sum(record.get("type") == "gemini" or "$rewindTo" in record for record in source.sample)


def read(source: Source) -> Iterator[Incoming]:
    session = _Session(IncomingConversation("gemini-cli", source.path.stem, unique_ids=True))
    for header in source.sample[:1] if source.offset else []:
        session.apply(NO_LINE, header)
    for line, record in _records(source):
        if isinstance(record, BadRecord):
            yield record
        else:
            session.apply(line, record)
    if not session.is_subagent:
        session.conversation.folder = _project_folder(source.path)
        yield from filter(None, session.messages.values())


def _records(source: Source) -> Iterator[tuple[int, Record | BadRecord]]:
    """An older session is one indented object, with all of its messages."""
    if source.start.lstrip().partition("\n")[0].strip() != "{":
        return source.records()
    return ((NO_LINE, record) for record in items(source, "") if isinstance(record, dict))


def _project_folder(session: Path) -> str | None:
    with suppress(OSError, ValueError):  # older versions, and copies of a session, have no such file
        return (session.parent.parent / ".project_root").read_text(encoding="utf-8").strip() or None
    return None


class _Session:
    def __init__(self, conversation: IncomingConversation) -> None:
        self.conversation = conversation
        self.is_subagent = False
        # What is not dialogue keeps its place, as None, since a rewind may name it.
        self.messages: dict[str, IncomingMessage | None] = {}

    def apply(self, line: int, record: Record) -> None:
        if target := string(record, "$rewindTo"):
            while self.messages and self.messages.popitem()[0] != target:
                pass
        elif "type" in record:
            self._put(line, record)
        else:
            self._set(line, child(record, "$set") or record)

    def _set(self, line: int, fields: Record) -> None:
        self.conversation.id = string(fields, "sessionId") or self.conversation.id
        self.conversation.title = string(fields, "summary") or self.conversation.title
        self.is_subagent |= fields.get("kind") == "subagent"
        if isinstance(fields.get("messages"), list):
            self.messages.clear()
            for message in children(fields, "messages"):
                self._put(line, message)

    def _put(self, line: int, record: Record) -> None:
        role, name = _ROLES.get(string(record, "type") or ""), string(record, "id")
        text = _typed(record) if role == "user" else _words(record.get("content"))
        message = None
        if role and text:
            message = IncomingMessage(self.conversation, line, role, text, name, time=time_of(record))
        self.messages[name or f"unnamed {len(self.messages)}"] = message


def _typed(record: Record) -> str:
    text = _words(record.get("displayContent")) or _words(record.get("content"))
    text = _INJECTED_BLOCK.sub("", text.partition(_ATTACHED_FILES)[0]).strip()
    return "" if _COMMAND.match(text) or is_command(text) else text


def _words(content: object) -> str:
    """Content is a string, a part, or a list of either."""
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) and not part.get("thought") else part for part in parts)
    return join(encodable(text) for text in texts if isinstance(text, str))
