"""Takes encrypted values from an archive's key to the key of the memory that they are restored into."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mnemo.archive.container import read_blob
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.db.archive import Record
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.restoring import SECRET_FIELDS, RestoredRows
from mnemo.db.scopes import ONLY_IN_KEYRING
from mnemo.memory.vault import PASSPHRASE_VARIABLE

if TYPE_CHECKING:
    from mnemo.db.cipher import Cipher

_UNOPENED = f"it is encrypted: set {PASSPHRASE_VARIABLE} to the archive's passphrase and import again"
LOCKED = "its channel here is encrypted and locked: unlock it and import again"


class Keys:
    def __init__(
        self, db: Database, change: Recorder, memory: Record, is_empty: bool, unlocked: "Cipher | None"
    ) -> None:
        """A memory with no key takes the archive's: if it is empty, or if the person knows the passphrase."""
        theirs, ours = memory["wrapped_key"], db.scope.state().wrapped_key
        self._sealer = unlocked or _unwrapped(ours)
        opener = self._sealer if theirs == ours else _unwrapped(theirs)
        if theirs and not ours and (is_empty or opener):
            ours, self._sealer = theirs, opener
            db.tables(RestoredRows).adopt_key(change, theirs, ONLY_IN_KEYRING * memory["only_in_keyring"])
        self._opener = opener or self._sealer  # a change of passphrase leaves the key as it was
        self._same = theirs is not None and theirs == ours
        self.is_locked = self._sealer is None

    def opened(self, kind: str, record: Any) -> Any:
        """In the clear if the key is at hand; otherwise as blobs, if those will open here later."""
        if not isinstance(record, dict):
            return record
        sealed = {
            name: read_blob(record[name]) for name in SECRET_FIELDS.get(kind, ()) if type(record.get(name)) is dict
        }
        if not sealed:
            return record | {"sealed": False}
        if self._opener is None and self._same:
            return record | sealed | {"sealed": True}
        values = {name: self._opener and self._opener.open(blob) for name, blob in sealed.items()}
        if None in values.values():
            raise NotKeptError(_UNOPENED)
        return record | values | {"sealed": True}

    def stored(self, kind: str, record: Record, encrypted: bool) -> Record:
        """As it goes into a channel that is encrypted, or is not."""
        if not encrypted:
            if record["sealed"]:
                raise NotKeptError("it is encrypted in the archive, and its place here is not")
            return record
        clear = [name for name in SECRET_FIELDS[kind] if isinstance(record[name], str | int)]
        if self._sealer is not None:
            return record | {name: self._sealer.seal(record[name]) for name in clear}
        if clear:
            raise NotKeptError(LOCKED)
        return record

    def forms(self, value: object) -> list[object]:
        """The ways in which a value may be stored here."""
        return [value, self._sealer.seal(value)] if self._sealer and isinstance(value, str | int) else [value]


def _unwrapped(wrapped: str | None) -> "Cipher | None":
    if wrapped and (passphrase := os.environ.get(PASSPHRASE_VARIABLE)):
        from mnemo.db.cipher import Cipher

        with suppress(MnemoError):
            return Cipher.unwrap(wrapped, passphrase)
    return None
