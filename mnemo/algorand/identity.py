# mypy: disable-error-code="no-untyped-call"
"""An account's keys, kept in the layout of Merlin's identity file."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

from algosdk import account, error, mnemonic

from mnemo.algorand import envelope, files
from mnemo.algorand.encoding import KEY_BYTES, parse_key, to_base64
from mnemo.core.errors import MnemoError, NotFoundError

FILE = "identity.json"


@dataclass(frozen=True, slots=True)
class Identity:
    signing_key: str = field(repr=False)  # as the SDK spells it: base64 of the seed and the Ed25519 public key
    private_key: bytes = field(repr=False)  # X25519. Merlin's is random, so the seed cannot stand in for it.

    @property
    def address(self) -> str:
        return str(account.address_from_private_key(self.signing_key))

    @property
    def public_key(self) -> bytes:
        return envelope.public_key(self.private_key)


def create_identity(folder: Path) -> Identity:
    signing_key, _ = account.generate_account()
    seed = base64.b64decode(signing_key)[:KEY_BYTES]
    return _keep(folder, Identity(signing_key, envelope.private_key_from_seed(seed)))


def import_identity(folder: Path, source: Path) -> Identity:
    """Copies the keys from Merlin's .fledge/memory-identity.json."""
    if not source.exists():
        raise NotFoundError(f"there is no file {source}")
    return _keep(folder, _read(source))


def load_identity(folder: Path) -> Identity:
    if not (folder / FILE).exists():
        raise NotFoundError("there is no Algorand identity yet: `mnemo algorand init` makes one")
    return _read(folder / FILE)


def _read(path: Path) -> Identity:
    with files.reading(path) as fields:
        for name in ("address", "mnemonic", "publicKey", "privateKey"):
            if not isinstance(fields.get(name), str):
                raise MnemoError(f'{path} is not an identity file: it has no "{name}"')
    try:
        signing_key = mnemonic.to_private_key(fields["mnemonic"])
    except (ValueError, error.WrongMnemonicLengthError, error.WrongChecksumError):
        raise MnemoError(f"{path}: the mnemonic is not a valid phrase of 25 words") from None
    identity = Identity(signing_key, parse_key(fields["privateKey"], f"{path}: privateKey"))
    if identity.address != fields["address"].strip().upper():
        raise MnemoError(f"{path}: the address does not belong to the mnemonic")
    if identity.public_key != parse_key(fields["publicKey"], f"{path}: publicKey"):
        raise MnemoError(f"{path}: publicKey does not belong to privateKey")
    return identity


def _keep(folder: Path, identity: Identity) -> Identity:
    path = folder / FILE
    fields = {
        "address": identity.address,
        "mnemonic": mnemonic.from_private_key(identity.signing_key),
        "publicKey": to_base64(identity.public_key),
        "privateKey": to_base64(identity.private_key),
    }
    with files.locked(folder):
        if path.exists() and _read(path) != identity:
            raise MnemoError(f"{path} already holds an identity, and only it can read what it published")
        files.write(path, fields)
    return identity
