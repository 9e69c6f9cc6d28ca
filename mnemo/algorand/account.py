"""The front door to everything that needs a node."""

from collections.abc import Callable, Iterator
from pathlib import Path

from mnemo.algorand import files, inbox, layout
from mnemo.algorand.contacts import Contacts
from mnemo.algorand.handler import Handler
from mnemo.algorand.identity import load_identity
from mnemo.algorand.inbox import Incoming
from mnemo.algorand.node import Chain, Node
from mnemo.algorand.publishing import Published, Publisher
from mnemo.algorand.reading import ChainNotes, Reader
from mnemo.algorand.sending import Answer, Sender


class Account:
    """The identity in a folder, on a node. Making one asks nothing of the node; every call checks its network."""

    def __init__(self, folder: Path, node: Node) -> None:
        self.identity = load_identity(folder)
        self.contacts = Contacts(folder)
        self._folder, self._node = folder, node
        self._sender = Sender(folder, node, self.identity)

    def publish(
        self, key: str, text: str, permanent: bool = False, before_sending: Callable[[], object] = lambda: None
    ) -> Published:
        """Creates or updates the note. Show the owner PUBLISH_WARNING first."""
        with files.locked(self._folder):
            publisher = self._publisher(key, before_sending)
            return publisher.permanent(text) if permanent else publisher.mutable(text)

    def destroy(self, key: str) -> bool:
        """Destroys a mutable note's asset. False if it was published from here and is gone already."""
        with files.locked(self._folder):
            return self._publisher(key).destroy()

    def ledger(self) -> str:
        return Chain(self._node).ledger(self.identity.address)

    def assets(self) -> dict[int, str]:
        """The live memory assets, each with a key that `destroy` takes: its own, or the short form in its name."""
        named = Reader(Chain(self._node), self.identity).assets()
        return {asset: name.removeprefix("mem:") for name, assets in named.items() for asset in assets}

    def spendable(self) -> float:
        """In ALGO. Below 0 while the account lacks its minimum balance."""
        return Chain(self._node).holdings(self.identity.address).spendable / 1e6

    def read_notes(self) -> ChainNotes:
        return Reader(Chain(self._node), self.identity).everything()

    def announce(self) -> str:
        """Puts the public key on the chain, so that others need only the address. Gives the transaction's id."""
        return self._sender.announce()

    def send(self, contact: str, text: str) -> str:
        """To a contact's name or address. Gives the transaction's id."""
        return self._sender.send(self.contacts.get(contact), text)

    def receive(self) -> Iterator[Incoming]:
        """The messages after the last one acknowledged, oldest first. It does not wait for more."""
        return inbox.receive(self._folder, Chain(self._node), self.identity)

    def acknowledge(self, message: Incoming) -> None:
        """Moves the cursor past a message. Call it for each in turn, once it is stored and answered."""
        inbox.acknowledge(self._folder, message)

    def respond(self, message: Incoming, handler: Handler) -> Answer:
        """Sends the handler's answer, or says why not. After an error, leave the message unacknowledged."""
        return self._sender.respond(message, handler)

    def _publisher(self, key: str, before_sending: Callable[[], object] = lambda: None) -> Publisher:
        layout.check_key(key)
        return Publisher(self._folder, Chain(self._node), self.identity, key, before_sending)
