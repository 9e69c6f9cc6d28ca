"""The history.jsonl of Codex and of Claude Code: prompts for the up-arrow key, which the transcripts hold too."""

from typing import NoReturn

from mnemo.core.errors import MnemoError
from mnemo.importers.formats.source import Record, Source


def evidence(source: Source) -> int:
    return sum(map(_is_prompt, source.sample))


def refuse(source: Source) -> NoReturn:
    raise MnemoError("an agent's prompt history only repeats its transcripts; import the sessions or projects folder")


def _is_prompt(record: Record) -> bool:
    from_codex = record.keys() >= {"session_id", "ts", "text"} and "conversation" not in record
    return from_codex or record.keys() >= {"display", "timestamp", "project"}
