"""The command line with which a client starts mnemo."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from mnemo.config.home import Home
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER
from mnemo.core.text import UNPRINTABLE

_PROGRAMS = ("mnemo", "mnemo.exe")
_OPTIONS = ("--home", "--agent", "--user")


@dataclass(frozen=True, slots=True)
class Launch:
    program: Path
    home: Path | None = None
    agent: str = DEFAULT_AGENT
    user: str = DEFAULT_USER

    @classmethod
    def current(cls, home: str | Path | None = None, agent: str = DEFAULT_AGENT, user: str = DEFAULT_USER) -> "Launch":
        """This installation. Clients do not pass the shell's variables on, so a home chosen by one is spelt out."""
        chosen = home or os.environ.get("MNEMO_HOME") or os.environ.get("XDG_DATA_HOME")
        return cls(_find_program(), Home.find(home).path if chosen else None, agent, user)

    def words(self, subcommand: str) -> list[str]:
        words = [str(self.program)]
        if self.home:
            words += ["--home", str(self.home)]
        if self.agent != DEFAULT_AGENT:
            words += ["--agent", self.agent]
        if self.user != DEFAULT_USER:
            words += ["--user", self.user]
        for word in words:
            if not word.strip():
                raise MnemoError("an agent's or a user's name cannot be blank")
            if "${" in word:
                raise MnemoError(f'a client would take "${{" in {word} for a variable: use another name')
            if UNPRINTABLE.search(word):
                raise MnemoError(f"{word!r} has a control character or is not UTF-8: use another name")
        return [*words, subcommand]


def is_launch(words: Sequence[object], subcommand: str) -> bool:
    """Whether `Launch.words` could have made these, for any installation. Other commands are the person's own."""
    return (
        len(words) % 2 == 0
        and len(words) >= 2
        and PureWindowsPath(str(words[0])).name.lower() in _PROGRAMS  # splits at both kinds of slash
        and all(option in _OPTIONS for option in words[1:-1:2])
        and words[-1] == subcommand
    )


def _find_program() -> Path:
    # Links are not followed: a package manager keeps its link in place while upgrades move the target.
    started = Path(sys.argv[0])
    folder = started.parent if started.name.lower() in _PROGRAMS else Path(sysconfig.get_path("scripts"))
    program = folder.absolute() / ("mnemo.exe" if sys.platform == "win32" else "mnemo")
    if not program.is_file():
        raise MnemoError(f"there is no {program} for a client to start: run the installed `mnemo setup`")
    return program
