"""Whose memory a hook is for, and what its processes share: starting a helper, and noting a failure."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo.config.home import Home
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER

if TYPE_CHECKING:
    from subprocess import Popen

    from mnemo.store import Store


@dataclass(frozen=True, slots=True)
class Caller:
    home: Home
    agent: str = DEFAULT_AGENT
    user: str = DEFAULT_USER

    def open_store(self) -> "Store":
        from mnemo.store import Store

        return Store.open(self.home.path, agent=self.agent, user=self.user)

    def start(self, task: str, talks: bool = False) -> "Popen[bytes]":
        """A process that outlives the hook. It shares no stream with it, or the client would wait for both."""
        import subprocess

        stream = subprocess.PIPE if talks else subprocess.DEVNULL
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "mnemo.hooks.helper", task, str(self.home.path), self.agent, self.user],
            stdin=stream,
            stdout=stream,
            stderr=subprocess.DEVNULL,
            cwd=self.home.path,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def note_failure(self, during: str, error: BaseException) -> None:
        from mnemo.config import hook_failures
        from mnemo.redaction import redact

        hook_failures.add(self.home, redact(f"{during}: {cause_of(error)}"[:20_000]))


def cause_of(error: BaseException) -> str:
    """The message of an unforeseen error may quote the conversation, so it gives only its type and place."""
    if isinstance(error, MnemoError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'the system'}: {error.strerror}"
    place, step = "", error.__traceback__
    while step:
        place, step = f" in {Path(step.tb_frame.f_code.co_filename).name}, line {step.tb_lineno}", step.tb_next
    return type(error).__name__ + place
