"""The folder that holds all of mnemo's state."""

import os
from dataclasses import dataclass
from pathlib import Path


def expand(path: str | os.PathLike[str]) -> Path:
    """Unlike Path.expanduser, leaves "~typo" as it is instead of raising."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
