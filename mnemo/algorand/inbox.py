"""Messages that others have sent to this account."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from mnemo.algorand import files
from mnemo.algorand.contacts import Contact, Contacts
from mnemo.algorand.encoding import json_object
from mnemo.algorand.envelope import STANDARD, WITH_PSK, Envelope
from mnemo.algorand.identity import Identity
from mnemo.algorand.node import Chain
from mnemo.algorand.progress import Progress, changing_progress
from mnemo.core.errors import MnemoError
from mnemo.core.text import storable

KEY_ANNOUNCEMENT = "key-publish"


@dataclass(frozen=True, slots=True)
class Incoming:
    sender: str  # the address that signed the transaction
    contact: Contact | None
    transaction: str
    time: datetime
    network: str = field(repr=False)  # with the position, where the cursor goes once this is stored
    position: tuple[int, int] = field(repr=False)
    text: str = ""
    problem: str | None = None  # why there is no text
    automatic: bool = False  # another responder wrote it
    sender_key: bytes = field(default=b"", repr=False)
    psk_counter: int | None = None


def receive(folder: Path, chain: Chain, identity: Identity) -> Iterator[Incoming]:
    address, progress = identity.address, Progress.load(folder)
    contacts = {contact.address: contact for contact in Contacts(folder).list()}
    network = chain.ledger(address)
    cursor = tuple(progress.cursors.get(network, (0, 0)))
    records = chain.search(
        address=address, address_role="receiver", txn_type="pay", note_prefix=STANDARD[:1], min_round=cursor[0]
    )
    for record in sorted(records):
        is_for_us = record.receiver == address != record.sender and record.note.startswith((STANDARD, WITH_PSK))
        if record.position <= cursor or not is_for_us:
            continue
        unread = Incoming(record.sender, contacts.get(record.sender), record.id, record.time, network, record.position)
        try:
            message = _read(unread, Envelope.parse(record.note), identity, progress)
        except MnemoError as error:
            message = replace(unread, problem=str(error))
        if message:
            _advance(progress, message)  # in memory only, to catch a replay within this batch
            yield message


def acknowledge(folder: Path, message: Incoming) -> None:
    with files.locked(folder), changing_progress(folder) as progress:
        _advance(progress, message)


def _advance(progress: Progress, message: Incoming) -> None:
    progress.cursors[message.network] = max(progress.cursors.get(message.network, []), list(message.position))
    if message.contact and message.psk_counter is not None:
        progress.record_counter(message.contact.psk_label, message.psk_counter)


def _read(unread: Incoming, envelope: Envelope, identity: Identity, progress: Progress) -> Incoming | None:
    contact = unread.contact
    # Envelopes are public. Whoever sends one of ours back, a published note say, must not have it read for them.
    if envelope.sender_key == identity.public_key:
        raise MnemoError("it is a copy of an envelope that this account wrote")
    if contact and contact.public_key not in (None, envelope.sender_key):
        raise MnemoError(f'its public key is not the one saved for "{contact.name}"')
    plaintext = envelope.open(identity.private_key, contact.psk if contact else None)
    if contact and envelope.counter is not None:
        progress.check_counter(contact.psk_label, envelope.counter)
    payload = json_object(plaintext)
    if payload.get("type") == KEY_ANNOUNCEMENT:
        return None
    text = payload.get("text")
    return replace(
        unread,
        text=storable(text if isinstance(text, str) else plaintext.decode(errors="replace")),
        automatic=payload.get("auto") is True,
        sender_key=envelope.sender_key,
        psk_counter=envelope.counter,
    )
