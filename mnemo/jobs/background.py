"""Does due work in a child process, so that a long-lived front end keeps its speed and its memory."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

_REST_SECONDS = 60


class Background:
    def __init__(self, home: Path, agent: str, user: str, due: Callable[[], Sequence[str]]) -> None:
        self._command = [sys.executable, "-P", "-m", "mnemo", f"--home={home}", f"--agent={agent}", f"--user={user}"]
        self._due = due
        self._resting_until = 0.0
        self._child: subprocess.Popen[str] | None = None

    @property
    def busy(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def poke(self) -> str:
        """Call it every few seconds. Returns what the last child had to tell, once it has ended."""
        if self.busy:
            return ""
        if self._child:
            news = self._child.communicate()[0].strip()
            if self._child.returncode:  # as on a read-only disk; trying again at once would fail the same way
                self._resting_until = time.monotonic() + _REST_SECONDS
            self._child = None
            return news
        if time.monotonic() > self._resting_until and self._due():
            self._child = subprocess.Popen(
                [*self._command, "maintain", "--background"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
            )
        return ""

    def stop(self) -> None:
        """Every job works in transactions, so it can be stopped at any moment."""
        if self._child:
            self._child.terminate()
            self._child.communicate()
            self._child = None
