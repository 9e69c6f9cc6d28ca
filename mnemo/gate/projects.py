"""Which git project a folder belongs to."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from mnemo.core import limits
from mnemo.core.text import digest
from mnemo.gate import clean


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    identity: int  # two repositories of one name differ here


def find_project(folder: str | None, in_repository: bool = False) -> Project | None:
    """Subfolders and worktrees belong to their repository. A folder that is not on this machine stands for itself."""
    root = folder and (_repository_root(Path(folder)) or (folder if in_repository else None))
    if not root:
        return None
    # PureWindowsPath understands both kinds of separator, and the transcript may come from either system.
    name = re.sub(r"[^\w.-]+", "_", clean.title(PureWindowsPath(root).name).lower()).strip("_.-")
    return Project(name[: limits.CHANNEL_NAME_CHARS - 8] or "project", digest(root))


def _repository_root(folder: Path) -> str | None:
    try:
        if not (folder.is_absolute() and folder.is_dir()):
            return None
        for candidate in (folder, *folder.parents):
            marker = candidate / ".git"
            if marker.is_dir():
                return str(candidate.resolve())
            if marker.is_file():  # a worktree or a submodule: "gitdir: PATH"
                git = candidate / marker.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
                common = git.resolve().parents[1] if git.parent.name == "worktrees" else candidate.resolve()
                return str(common.parent if common.name == ".git" else common)
    except (OSError, ValueError):
        return None
    return None
