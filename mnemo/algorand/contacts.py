# mypy: disable-error-code="no-untyped-call"
"""The accounts that the owner knows by name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from algosdk.encoding import is_valid_address

from mnemo.algorand import files
from mnemo.algorand.encoding import label, parse_key, to_base64
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.text import one_line, suggestion

NAME_CHARS = 64
MAX_CONTACTS = 200


@dataclass(frozen=True, slots=True)
class Contact:
    name: str
    address: str
    public_key: bytes | None = None  # without one, it is looked up in the envelopes that the contact has sent
    psk: bytes | None = field(default=None, repr=False)

    @property
    def psk_label(self) -> str:
        """Counters are kept under this, so they survive removing the contact and start afresh with a new PSK."""
        return label(self.address, self.psk and self.psk.hex())


class Contacts:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "contacts.json"

    def list(self) -> list[Contact]:
        with files.reading(self._path) as saved:
            contacts = [_contact(name, **fields) for name, fields in saved.items()]
        return sorted(contacts, key=lambda contact: contact.name.casefold())

    def get(self, name_or_address: str) -> Contact:
        contacts, wanted = self.list(), one_line(name_or_address)
        for contact in contacts:
            if wanted.casefold() in (contact.name.casefold(), contact.address.casefold()):
                return contact
        raise NotFoundError(f'there is no contact "{wanted}"{suggestion(wanted, (each.name for each in contacts))}')

    def add(self, name: str, address: str, public_key: str | None = None, psk: str | None = None) -> Contact:
        """Keys are in base64 or hex."""
        new = _contact(name, address, public_key, psk)
        with files.locked(self._path.parent):
            contacts = self.list()
            for known in contacts:
                if known.name.casefold() == new.name.casefold() or known.address == new.address:
                    raise MnemoError(f'the contact "{known.name}" already has that name or address: remove it first')
            if len(contacts) >= MAX_CONTACTS:
                raise MnemoError(f"there can be at most {MAX_CONTACTS} contacts")
            self._save([*contacts, new])
        return new

    def remove(self, name_or_address: str) -> Contact:
        with files.locked(self._path.parent):
            removed = self.get(name_or_address)
            self._save([contact for contact in self.list() if contact != removed])
        return removed

    def _save(self, contacts: Sequence[Contact]) -> None:
        saved = {
            contact.name: {
                "address": contact.address,
                "public_key": contact.public_key and to_base64(contact.public_key),
                "psk": contact.psk and to_base64(contact.psk),
            }
            for contact in contacts
        }
        files.write(self._path, saved)


def _contact(name: str, address: str, public_key: str | None = None, psk: str | None = None) -> Contact:
    name, address = one_line(name), address.strip().upper()
    if not 0 < len(name) <= NAME_CHARS or not name.isprintable():
        raise MnemoError(f"a contact's name takes 1 to {NAME_CHARS} printable characters")
    if not is_valid_address(address):
        raise MnemoError(f'the address of "{name}" is not an Algorand address: 58 characters, ending in a checksum')
    return Contact(
        name,
        address,
        None if public_key is None else parse_key(public_key, f'the public key of "{name}"'),
        None if psk is None else parse_key(psk, f'the pre-shared key of "{name}"'),
    )
