"""AlgoChat 1.1 envelopes, standard and with a pre-shared key (PSK)."""

import os
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from mnemo.algorand.encoding import KEY_BYTES
from mnemo.core.errors import MnemoError

STANDARD, WITH_PSK = b"\x01\x01", b"\x01\x02"  # version, protocol
NOTE_BYTES = 1024  # what a transaction carries at the base fee
OVERHEAD = 142  # of a standard envelope: its header and the cipher's tag
COUNTER_BYTES = 4


@dataclass(frozen=True, slots=True)
class Envelope:
    counter: int | None  # None in a standard envelope
    sender_key: bytes
    ephemeral_key: bytes
    nonce: bytes
    wrapped_key: bytes  # the message key, encrypted so that the sender can read the message again
    ciphertext: bytes

    @classmethod
    def parse(cls, data: bytes) -> "Envelope":
        if not data.startswith((STANDARD, WITH_PSK)):
            raise MnemoError("not an AlgoChat envelope: its version or protocol is unknown")
        extra = COUNTER_BYTES if data.startswith(WITH_PSK) else 0
        if not OVERHEAD + extra <= len(data) <= NOTE_BYTES:
            raise MnemoError(f"malformed envelope: {len(data):,} bytes, not {OVERHEAD + extra} to {NOTE_BYTES:,}")
        counter = int.from_bytes(data[2 : 2 + extra]) if extra else None
        body = data[2 + extra :]
        return cls(counter, body[:32], body[32:64], body[64:76], body[76:124], body[124:])

    def open(self, private_key: bytes, psk: bytes | None = None) -> bytes:
        """For the recipient or the sender."""
        if self.counter is not None and psk is None:
            raise MnemoError("this envelope needs a pre-shared key")
        position = b"" if self.counter is None or psk is None else position_key(psk, self.counter)
        secret, own_key = _shared_secret(private_key, self.ephemeral_key), public_key(private_key)
        try:
            if own_key == self.sender_key:
                wrapping = _wrapping_key(secret, position, self.ephemeral_key, own_key)
                key = ChaCha20Poly1305(wrapping).decrypt(self.nonce, self.wrapped_key, None)
            else:
                key = _message_key(secret, position, self.ephemeral_key, self.sender_key + own_key)
            return ChaCha20Poly1305(key).decrypt(self.nonce, self.ciphertext, None)
        except InvalidTag:
            raise MnemoError("cannot decrypt the envelope: the key is wrong or the envelope was altered") from None


def open_envelope(seed: bytes, envelope: bytes, psk: bytes | None = None) -> bytes:
    """The plaintext, given the account seed of the recipient or the sender, and the initial PSK if one was used."""
    return Envelope.parse(bytes(envelope)).open(private_key_from_seed(seed), psk)


def seal(
    plaintext: bytes, sender_key: bytes, recipient_key: bytes, psk: bytes | None = None, counter: int = 0
) -> bytes:
    if len(plaintext) > (most := capacity(psk)):
        raise MnemoError(f"the message takes {len(plaintext):,} bytes, and an envelope holds {most}")
    header = STANDARD if psk is None else WITH_PSK + counter.to_bytes(COUNTER_BYTES)
    position = b"" if psk is None else position_key(psk, counter)
    ephemeral, nonce = os.urandom(KEY_BYTES), os.urandom(12)
    ephemeral_key = public_key(ephemeral)
    key = _message_key(_shared_secret(ephemeral, recipient_key), position, ephemeral_key, sender_key + recipient_key)
    wrapping = _wrapping_key(_shared_secret(ephemeral, sender_key), position, ephemeral_key, sender_key)
    wrapped_key = ChaCha20Poly1305(wrapping).encrypt(nonce, key, None)
    ciphertext = ChaCha20Poly1305(key).encrypt(nonce, plaintext, None)
    return header + sender_key + ephemeral_key + nonce + wrapped_key + ciphertext


def capacity(psk: bytes | None) -> int:
    return NOTE_BYTES - OVERHEAD - (0 if psk is None else COUNTER_BYTES)


def private_key_from_seed(seed: bytes) -> bytes:
    return _derive(_whole(seed, "an account seed"), b"AlgoChat-v1-encryption", b"x25519-key")


def public_key(private_key: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private_key).public_key().public_bytes_raw()


def position_key(psk: bytes, counter: int) -> bytes:
    session, position = divmod(counter, 100)
    session_key = _derive(_whole(psk, "a pre-shared key"), b"AlgoChat-PSK-Session", session.to_bytes(COUNTER_BYTES))
    return _derive(session_key, b"AlgoChat-PSK-Position", position.to_bytes(COUNTER_BYTES))


def _message_key(secret: bytes, position: bytes, ephemeral_key: bytes, both_keys: bytes) -> bytes:
    prefix = b"AlgoChatV1-PSK" if position else b"AlgoChatV1"
    return _derive(secret + position, ephemeral_key, prefix + both_keys)


def _wrapping_key(secret: bytes, position: bytes, ephemeral_key: bytes, sender_key: bytes) -> bytes:
    prefix = b"AlgoChatV1-PSK-SenderKey" if position else b"AlgoChatV1-SenderKey"
    return _derive(secret + position, ephemeral_key, prefix + sender_key)


def _shared_secret(private_key: bytes, other_key: bytes) -> bytes:
    try:
        return X25519PrivateKey.from_private_bytes(private_key).exchange(X25519PublicKey.from_public_bytes(other_key))
    except ValueError:
        raise MnemoError("the other side's public key is not a usable X25519 key") from None


def _derive(material: bytes, salt: bytes, info: bytes) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt, info).derive(material)


def _whole(key: bytes, what: str) -> bytes:
    if len(key) != KEY_BYTES:
        raise MnemoError(f"{what} must be {KEY_BYTES} bytes, not {len(key)}")
    return key
