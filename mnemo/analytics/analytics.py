"""Analytics."""

from mnemo.db.database import Database


class Analytics:
    def __init__(self, db: Database) -> None:
        self._db = db
