"""Finds the files to import: under a path that someone gave, or where agents keep their history."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn

from mnemo.core.errors import MnemoError
from mnemo.importers import formats
from mnemo.importers.formats import names

Agent = Literal["Claude Code", "Codex", "Gemini CLI"]

# The agent, the variable that moves its folder, where that is in the user's home, and the subfolder with transcripts.
_PLACES: tuple[tuple[Agent, str, str, str], ...] = (
    ("Claude Code", "CLAUDE_CONFIG_DIR", ".claude", "projects"),
    ("Codex", "CODEX_HOME", ".codex", "sessions"),
    ("Codex", "CODEX_HOME", ".codex", "archived_sessions"),
    ("Gemini CLI", "GEMINI_CLI_HOME", "", ".gemini/tmp"),
)


@dataclass(frozen=True)
class History:
    agent: Agent
    folder: Path
    files: int


def files_under(path: Path) -> list[Path]:
    """The file itself, whatever its name, or the importable files in a folder and the folders below it.

    An agent's history folder gives its transcripts alone, so that finding or following it never adds notes.
    """
    try:
        if not stat.S_ISDIR(path.stat().st_mode):
            return [path]
        return sorted(_walk(path, _choice_for(path)), key=lambda file: file.parts)
    except OSError as error:
        what = "it" if error.filename in (None, str(path)) else error.filename
        raise MnemoError(f"cannot read {what}: {error.strerror}") from error


def find_histories() -> list[History]:
    """The agents' folders on this computer that hold transcripts."""
    histories = []
    for agent, folder in _history_folders():
        with suppress(MnemoError):  # nobody asked for this folder by name, so its absence is no failure
            if files := files_under(folder):
                histories.append(History(agent, folder, len(files)))
    return histories


def _history_folders() -> Iterator[tuple[Agent, Path]]:
    for agent, variable, usual_name, subfolder in _PLACES:
        yield agent, Path(os.environ.get(variable) or Path.home() / usual_name).expanduser() / subfolder


def _choice_for(top: Path) -> Callable[[Path], object]:
    """What decides whether a file under this folder is imported."""
    for agent, folder in _history_folders():
        if os.path.realpath(folder) == os.path.realpath(top):
            # Gemini CLI's tools write their own files there too.
            pattern = names.GEMINI_SESSION if agent == "Gemini CLI" else names.TRANSCRIPT
            return lambda file: pattern.fullmatch(file.name)
    return _is_importable


def _is_importable(file: Path) -> bool:
    if names.EXPECTED.fullmatch(file.name):
        return True
    return bool(names.POSSIBLE.fullmatch(file.name)) and formats.is_recognised(file)


def _walk(top: Path, is_chosen: Callable[[Path], object]) -> Iterator[Path]:
    visited = set()
    for folder, subfolders, files in os.walk(top, onerror=_raise, followlinks=True):
        parent = Path(folder)
        status = parent.stat()
        if (status.st_dev, status.st_ino) in visited:  # reached again through a link
            subfolders.clear()
            continue
        if status.st_ino:  # some network drives number nothing
            visited.add((status.st_dev, status.st_ino))
        subfolders[:] = sorted(name for name in subfolders if name not in names.SKIPPED_FOLDERS)
        siblings = set(files)
        yield from filter(is_chosen, (parent / name for name in files if not names.is_passed_over(name, siblings)))


def _raise(error: OSError) -> NoReturn:
    raise error
