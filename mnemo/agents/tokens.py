"""Tokens."""

from collections.abc import Callable

from mnemo.db.database import Database


class Tokens:
    def __init__(self, db: Database, require_admin: Callable[[], None]) -> None:
        self._db = db
