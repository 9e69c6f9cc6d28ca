"""The tokens of `mnemo serve`."""

from dataclasses import dataclass
from datetime import datetime

from mnemo.core import clock
from mnemo.db.connection import ScopedTables


@dataclass(frozen=True, slots=True)
class Token:
    """Whom a token's bearer acts for."""

    id: int
    agent: str
    user: str
    guest: str | None  # the bearer is this guest of the user's
    app: str | None
    created: datetime


class TokenTable(ScopedTables):
    """Adds to its own scope only. It reads every scope, since the token is what says which scope a request has."""

    def add(self, hashed: str, guest: str | None, app: str | None) -> Token:
        with self._sql.writing():
            query = "INSERT INTO token (scope, hash, guest, app, created) VALUES (?, ?, ?, ?, ?)"
            self._sql.run(query, self._scope, hashed, guest, app, clock.now())
            return self._where("hash = ?", hashed)[0]

    def all(self) -> list[Token]:
        return self._where("1")

    def with_hash(self, hashed: str) -> Token | None:
        return next(iter(self._where("hash = ?", hashed)), None)

    def delete(self, token_id: int) -> None:
        with self._sql.writing():
            self._sql.run("DELETE FROM token WHERE id = ?", token_id)

    def _where(self, condition: str, *parameters: object) -> list[Token]:
        query = f"""
            SELECT token.id, agent, user, guest, app, created FROM token JOIN scope ON scope.id = token.scope
            WHERE {condition} ORDER BY token.id
        """
        return [
            Token(token_id, agent, user, guest, app, clock.to_datetime(created))
            for token_id, agent, user, guest, app, created in self._sql.rows(query, *parameters)
        ]
