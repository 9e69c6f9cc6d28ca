"""The transcripts that hooks have named lately. Each is a small file, so that a locked or broken store loses none."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mnemo.config.home import Home
from mnemo.core import clock
from mnemo.core.text import digest
from mnemo.gate import clean


@dataclass(frozen=True, slots=True)
class Watched:
    origin: str
    conversation: str
    path: str | None
    keep_out: bool = False  # it is incognito, or API traffic


class Watchlist:
    def __init__(self, home: Home, agent: str, user: str) -> None:
        self._home = home
        self.folder = home.of_user(clean.actor_name(agent, "an agent"), clean.actor_name(user, "a user")) / "live"

    def add(self, entry: Watched) -> None:
        self._home.create()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Not `replace_text`: a hook has no time to wait for the disk.
        draft = self.folder / f"{os.getpid()}.draft"
        draft.write_text(json.dumps([entry.origin, entry.conversation, entry.path, entry.keep_out]), encoding="utf-8")
        draft.replace(self._file(entry))

    def all(self) -> list[Watched]:
        """Those to keep out come first."""
        entries = []
        for file in self.folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):  # another process has removed it, or a crash emptied it
                entries.append(Watched(*json.loads(file.read_bytes())))
        return sorted(entries, key=lambda entry: not entry.keep_out)

    def remove(self, entry: Watched) -> None:
        self._file(entry).unlink(missing_ok=True)

    def idle(self, entry: Watched) -> int:
        """Milliseconds since a hook named it, or its transcript changed."""
        ages = [clock.DAY]
        for file in filter(None, [self._file(entry), entry.path]):
            with suppress(OSError, ValueError):
                ages.append(abs(clock.now() - Path(file).stat().st_mtime_ns // 1_000_000))
        return min(ages)

    def _file(self, entry: Watched) -> Path:
        return self.folder / f"{digest(entry.origin, entry.conversation, entry.path, entry.keep_out) % 2**64:016x}.json"
