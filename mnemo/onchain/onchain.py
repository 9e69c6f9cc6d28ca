"""OnChain."""

from mnemo.config.home import Home
from mnemo.config.settings import SettingsFile
from mnemo.db.database import Database


class OnChain:
    def __init__(self, db: Database, home: Home, settings: SettingsFile) -> None:
        self._db = db
