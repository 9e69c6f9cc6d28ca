"""The clients, and where each keeps the settings that hold for all of a person's projects."""

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mnemo.clients.entries import HOOK_TIMEOUT_SECONDS, Entry, Hooks, Server, Together
from mnemo.clients.files import SettingsFile
from mnemo.clients.json_document import CommentedJsonDocument, JsonDocument
from mnemo.clients.toml_document import TomlDocument
from mnemo.config.home import expand
from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten


@dataclass(frozen=True, slots=True)
class Client:
    name: str
    title: str
    program: str
    folder: Path
    files: tuple[SettingsFile, ...]
    next_step: str = ""  # what the person must still do

    def is_installed(self) -> bool:
        """Its program is on the PATH, or its folder holds something that setup cannot have put there."""
        with suppress(OSError):
            written = {path for file in self.files for path in (file.path, *file.backups().values())}
            if set(self.folder.iterdir()) - written:
                return True
        return shutil.which(self.program) is not None


def find_client(name: str) -> Client:
    spelt = "-".join(name.lower().replace("_", " ").split())
    if spelt not in _CLIENTS:
        raise MnemoError(f'client must be one of {", ".join(CLIENTS)}, not "{shorten(name, 40)}"')
    return _CLIENTS[spelt](spelt)


def _claude_code(name: str) -> Client:
    folder = _folder("CLAUDE_CONFIG_DIR", Path.home() / ".claude")
    state = _folder("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"
    server = SettingsFile(state, JsonDocument, Server(extras={"type": "stdio"}))
    hooks = SettingsFile(folder / "settings.json", JsonDocument, Hooks())
    return Client(name, "Claude Code", "claude", folder, (server, hooks))


def _claude_desktop(name: str) -> Client:
    folder = _claude_desktop_folder()
    file = SettingsFile(folder / "claude_desktop_config.json", JsonDocument, Server())
    return Client(name, "Claude Desktop", "claude-desktop", folder, (file,))


def _claude_desktop_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Claude"
    if sys.platform == "win32":
        # Installed as an MSIX package, it reads a private copy of %APPDATA% and ignores the real one.
        packages = _folder("LOCALAPPDATA", Path.home() / "AppData/Local") / "Packages"
        usual = _folder("APPDATA", Path.home() / "AppData/Roaming") / "Claude"
        return min(packages.glob("Claude_*/LocalCache/Roaming/Claude"), default=usual)
    return _folder("XDG_CONFIG_HOME", Path.home() / ".config") / "Claude"


def _codex(name: str) -> Client:
    folder = _folder("CODEX_HOME", Path.home() / ".codex")
    file = SettingsFile(folder / "config.toml", TomlDocument, Server("mcp_servers"))
    if not _has_posix_shell():
        return Client(name, "Codex", "codex", folder, (file,))
    hooks = SettingsFile(folder / "hooks.json", JsonDocument, Hooks())
    return Client(name, "Codex", "codex", folder, (file, hooks), "Codex runs new hooks once you trust them, in /hooks.")


def _cursor(name: str) -> Client:
    folder = Path.home() / ".cursor"
    file = SettingsFile(folder / "mcp.json", CommentedJsonDocument, Server())
    return Client(name, "Cursor", "cursor", folder, (file,))


def _gemini_cli(name: str) -> Client:
    folder = _folder("GEMINI_CLI_HOME", Path.home()) / ".gemini"
    hooks = Hooks(("SessionStart", "BeforeAgent", "BeforeTool", "AfterAgent"), HOOK_TIMEOUT_SECONDS * 1000)
    entry: Entry = Together((Server(), hooks)) if _has_posix_shell() else Server()
    file = SettingsFile(folder / "settings.json", CommentedJsonDocument, entry)
    return Client(name, "Gemini CLI", "gemini", folder, (file,))


def _has_posix_shell() -> bool:
    """Only Claude Code can run a hook with no shell, and no quoting suits all the shells of Windows."""
    return sys.platform != "win32"


def _folder(variable: str, usual: Path) -> Path:
    return expand(os.environ.get(variable) or usual).absolute()


_CLIENTS: dict[str, Callable[[str], Client]] = {
    "claude-code": _claude_code,
    "claude-desktop": _claude_desktop,
    "codex": _codex,
    "cursor": _cursor,
    "gemini-cli": _gemini_cli,
}
CLIENTS = tuple(_CLIENTS)
