"""The key of the encrypted channels: making it, unlocking it and locking it again."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from mnemo.core.errors import LockedError, MnemoError
from mnemo.core.model import Outcome
from mnemo.core.text import digest, shorten
from mnemo.db.database import Database
from mnemo.db.scopes import ALSO_IN_KEYRING, NOT_IN_KEYRING, ONLY_IN_KEYRING
from mnemo.gate.routing import Router

PASSPHRASE_VARIABLE = "MNEMO_PASSPHRASE"
SHORTEST_PASSPHRASE = 8
_SERVICE = "mnemo"


@dataclass(frozen=True, slots=True)
class VaultStatus:
    has_key: bool
    unlocked: bool
    in_keyring: bool
    channels: list[str]  # the encrypted ones
    problem: str | None

    @property
    def summary(self) -> str:
        if not (self.has_key or self.channels):
            return "No channel is encrypted"
        state = "no key yet" if not self.has_key else "unlocked" if self.unlocked else "locked"
        return f"Encrypted: {', '.join(self.channels) or 'no channel'} ({state})"


class Vault:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._tried: object = None  # how the key stood when it was last looked for
        self._from_keyring = False
        self.failure: str | None = None  # of the last try to find the key

    def status(self) -> VaultStatus:
        db = self._db
        names, state = [each.name for each in db.channels.all() if each.encrypted], db.scope.state()
        problem = None if db.unlocked else self.failure
        if names and not state.wrapped_key:
            problem = f"{', '.join(names)} takes no text until `mnemo encryption setup` has made a key"
        elif state.unsettled:
            problem = "some text is not yet encrypted or decrypted as channels.yaml asks: `mnemo unlock` does that"
        return VaultStatus(state.wrapped_key is not None, db.unlocked, bool(state.in_keyring), names, problem)

    def set_up(self, passphrase: str | None) -> Outcome:
        """Makes the key, or changes its passphrase. With None, a random one is kept in the system keyring alone."""
        import secrets

        from mnemo.db.cipher import Cipher

        db = self._db
        if passphrase is not None and len(passphrase) < SHORTEST_PASSPHRASE:
            raise MnemoError(f"a passphrase needs at least {SHORTEST_PASSPHRASE} characters")
        db.catch_up()
        before = db.scope.state()
        if before.wrapped_key and not db.unlocked:
            raise LockedError("the key")
        cipher, secret = (before.wrapped_key and db.cipher) or Cipher(), passphrase or secrets.token_urlsafe(32)
        wrapped = cipher.wrap(secret)
        if passphrase is None:
            with _keyring() as keyring:
                keyring.set_password(_SERVICE, _entry(wrapped), secret)
        with db.writing():
            if db.scope.state().wrapped_key != before.wrapped_key:
                raise MnemoError("another program has just set the key up")
            db.scope.set(
                wrapped_key=wrapped,
                in_keyring=ONLY_IN_KEYRING if passphrase is None else NOT_IN_KEYRING,
                unsettled=True,
            )
            # The backups would still open with the old passphrase.
            summary = f"Changed the passphrase{db.purge_after_commit()}" if before.wrapped_key else "Made the key"
        db.cipher, self._from_keyring = cipher, passphrase is None
        summary += self._settle()
        if before.wrapped_key and before.in_keyring:
            self._drop_from_keyring(before.wrapped_key)
        return Outcome(summary, None)

    def unlock(self, passphrase: str, remember: bool = False) -> Outcome:
        """For this process; with `remember`, for every process of this login, through the system keyring."""
        from mnemo.db.cipher import Cipher

        db, state = self._db, self._db.scope.state()
        if state.wrapped_key is None:
            raise MnemoError("there is no key yet: `mnemo encryption setup` makes one")
        db.cipher, self.failure = Cipher.unwrap(state.wrapped_key, passphrase), None
        settled = self._settle()
        if remember and not state.in_keyring:
            with _keyring() as keyring:
                keyring.set_password(_SERVICE, _entry(state.wrapped_key), passphrase)
            db.scope.set(in_keyring=ALSO_IN_KEYRING)
        return Outcome(f"Unlocked{', until `mnemo lock`' * remember}{settled}", None)

    def lock(self) -> Outcome:
        db, state = self._db, self._db.scope.state()
        if state.in_keyring == ONLY_IN_KEYRING:
            raise MnemoError(
                "only the keyring holds this key: give it a passphrase first, with `mnemo encryption setup`"
            )
        if state.wrapped_key and state.in_keyring:
            self._drop_from_keyring(state.wrapped_key)
            db.scope.set(in_keyring=NOT_IN_KEYRING)
        db.cipher, self._tried = None, (state.wrapped_key, NOT_IN_KEYRING)
        return Outcome("Locked", None)

    def encrypts(self, channel: str) -> bool:
        """Whether text that is sent to this name is. A merged channel's name leads to the one that it went into."""
        router = Router(self._db)
        return (found := router.find(channel)) is not None and router.follow(found).encrypted

    def exposed_by_move(self, channels: Iterable[str], to: str) -> list[str]:
        """Those of the channels whose text would be decrypted by a move to this one. Ask the person first."""
        router = Router(self._db)
        return [] if self.encrypts(to) else sorted(name for name in set(channels) if router.get(name).encrypted)

    def require_key(self) -> None:
        """With a passphrase in the environment, the key is made when it is first needed."""
        self._db.catch_up()
        if self._db.unlocked:
            return
        if self._db.scope.state().wrapped_key:
            raise LockedError("encryption")
        if not (passphrase := os.environ.get(PASSPHRASE_VARIABLE)):
            raise MnemoError("encryption needs a key first: `mnemo encryption setup` makes one")
        self.set_up(passphrase)

    def catch_up(self) -> None:
        """Takes the key from the environment or the keyring, and follows what other processes lock and unlock."""
        db, state = self._db, self._db.scope.state()
        if db.cipher and not db.cipher.is_wrapped_in(state.wrapped_key):  # a restore has brought another key, or none
            db.cipher = None
        if state.wrapped_key and self._tried != (now := (state.wrapped_key, state.in_keyring)):
            self._tried = now
            if self._from_keyring and not state.in_keyring:
                db.cipher, self._from_keyring = None, False
            try:
                self._find_key(state.wrapped_key, bool(state.in_keyring))
            except MnemoError as error:
                self.failure = f"the encrypted channels stay locked: {error}"
        if not state.wrapped_key and os.environ.get(PASSPHRASE_VARIABLE) and self.status().channels:
            with suppress(MnemoError):  # `status` says that there is no key
                self.require_key()
        if state.unsettled and db.unlocked:
            self._settle()

    def _find_key(self, wrapped: str, in_keyring: bool) -> None:
        if self._db.unlocked:
            return
        passphrase = os.environ.get(PASSPHRASE_VARIABLE)
        if not passphrase and in_keyring:
            with _keyring() as keyring:
                passphrase = keyring.get_password(_SERVICE, _entry(wrapped))
            self._from_keyring = True
        if passphrase:
            self.unlock(passphrase)

    def _settle(self) -> str:
        """Returns the end of a summary."""
        if not self._db.scope.state().unsettled:
            return ""
        with self._db.writing():
            sealing = self._db.sealing
            sealing.settle_all()
            return sealing.notice

    def _drop_from_keyring(self, wrapped: str) -> None:
        with _keyring() as keyring, suppress(keyring.errors.PasswordDeleteError):
            keyring.delete_password(_SERVICE, _entry(wrapped))


def _entry(wrapped: str) -> str:
    return f"{digest(wrapped) % 2**64:016x}"


@contextmanager
def _keyring() -> Iterator[Any]:
    import keyring.errors

    try:
        yield keyring
    except keyring.errors.NoKeyringError:
        raise MnemoError(f"this system has no keyring; set {PASSPHRASE_VARIABLE} instead") from None
    except keyring.errors.KeyringError as error:
        raise MnemoError(f"the system keyring refused: {shorten(str(error), 120)}") from None
