"""AlgoChat messages, kept as one guest's conversation for each address."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from mnemo.algorand import Account, Answer, Contact, Handler, Incoming
from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.incoming import NO_LINE, IncomingConversation, IncomingMessage
from mnemo.db.database import Database
from mnemo.importers.batch import Batch
from mnemo.importers.report import ImportReport

ORIGIN = "algochat"
_LEFT_OUT = "not stored"


@dataclass(frozen=True, slots=True)
class Sent:
    summary: str
    transaction: str


@dataclass(frozen=True, slots=True)
class Heard:
    sender: str  # an address
    contact: str | None
    transaction: str
    time: datetime
    text: str
    left_out: str | None  # why it is not in the store
    answer: str | None
    unanswered: str | None  # why the handler's answer was not sent


def send(db: Database, account: Account, name: str, text: str) -> Sent:
    contact = account.contacts.get(name)
    transaction = account.send(contact.address, text)
    try:
        left_out = _store(db, _ours(_conversation(contact.address, contact), text, transaction, db.user))
    except MnemoError as error:  # a failure here would invite sending it again
        left_out = f"{_LEFT_OUT}: {error}"
    return Sent("; ".join(filter(None, [f"Sent to {contact.name}", left_out])), transaction)


def receive(db: Database, account: Account, handler: Handler | None) -> Iterator[Heard]:
    """After an error the message in hand is not acknowledged, so it comes again."""
    for message in account.receive():
        name = message.contact.name if message.contact else None
        conversation = _conversation(message.sender, message.contact)
        if message.problem:
            left_out, answer = f"unreadable: {message.problem}", Answer()
        else:
            left_out = _store(db, _theirs(conversation, message, name)) or ""
            answer = account.respond(message, handler) if handler else Answer()
        if answer.text and not left_out:  # an answer often repeats its question
            _store(db, _ours(conversation, answer.text, answer.transaction, "handler"))
        account.acknowledge(message)
        yield Heard(
            *(message.sender, name, message.transaction, message.time, message.text),
            *(left_out or None, answer.text or None, answer.skipped),
        )


def _conversation(address: str, contact: Contact | None) -> IncomingConversation:
    # The guest is the address: a name could also be that of a guest somewhere else, who would then see all this.
    title = f"AlgoChat with {contact.name if contact else address[:8]}"
    return IncomingConversation(ORIGIN, address, title, unique_ids=True, guest=address.lower())


def _theirs(conversation: IncomingConversation, message: Incoming, name: str | None) -> IncomingMessage:
    speaker = name or message.sender[:8]
    return IncomingMessage(conversation, NO_LINE, "user", message.text, message.transaction, speaker, message.time)


def _ours(conversation: IncomingConversation, text: str, transaction: str | None, speaker: str) -> IncomingMessage:
    now = clock.to_datetime(clock.now())
    return IncomingMessage(conversation, NO_LINE, "assistant", text, transaction, speaker, now)


def _store(db: Database, message: IncomingMessage) -> str | None:
    """Returns why it was left out on purpose, if it was. Whatever can be mended is raised."""
    try:
        batch = Batch(db, None, ImportReport())
        batch.take(message)
        with db.journal.unrecorded() as change:
            batch.store(change, last=True)
    except NotKeptError as error:
        return f"{_LEFT_OUT}: {error}"
    return next(iter(batch.skipped(_LEFT_OUT)), None)
