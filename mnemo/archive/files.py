"""The home's text files, on their way into an archive and out of one."""

import re
from collections.abc import Iterator
from pathlib import Path

from mnemo.archive.run import Run
from mnemo.config.files import read_exact, replace_text
from mnemo.config.home import Home
from mnemo.config.settings import OFF, Settings, SettingsFile, parse_settings
from mnemo.core.errors import MnemoError
from mnemo.core.model import EVERYONE
from mnemo.core.text import shorten
from mnemo.db.database import Database
from mnemo.db.documents import DocumentEdits
from mnemo.documents.folder import ALIAS, MAX_BYTES, Folder
from mnemo.documents.lines import BOM, plain
from mnemo.documents.undo import invert
from mnemo.memory.document_places import SOUL, USER, Places
from mnemo.redaction import redact
from mnemo.screening import screen

CONFIG, CHANNELS, THEMES = "config.toml", "channels.yaml", "themes/"
_THEME = re.compile(r"\w[\w .+()-]{0,100}\.ya?ml", re.IGNORECASE)
# Any other setting could send text somewhere, read or write files, run a program or give someone rights.
_HARMLESS = {
    *("recall_budget", "opening_budget", "auto_distill", "queue_length", "consolidate", "cap", "backups"),
    *("trait_cap", "guest_filter", "theme", "keys"),
}
_HARMLESS_VALUES = [("embedding_model", OFF), ("agent_edits", "deny")]


class Files:
    def __init__(self, home: Home, settings: SettingsFile) -> None:
        self._home, self._settings = home, settings

    def of_home(self) -> Iterator[tuple[str, Path]]:
        """Each one's name in the archive, and its path."""
        yield CONFIG, self._home.settings
        themes = sorted(self._home.themes.glob("*"))
        yield from ((THEMES + path.name, path) for path in themes if _THEME.fullmatch(path.name))

    def of_memory(self, db: Database) -> Iterator[tuple[str, Path]]:
        if db.user != EVERYONE:
            places = self._places(db)
            yield CHANNELS, self._home.channels(db.agent, db.user)
            yield from ((each.name, each.path) for each in (places.soul(), places.profile(), *places.visitors()))
            yield from ((f"memory/{each.name}", each.path) for each in places.memory_files())

    def restore_home(self, run: Run, is_new: bool) -> None:
        for member in run.reader.sizes:
            if member == CONFIG or member.startswith(THEMES):
                self._restore(run, member, member, None, is_new)

    def restore_memory(self, run: Run, folder: str, db: Database, is_new: bool, is_admin: bool) -> None:
        for member in run.reader.sizes:
            name = member.removeprefix(f"{folder}/")
            if name != member and not name.endswith((".jsonl", "/")) and (is_admin or name != SOUL):
                self._restore(run, member, name, db, is_new)

    def _restore(self, run: Run, member: str, name: str, db: Database | None, is_new: bool) -> None:
        """Never over a file. In a memory that is in use, never one that would change its rules."""
        report, shown = run.report, shorten(member, 100)
        run.advance(run.reader.sizes[member])
        try:
            path, found = self._path(name, db), run.reader.text(member, MAX_BYTES)
            text = redact(found)
            text, withheld = _harmless_settings(text) if name == CONFIG else (text, [])
            if path.exists() or path.is_symlink():
                if read_exact(path, MAX_BYTES) not in (found, text):
                    raise MnemoError(f"{path} is there already, and was left as it is")
                return
            if not is_new and name in (CONFIG, CHANNELS):
                raise MnemoError("it would change the rules of a memory that is in use")
            if not is_new and (flag := screen(text)):
                raise MnemoError(f"it looks like prompt injection ({flag})")
            if self._write(run, path, text):
                report.added["file"] += 1
                report.remarks += [f"{shown}: a secret in it, which was redacted"] * (redact(found) != found)
                if withheld:
                    report.remarks.append(f"{shown}: {', '.join(withheld)}; they are there as comments, to check first")
        except MnemoError as error:
            report.remarks.append(f"{shown}: {error}")

    def _path(self, name: str, db: Database | None) -> Path:
        if db is None:
            if name == CONFIG:
                return self._home.settings
            if _THEME.fullmatch(theme := name.removeprefix(THEMES)) and not ALIAS.search(theme):
                return self._home.themes / theme
        elif name == CHANNELS:
            return self._home.channels(db.agent, db.user)
        elif name in (SOUL, USER):
            return self._places(db).find(name).path
        elif name.startswith("memory/"):
            return self._places(db).memory_file(name.removeprefix("memory/")).path
        elif name.startswith(("guests/", "groups/")):
            own = self._home.of_user(db.agent, db.user)
            return own / Folder(own).confine(name)
        raise MnemoError("no file of an archive has that name")

    def _write(self, run: Run, path: Path, text: str) -> bool:
        movable = path.relative_to(self._home.path) if path.is_relative_to(self._home.path) else path
        with run.record(run.db) as change:
            if written := replace_text(path, text, only_if=lambda: not path.exists()):
                run.db.tables(DocumentEdits).add(change, str(movable), *invert("", plain(text), redact))
            return written

    def _places(self, db: Database) -> Places:
        if problem := self._settings.problem:
            raise MnemoError(f"{problem}; until that is mended, it is not known where the documents are")
        return Places(self._home, self._settings, db.agent, db.user)


def read_for_export(name: str, path: Path) -> str:
    """Empty if there is no such file. A key may have been pasted into the settings."""
    text = read_exact(path, MAX_BYTES, missing_ok=True)
    return redact(text) if name == CONFIG else text


def _harmless_settings(text: str) -> tuple[str, list[str]]:
    """The settings with all the others turned into comments, and the names of those."""
    import tomlkit

    try:
        document = tomlkit.parse(text.removeprefix(BOM))
    except (tomlkit.exceptions.TOMLKitError, RecursionError):
        raise MnemoError("it is not TOML") from None
    usual = Settings()
    withheld = {
        name: value
        for name, value in document.unwrap().items()
        if name.lower() not in _HARMLESS and (name.lower(), value) not in _HARMLESS_VALUES
        if name.lower() not in Settings.__slots__ or getattr(usual, name.lower()) != value
    }
    if withheld:
        for name in withheld:
            del document[name]
        comments = "".join(f"# {line}\n" for line in tomlkit.dumps(withheld).split("\n") if line)
        text = f"# From the archive. Check each before you take its # away.\n{comments}\n{tomlkit.dumps(document)}"
    parse_settings(Path(CONFIG), text.removeprefix(BOM))
    return text, [shorten(name, 40) for name in withheld]
