"""Codex CLI rollouts: what the person and the assistant said to each other, once."""

import re
from collections.abc import Iterator

from mnemo.core.incoming import BadRecord, Incoming, IncomingConversation, IncomingMessage
from mnemo.core.typed import is_command
from mnemo.importers.formats.source import Record, Source, UnreadableError
from mnemo.importers.formats.transcript import child, join, string, tagged_block, text_parts, time_of

_RECORD_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_EVENT_ROLES = {"user_message": "user", "agent_message": "assistant"}
_ITEM_ROLES = {"UserMessage": "user", "AgentMessage": "assistant"}

# Codex writes these in the user's name, at the start of a block.
_INJECTED_BLOCK = tagged_block(
    "(?:environment|goal|codex_internal)_context",
    "(?:app|in-app-browser)-context",
    "(?:user|apps|skills|plugins)_instructions",
    "permissions instructions",
    "INSTRUCTIONS",
    "turn_aborted",
    "skill",
    "user_shell_command",
    "user_action",
    "subagent_notification",
    "hook_prompt",
    "recommended_plugins",
    "collaboration_mode",
    "model_switch",
    "personality_spec",
    "codex_delegation",
    r"external_codex_\w+",
    "heartbeat",
)
_NOTICES = (
    "# AGENTS.md instructions for",
    "# AGENTS.md instructions\n",
    "Another language model started to solve this problem",
    "You were originally given instructions from a user over one or more turns",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
)
_IMAGE_LABEL = re.compile(r"<image(?: [^<>]*)?>|</image>")
_REQUEST_HEADING = "## My request for Codex:"

# Only one of a reply's two copies has these.
_CITATION = tagged_block("oai-mem-citation")
_PLAN = tagged_block("proposed_plan")

_COPIES_WITHIN = 200  # different messages
_UUID_AT_END = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$")


def evidence(source: Source) -> int:
    return sum(record.get("type") in _RECORD_TYPES and "payload" in record for record in source.sample)


def read(source: Source) -> Iterator[Incoming]:
    """Of a message's copies the first is yielded, without an id, so a file reads the same after it has grown."""
    # A fork also holds its parent's session_meta, further down.
    meta = next((child(record, "payload") for record in source.sample if record.get("type") == "session_meta"), {})
    if "subagent" in child(meta, "source") or "subagent" in (meta.get("source"), meta.get("thread_source")):
        return
    conversation = _conversation(meta, source.path.name.partition(".")[0])
    copies = _Copies()
    held: IncomingMessage | None = None  # waits until it is known not to be a compaction summary
    for line, record in source.records():
        if isinstance(record, BadRecord):
            yield record
            continue
        payload = child(record, "payload")
        if payload.get("type") == "thread_name_updated":
            conversation.title = string(payload, "thread_name") or conversation.title
        elif payload.get("type") == "task_complete":
            copies.clear()
        elif record.get("type") == "compacted" and held and _is_summary(held, payload):
            held = None
        try:
            role, text = _dialogue(record)
        except UnreadableError as error:
            yield BadRecord(line, str(error))
            continue
        if text and copies.is_first(payload["type"], role, text):
            if held:
                yield held
            held = IncomingMessage(conversation, line, role, text, time=time_of(record))
    if held:
        yield held


def _conversation(meta: Record, file_stem: str) -> IncomingConversation:
    in_name = _UUID_AT_END.search(file_stem)
    session_id = string(meta, "id") or (in_name[0] if in_name else file_stem)
    return IncomingConversation("codex", session_id, folder=string(meta, "cwd"), in_repository=bool(meta.get("git")))


def _is_summary(message: IncomingMessage, compacted: Record) -> bool:
    summary = (string(compacted, "message") or "").strip()
    return message.role == "assistant" and f"\n{summary}".endswith(f"\n{message.text}")


def _dialogue(record: Record) -> tuple[str, str]:
    """The role and the words of a record. The words are empty if it is not dialogue."""
    role, content = _role_and_content(record)
    if role == "user":
        text = join(map(_typed, text_parts(content)))
        return role, "" if is_command(text) else text
    if role == "assistant":
        return role, join(_CITATION.sub("", part) for part in text_parts(content))
    return "", ""


def _role_and_content(record: Record) -> tuple[str | None, object]:
    payload = child(record, "payload")
    kind = string(payload, "type") or ""
    if record.get("type") == "response_item" and kind == "message":
        return string(payload, "role"), payload.get("content")
    if record.get("type") != "event_msg":
        return None, None
    if kind == "item_completed":
        item = child(payload, "item")
        return _ITEM_ROLES.get(string(item, "type") or ""), item.get("content")
    return _EVENT_ROLES.get(kind), payload.get("message")


def _typed(part: str) -> str:
    part = part.strip()
    while block := _INJECTED_BLOCK.match(part):
        part = part[block.end() :].lstrip()
    if part.startswith(_NOTICES) or _IMAGE_LABEL.fullmatch(part):
        return ""
    # An editor puts its open files and selection first, under headings of its own.
    return part.split(_REQUEST_HEADING, 1)[-1] if part.startswith(("#", "<")) else part


class _Copies:
    """Tells a copy from a repeat: the same words in another kind of record are a copy, in the same kind a repeat."""

    def __init__(self) -> None:
        # For a role and its words, how often each kind of record has had them.
        self._recent: dict[tuple[str, str], dict[str, int]] = {}

    def is_first(self, kind: str, role: str, text: str) -> bool:
        words = "".join(_PLAN.sub("", text).split())  # the kinds of record join a message's blocks differently
        counts = self._recent[role, words] = self._recent.pop((role, words), {})  # now the latest
        if len(self._recent) > _COPIES_WITHIN:
            del self._recent[next(iter(self._recent))]
        times_said = max(counts.values(), default=0)
        counts[kind] = counts.get(kind, 0) + 1
        return counts[kind] > times_said

    def clear(self) -> None:
        self._recent.clear()
