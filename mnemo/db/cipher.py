"""Authenticated encryption of single values, and the key's own protection by a passphrase."""

import json
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from mnemo.core.errors import MnemoError

_KEY_BYTES = 64
_COST = 2**16  # scrypt's N: 64 MiB for each guess


class Cipher:
    """AES-SIV. Equal values give equal blobs, which is what lets a duplicate be found without decrypting every row."""

    def __init__(self, key: bytes | None = None) -> None:
        self._key = key or secrets.token_bytes(_KEY_BYTES)
        self._siv = AESSIV(self._key)

    def seal(self, value: str | int) -> bytes:
        return self._siv.encrypt(f"{'s' if isinstance(value, str) else 'i'}{value}".encode(), None)

    def open(self, blob: bytes) -> str | int | None:
        """None if it was not sealed with this key, or has been altered."""
        try:
            tagged = self._siv.decrypt(blob, None).decode()
        except InvalidTag:
            return None
        return tagged[1:] if tagged[0] == "s" else int(tagged[1:])

    def wrap(self, passphrase: str) -> str:
        salt = secrets.token_bytes(16)
        wrapped = _from_passphrase(passphrase, salt, _COST).encrypt(self._key, None)
        return json.dumps({"salt": salt.hex(), "cost": _COST, "key": wrapped.hex(), "proof": self.seal("").hex()})

    def is_wrapped_in(self, wrapped: str | None) -> bool:
        return wrapped is not None and json.loads(wrapped)["proof"] == self.seal("").hex()

    @classmethod
    def unwrap(cls, wrapped: str, passphrase: str) -> "Cipher":
        parts = json.loads(wrapped)
        outer = _from_passphrase(passphrase, bytes.fromhex(parts["salt"]), parts["cost"])
        try:
            return cls(outer.decrypt(bytes.fromhex(parts["key"]), None))
        except InvalidTag:
            raise MnemoError("that is not the passphrase") from None


def _from_passphrase(passphrase: str, salt: bytes, cost: int) -> AESSIV:
    return AESSIV(Scrypt(salt, _KEY_BYTES, cost, r=8, p=1).derive(passphrase.encode(errors="replace")))
