"""Which file each document is, for one agent and user."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mnemo.config.home import Home, expand, file_name
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER
from mnemo.documents.folder import Folder
from mnemo.documents.modes import Mode, default_profile
from mnemo.gate import clean

SOUL, USER = "SOUL.md", "USER.md"
_VISITORS = {"guests": Mode.GUEST, "groups": Mode.GROUP}
_NOT_MEMORY = {"agents", "users", *_VISITORS, SOUL.lower(), USER.lower()}  # in the home
_NAMED = re.compile(r'---\nname: (".*")\n')


@dataclass(frozen=True, slots=True)
class Document:
    name: str  # SOUL.md, USER.md, guests/ana.md, groups/club.md, or a name in the memory folder
    path: Path
    mode: Mode | None = None  # of a profile
    visitor: str | None = None

    @property
    def kind(self) -> str:
        """soul, owner, guest, group or memory."""
        return self.mode or ("soul" if self.name == SOUL else "memory")

    @property
    def folder(self) -> Folder:
        return Folder(self.path.parent)

    def read(self) -> str:
        """With LF line ends. A missing file is empty."""
        return self.folder.read(self.path.name)

    def blank_profile(self, mode: Mode) -> str:
        """A visitor's name goes in the front matter if the file's name cannot spell it."""
        if self.visitor in (None, self.path.stem):
            return default_profile(mode)
        return f"---\nname: {json.dumps(self.visitor, ensure_ascii=False)}\n---\n\n{default_profile(mode)}"


class Places:
    def __init__(self, home: Home, settings: SettingsFile, agent: str, user: str) -> None:
        self._home, self._settings = home, settings
        self._of_agent, self._of_user = home.of_agent(agent), home.of_user(agent, user)
        self._default_agent = agent == DEFAULT_AGENT
        self._default_user = self._default_agent and user == DEFAULT_USER

    def soul(self) -> Document:
        chosen = self._settings.current.soul_file if self._default_agent else ""
        return Document(SOUL, self._path(chosen, self._of_agent / SOUL))

    def profile(self, guest: str | None = None, group: str | None = None) -> Document:
        """The user's own, unless a visitor is named. A guest who speaks in a group has the group's."""
        for folder, given in (("groups", group), ("guests", guest)):
            if given is not None:
                visitor = clean.actor_name(given, f"a {_VISITORS[folder]}")
                name = f"{folder}/{file_name(visitor)}.md"
                return Document(name, self._of_user / name, _VISITORS[folder], visitor)
        chosen = self._settings.current.user_file if self._default_user else ""
        return Document(USER, self._path(chosen, self._of_user / USER), Mode.OWNER)

    def visitors(self) -> list[Document]:
        found = []
        for folder, mode in _VISITORS.items():
            for name in Folder(self._of_user / folder).names():
                path = self._of_user / folder / name
                found.append(Document(f"{folder}/{name}", path, mode, _visitor_of(path)))
        return found

    def memory_files(self, follow_links: bool = True) -> list[Document]:
        folder, taken, documents = self._memory(), self._taken(), []
        for name in folder.names():
            with suppress(MnemoError):
                documents.append(Document(name, folder.root / (name if follow_links else folder.confine(name))))
        return [each for each in documents if self._is_memory(each, taken)]

    def all(self) -> list[Document]:
        return [self.soul(), self.profile(), *self.visitors(), *self.memory_files()]

    def find(self, name: str) -> Document:
        """For the owner, who may follow links. A name that no file has yet is that of a new memory file."""
        if main := self.main(name):
            return main
        return next((each for each in self.all() if each.name == name), None) or self.memory_file(name)

    def main(self, name: str) -> Document | None:
        """SOUL.md or USER.md, in any letter case."""
        return {SOUL.lower(): self.soul(), USER.lower(): self.profile()}.get(str(PurePosixPath(name)).lower())

    def memory_file(self, name: str) -> Document:
        """Safe for a name that an agent gave."""
        folder = self._memory()
        document = Document(name := folder.confine(name), folder.root / name)
        if not self._is_memory(document, self._taken()):
            raise MnemoError(f"{name} is not a memory file: that place is kept for personas and profiles")
        return document

    def _memory(self) -> Folder:
        chosen = self._settings.current.memory_folder if self._default_user else ""
        return Folder(self._path(chosen, self._of_user / "memory"))

    def _taken(self) -> tuple[Path, Path, set[Path]]:
        """The home, this user's own memory folder in it, and the files in use as persona and profile."""
        return (
            _real(self._home.path),
            _real(self._of_user / "memory"),
            {_real(self.soul().path), _real(self.profile().path)},
        )

    def _is_memory(self, document: Document, taken: tuple[Path, Path, set[Path]]) -> bool:
        """The chosen folder may hold documents that have stricter rules, or that are other people's."""
        (home, own, in_use), path, name = taken, _real(document.path), document.name.lower()
        if path in in_use or name in (SOUL.lower(), USER.lower()) or name.partition("/")[0] in _VISITORS:
            return False
        in_home = path.relative_to(home).parts[:1] if path.is_relative_to(home) else ()
        return _NOT_MEMORY.isdisjoint(in_home) or path.is_relative_to(own)

    def _path(self, chosen: str, usual: Path) -> Path:
        return self._home.path / expand(chosen) if chosen else usual


def _real(path: Path) -> Path:
    """For comparing. Letter case is ignored, as it is by some file systems."""
    return Path(os.path.realpath(path).casefold())


def _visitor_of(path: Path) -> str:
    with suppress(MnemoError, ValueError):
        if "+" in path.stem and (named := _NAMED.match(Folder(path.parent).read(path.name))):
            return str(json.loads(named[1]))
    return path.stem
