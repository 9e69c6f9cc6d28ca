"""Tells a file's format from its content. To add a format, write its module and give it a row in FORMATS."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mnemo.core.errors import MnemoError
from mnemo.core.incoming import Incoming
from mnemo.importers.formats import (
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    gemini,
    markdown_notes,
    memory_stores,
    plain,
    plain_csv,
    prompt_history,
)
from mnemo.importers.formats.json_stream import outline
from mnemo.importers.formats.source import NOT_UTF8, Source, is_utf8


class Format(NamedTuple):
    name: str
    evidence: Callable[[Source], int]  # how many of the file's first records look like this format, or just whether
    read: Callable[[Source], Iterator[Incoming]]
    distinctive: bool = True  # an unrelated file would not have this shape by chance


# In the first group with any evidence, the format with the most reads the file. A tie goes to the earlier row.
# Whole documents come first because they are told by their start, and their one line may be a gigabyte long.
FORMATS = (
    (
        Format("ChatGPT export", chatgpt.evidence, chatgpt.read),
        Format("Claude.ai export", claude_ai.evidence, claude_ai.read),
        Format("Claude.ai memories", claude_ai.memories_evidence, claude_ai.read_memories),
        Format("mem0 memories", memory_stores.mem0_evidence, memory_stores.read_mem0),
        Format("engram export", memory_stores.engram_evidence, memory_stores.read_engram),
        Format("Claude Code memory", markdown_notes.claude_code_evidence, markdown_notes.read_claude_code),
        Format("basic-memory note", markdown_notes.basic_memory_evidence, markdown_notes.read_basic_memory),
        Format("Markdown list", markdown_notes.list_evidence, markdown_notes.read_list, distinctive=False),
    ),
    (
        Format("plain CSV", plain_csv.evidence, plain_csv.read, distinctive=False),
        Format("prompt history", prompt_history.evidence, prompt_history.refuse, distinctive=False),
        Format("plain JSON Lines", plain.evidence, plain.read, distinctive=False),
        Format("Claude Code session", claude_code.evidence, claude_code.read),
        Format("Codex rollout", codex.evidence, codex.read),
        Format("Gemini CLI session", gemini.evidence, gemini.read),
        Format("MCP memory graph", memory_stores.graph_evidence, memory_stores.read_graph),
    ),
)


def detect(source: Source) -> Format | None:
    for group in FORMATS:
        best = max(group, key=lambda candidate: candidate.evidence(source))
        if best.evidence(source):
            return best
    return None


def format_of(source: Source) -> Format:
    """Like `detect`, but raises MnemoError with the cause."""
    if found := detect(source):
        return found
    raise MnemoError(_why_unknown(source))


def _why_unknown(source: Source) -> str:
    start = source.start.strip()
    if source.is_blank() or start == "[]":
        return "the file is empty"
    if source.start.startswith("\x1f\udc8b"):
        return "the file is compressed with gzip; unpack it first with `gunzip`"
    if "\0" in start or not is_utf8(start):
        return NOT_UTF8
    if "data_files" in outline(source.start):
        return "this manifest only lists the parts of a Claude.ai export; download its zips and import those"
    if markdown_notes.is_named_markdown(source):
        return 'this Markdown holds no list; start each note with "- "'
    if start.startswith(("```json", "//")):
        return "the JSON has a code fence or a comment before it; remove that"
    if start.startswith(("[", "{\n")):
        return "unknown format: this JSON is no export that mnemo knows; write notes one object a line (JSON Lines)"
    return (
        "unknown format: expected a chat export, an agent's transcript, a memory file, a Markdown list, "
        'JSON Lines with a "text" field or CSV with a "text" column'
    )
