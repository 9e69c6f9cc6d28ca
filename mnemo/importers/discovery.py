"""Finds the files to import: under a path that someone gave, or where agents keep their history."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn

from mnemo.core.errors import MnemoError

# .jsonl.zst cannot be read, but leaving it out would hide that some of the history was not imported.
_TRANSCRIPT_SUFFIXES = (".jsonl", ".jsonl.zst")
_SUFFIXES = (*_TRANSCRIPT_SUFFIXES, ".ndjson", ".csv", ".tsv")
_SKIPPED_FOLDERS = (".git", "node_modules", "tool-results", "subagents")

Agent = Literal["Claude Code", "Codex"]

# The agent, the variable that moves its folder, the folder's usual name, and the subfolder with transcripts.
_PLACES: tuple[tuple[Agent, str, str, str], ...] = (
    ("Claude Code", "CLAUDE_CONFIG_DIR", ".claude", "projects"),
    ("Codex", "CODEX_HOME", ".codex", "sessions"),
    ("Codex", "CODEX_HOME", ".codex", "archived_sessions"),
)


@dataclass(frozen=True)
class History:
    agent: Agent
    folder: Path
    files: int


def files_under(path: Path) -> list[Path]:
    """The file itself, whatever its name, or the importable files in a folder and the folders below it."""
    try:
        return sorted(_walk(path)) if stat.S_ISDIR(path.stat().st_mode) else [path]
    except OSError as error:
        raise MnemoError(f"cannot read {error.filename or path}: {error.strerror}") from error


def find_histories() -> list[History]:
    """The agents' folders on this computer that hold transcripts."""
    histories = []
    for agent, variable, usual_name, subfolder in _PLACES:
        folder = Path(os.environ.get(variable) or Path.home() / usual_name).expanduser() / subfolder
        with suppress(MnemoError):  # nobody asked for this folder by name, so its absence is no failure
            if files := sum(file.name.lower().endswith(_TRANSCRIPT_SUFFIXES) for file in files_under(folder)):
                histories.append(History(agent, folder, files))
    return histories


def _walk(top: Path) -> list[Path]:
    found = []
    visited = set()
    for folder, subfolders, names in os.walk(top, onerror=_raise, followlinks=True):
        real = Path(folder).resolve()
        if real in visited:  # reached again through a link
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if name not in _SKIPPED_FOLDERS)
        found += [Path(folder, name) for name in names if _is_importable(name, names)]
    return found


def _is_importable(name: str, siblings: list[str]) -> bool:
    if name.startswith("._"):  # macOS leaves one such file of metadata beside each file that it copies
        return False
    if name.endswith(".zst") and name.removesuffix(".zst") in siblings:  # already unpacked
        return False
    return name.lower().endswith(_SUFFIXES)


def _raise(error: OSError) -> NoReturn:
    raise error
