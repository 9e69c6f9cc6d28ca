"""SOUL.md, USER.md and the other memory files, as a capability of the store."""

from mnemo.config.home import Home
from mnemo.config.settings import SettingsFile
from mnemo.core.model import Proposal
from mnemo.db.database import Database
from mnemo.db.journal import Recorder


class Documents:
    def __init__(self, db: Database, home: Home, settings: SettingsFile) -> None:
        self._db, self._home, self._settings = db, home, settings

    def preview(self, proposal: Proposal) -> tuple[str, str]:
        raise NotImplementedError

    def apply(self, change: Recorder, proposal: Proposal, text: str | None) -> None:
        raise NotImplementedError

    def revert(self, change: int) -> list[str]:
        return []
