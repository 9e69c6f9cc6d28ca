"""Messages from this account: the owner's, and the handler's answers."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mnemo.algorand import envelope, files
from mnemo.algorand.contacts import Contact, Contacts
from mnemo.algorand.encoding import compact_json
from mnemo.algorand.handler import Handler
from mnemo.algorand.identity import Identity
from mnemo.algorand.inbox import KEY_ANNOUNCEMENT, Incoming
from mnemo.algorand.node import Chain, Node
from mnemo.algorand.outbox import Outbox, Signed, payment, require_funds
from mnemo.algorand.progress import Progress, changing_progress
from mnemo.core.errors import MnemoError
from mnemo.core.text import counted, shorten

SEND = "send"  # a message's subject says all there is to say, so this is the only intent


@dataclass(frozen=True, slots=True)
class Answer:
    text: str = ""
    transaction: str | None = None
    skipped: str | None = None  # why nothing new was sent


class Sender:
    def __init__(self, folder: Path, node: Node, identity: Identity) -> None:
        self._folder, self._node, self._identity = folder, node, identity

    def announce(self) -> str:
        oneself = Contact("oneself", self._identity.address, self._identity.public_key)
        return self._send(oneself, compact_json({"type": KEY_ANNOUNCEMENT}))

    def send(self, contact: Contact, text: str) -> str:
        if not text.strip():
            raise MnemoError("the message is empty")
        # Always JSON: a reader would unwrap a plain text that happens to look like a payload.
        return self._send(contact, compact_json({"text": text}))

    def respond(self, message: Incoming, handler: Handler) -> Answer:
        contact = next((each for each in Contacts(self._folder).list() if each.address == message.sender), None)
        if not contact:
            return Answer(skipped="the sender is not a contact")
        if reason := _reason_to_ignore(message, contact):
            return Answer(skipped=reason)
        with files.locked(self._folder):
            chain = Chain(self._node)
            if settled := self._without_sending(self._answers(chain, message), contact, handler):
                return settled
            require_funds(chain, self._identity, chain.params.min_fee)  # before the handler works for nothing
        try:
            output = handler.run(message.text)  # unlocked: it may be slow, or use mnemo itself
        except MnemoError as error:
            return Answer(skipped=str(error))
        if not output:
            return Answer(skipped="the handler wrote nothing")
        text, payload = _fit_answer(output, message, envelope.capacity(contact.psk))
        with files.locked(self._folder):
            chain = Chain(self._node)
            outbox = self._answers(chain, message)
            if settled := self._without_sending(outbox, contact, handler):  # another listener was quicker
                return settled
            # To the key in the envelope: a contact who passes on a copy of someone else's cannot read the answer.
            signed = self._sign(chain, outbox, contact, message.sender_key, payload)
            with changing_progress(self._folder) as progress:
                progress.answers[contact.address] = progress.answers.get(contact.address, 0) + 1
            return Answer(text, outbox.send(SEND, signed).transactions[0])

    def _answers(self, chain: Chain, message: Incoming) -> Outbox:
        return Outbox(self._folder, chain, self._identity, f"answer {message.transaction}")

    def _without_sending(self, outbox: Outbox, contact: Contact, handler: Handler) -> Answer | None:
        if receipt := outbox.settle(SEND):
            return Answer(transaction=receipt.transactions[0], skipped="it has been answered")
        answers = Progress.load(self._folder).answers.get(contact.address, 0)
        if answers >= handler.max_answers:
            return Answer(skipped=f'"{contact.name}" has had {counted(answers, "answer")}: write to them to allow more')
        return None

    def _send(self, contact: Contact, payload: bytes) -> str:
        with files.locked(self._folder):
            chain = Chain(self._node)
            outbox = Outbox(self._folder, chain, self._identity, f"message {contact.address} {payload.hex()}")
            receipt = outbox.settle(SEND)
            if not receipt:
                key = contact.public_key or _discover_key(chain, contact)
                receipt = outbox.send(SEND, self._sign(chain, outbox, contact, key, payload))
            with changing_progress(self._folder) as progress:
                progress.answers.pop(contact.address, None)
            outbox.discard()  # saying the same thing again is a new message
        return receipt.transactions[0]

    def _sign(self, chain: Chain, outbox: Outbox, contact: Contact, key: bytes, payload: bytes) -> Signed:
        """A counter is spent once it is signed, whatever happens next: the contact would take reuse for a replay."""
        with changing_progress(self._folder) as progress:
            counter = progress.next_counters.get(contact.psk_label, 0)
            if contact.psk:
                progress.next_counters[contact.psk_label] = counter + 1
            note = envelope.seal(payload, self._identity.public_key, key, contact.psk, counter)
            return outbox.sign([payment(chain, self._identity.address, contact.address, note)])


def _reason_to_ignore(message: Incoming, contact: Contact) -> str | None:
    if message.problem:
        return message.problem
    if message.automatic:
        return "it is an automatic answer itself"
    if contact.psk and message.psk_counter is None:
        return "it was sent without the contact's pre-shared key"
    return None


def _fit_answer(text: str, message: Incoming, capacity: int) -> tuple[str, bytes]:
    """The text, cut if need be, and its payload."""
    fields = {"replyTo": {"txid": message.transaction, "preview": shorten(message.text, 40)}, "auto": True}
    text = text[:capacity]
    while len(payload := compact_json({"text": text, **fields})) > capacity:
        text = text[:-2] + "…"
    return text, payload


def _discover_key(chain: Chain, contact: Contact) -> bytes:
    """From the newest envelope that the contact's account signed."""
    sent = chain.search(
        address=contact.address, address_role="sender", txn_type="pay", note_prefix=envelope.STANDARD[:1]
    )
    for record in sent:
        if record.sender == contact.address:
            with suppress(MnemoError):
                return envelope.Envelope.parse(record.note).sender_key
    raise MnemoError(
        f'"{contact.name}" has no public key on the chain: ask them to announce it, or add it to the contact'
    )
