"""Bearer tokens for `mnemo serve`. Each stands for one agent and one user, or for a guest of theirs."""

import hashlib
import secrets
from collections.abc import Callable

from mnemo.agents.assistant import guest_name
from mnemo.core.errors import MnemoError
from mnemo.core.model import Outcome
from mnemo.core.refs import Id, parse_id, unknown
from mnemo.db.database import Database
from mnemo.db.tokens import Token, TokenTable
from mnemo.gate import clean

__all__ = ["Token", "Tokens"]

_PREFIX = "sk-mnemo-"  # redaction knows "sk-", so a token that is pasted into a conversation is never stored


class Tokens:
    def __init__(self, db: Database, require_admin: Callable[[], None]) -> None:
        self._user, self._table, self._require_admin = db.user, db.tables(TokenTable), require_admin

    def create(self, *, guest: str | None = None, app: str | None = None) -> tuple[Token, str]:
        """Returns the token, and its secret, which cannot be had again.

        It is for this store's own agent and user: with one for another user, an administrator could read their notes.
        """
        secret = _PREFIX + secrets.token_urlsafe(32)
        return self._table.add(_hashed(secret), guest_name(guest), clean.label(app, "an app's name")), secret

    def list(self, everyone: bool = False) -> list[Token]:
        """This user's, with any agent. Administrators may ask for everyone's."""
        if everyone:
            self._require_admin()
        return [token for token in self._table.all() if everyone or token.user == self._user]

    def revoke(self, token_id: Id) -> Outcome:
        """One's own; an administrator can revoke anyone's."""
        wanted = parse_id(token_id, "token")
        try:
            tokens = self.list(everyone=True)
        except MnemoError:
            tokens = self.list()
        if not any(token.id == wanted for token in tokens):
            raise unknown("token", wanted)
        self._table.delete(wanted)
        return Outcome(f"Revoked token {wanted}", None)

    def find(self, secret: str) -> Token | None:
        return self._table.with_hash(_hashed(secret))


def _hashed(secret: str) -> str:
    """256 random bits cannot be guessed, so they need no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
