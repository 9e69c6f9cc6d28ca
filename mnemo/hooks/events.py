"""What a client tells the hook, and the answers it understands. Claude Code, Codex and Gemini CLI agree on most."""

import json
import os
import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PureWindowsPath
from typing import Any

from mnemo.config.home import expand
from mnemo.core.errors import MnemoError
from mnemo.core.text import printable, shorten, storable

MOST_BYTES = 16_000_000
# Gemini CLI puts the opening in front of the first prompt, with every "<" in it escaped.
_FROM_HOOKS = re.compile(r"\A\s*<hook_context>[^<]*</hook_context>\s*")
_OUR_TOOLS = ("mcp__mnemo__", "mcp_mnemo_")
Answer = dict[str, Any]


class Step(StrEnum):
    START = "start"
    PROMPT = "prompt"
    TOOL = "tool"
    STOP = "stop"
    COMPACT = "compact"


_GEMINI_STEPS = {"BeforeAgent": Step.PROMPT, "BeforeTool": Step.TOOL, "AfterAgent": Step.STOP}
_STEPS = {
    "SessionStart": Step.START,
    "UserPromptSubmit": Step.PROMPT,
    "PreToolUse": Step.TOOL,
    "Stop": Step.STOP,
    "SessionEnd": Step.STOP,
    "PreCompact": Step.COMPACT,
    **_GEMINI_STEPS,
}


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    origin: str  # as the transcript's reader names it
    conversation: str | None
    transcript: str | None
    folder: str | None
    prompt: str
    tool: str
    note: str  # the text that the tool is about to save
    afresh: bool  # the agent has lost what it was given
    by_agent: bool  # a subagent's prompt is not the person's
    incognito: bool
    api: bool

    @property
    def step(self) -> Step | None:
        step = _STEPS.get(self.name)
        return None if step == Step.TOOL and not self.tool.startswith(_OUR_TOOLS) else step

    @property
    def occasion(self) -> dict[str, Any]:
        marks = {"incognito": self.incognito, "api": self.api}
        return {"app": self.origin, "conversation": self.conversation, "folder": self.folder, **marks}


def read_event(data: bytes) -> Event:
    if len(data) > MOST_BYTES:
        raise MnemoError(f"the event is larger than {MOST_BYTES:,} bytes")
    try:
        fields = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        fields = None
    if not (isinstance(fields, dict) and isinstance(name := fields.get("hook_event_name"), str)):
        raise MnemoError("stdin is not a JSON object with a hook_event_name")

    def text(field: str) -> str | None:
        value = fields.get(field)
        if not isinstance(value, str | None):
            raise MnemoError(f"the event's {field} is not text")
        return storable(value or "") or None

    transcript = text("transcript_path")
    return Event(
        name=shorten(name, 40),
        origin=_origin(name, PureWindowsPath(transcript or "").name, fields),
        conversation=text("session_id"),
        transcript=transcript and str(expand(transcript).absolute()),
        folder=text("cwd"),
        prompt=_FROM_HOOKS.sub("", text("prompt") or ""),
        tool=text("tool_name") or "",
        note=_note(fields.get("tool_input")),
        afresh=fields.get("source") in ("compact", "clear"),
        by_agent=bool(fields.get("agent_id")),
        incognito=bool(fields.get("incognito")) or is_set("MNEMO_INCOGNITO"),
        api=bool(fields.get("api")) or is_set("MNEMO_API"),
    )


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "false", "no", "off")


def with_context(event: Event, context: str) -> Answer:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}} if context else {}


def to_person(text: str) -> Answer:
    """The client shows it, and sends the agent nothing."""
    return {"decision": "block", "reason": printable(text)}


def refusing_call(event_name: str, reason: str) -> Answer:
    """The client does not call the tool, and tells the agent why."""
    if event_name in _GEMINI_STEPS:
        return {"decision": "deny", "reason": reason}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event_name, **decision}}


def _note(arguments: object) -> str:
    match arguments:
        case {"note": str(text)} | {"summary": str(text)}:
            return text
    return ""


def _origin(name: str, file: str, fields: dict[str, Any]) -> str:
    if name in _GEMINI_STEPS or file.startswith("session-") or (not file and "timestamp" in fields):
        return "gemini-cli"
    return "codex" if file.startswith("rollout-") or (not file and "turn_id" in fields) else "claude-code"
