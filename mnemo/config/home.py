"""The folder that holds all of mnemo's state."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER
from mnemo.core.text import digest


def expand(path: str | os.PathLike[str]) -> Path:
    """Unlike Path.expanduser, leaves "~typo" as it is instead of raising."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def file_name(name: str) -> str:
    """Differs for different names, and is safe on every system whatever the name holds."""
    if re.fullmatch(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,47}", name):
        return name
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-')[:32] or 'name'}+{digest(name) % 2**64:016x}"


@dataclass(frozen=True, slots=True)
class Home:
    path: Path

    @classmethod
    def find(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        """The given folder, or else MNEMO_HOME, or else the platform's data folder."""
        chosen = path or os.environ.get("MNEMO_HOME")
        if not chosen:
            from platformdirs import user_data_dir

            chosen = user_data_dir("mnemo", appauthor=False)
        return cls(expand(chosen).absolute())

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # An empty folder is ours to close to others; one that holds the user's other files keeps its mode.
        if self.path.stat().st_mode & 0o077 and not any(self.path.iterdir()) and os.access(self.path, os.W_OK):
            self.path.chmod(self.path.stat().st_mode & 0o700)

    def of_agent(self, agent: str) -> Path:
        return self.path if agent == DEFAULT_AGENT else self.path / "agents" / file_name(agent)

    def of_user(self, agent: str, user: str) -> Path:
        return self.of_agent(agent) if user == DEFAULT_USER else self.of_agent(agent) / "users" / file_name(user)

    def channels(self, agent: str = DEFAULT_AGENT, user: str = DEFAULT_USER) -> Path:
        return self.of_user(agent, user) / "channels.yaml"

    @property
    def database(self) -> Path:
        return self.path / "mnemo.db"

    @property
    def settings(self) -> Path:
        return self.path / "config.toml"

    @property
    def lease(self) -> Path:
        return self.path / "jobs.lock"

    @property
    def themes(self) -> Path:
        return self.path / "themes"
