"""What the owner can do on a chain. No agent, job or merge is given this."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from mnemo.algorand import Account, Contacts, create_identity, identity, import_identity, load_identity
from mnemo.config.home import Home, expand
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_USER, Outcome
from mnemo.core.refs import Id, Ids
from mnemo.db.database import Database
from mnemo.db.publications import Publication, Publications
from mnemo.onchain import messages, publishing, rebuilding
from mnemo.onchain.messages import Heard, Sent
from mnemo.onchain.options import Options, read_options
from mnemo.onchain.publishing import DestroyPlan, PublishPlan
from mnemo.onchain.rebuilding import Rebuilt


@dataclass(frozen=True, slots=True)
class Card:
    """What someone needs to write to an account. It holds no secret."""

    name: str
    address: str
    public_key: str | None  # in hex
    psk: bool = False  # whether a pre-shared key is saved


class OnChain:
    def __init__(self, db: Database, home: Home, settings: SettingsFile) -> None:
        if db.user != DEFAULT_USER:  # the node and the handler in config.toml are the owner's
            raise MnemoError(f"only the owner can use Algorand, and this is user {db.user}")
        self._db, self._settings = db, settings
        self.folder = home.of_agent(db.agent) / "algorand"
        self._contacts = Contacts(self.folder)

    # These ask no node.

    def options(self) -> Options:
        return read_options(self._settings)

    def has_identity(self) -> bool:
        return (self.folder / identity.FILE).exists()

    def identity(self) -> Card:
        own = load_identity(self.folder)
        return Card(self._db.agent, own.address, own.public_key.hex())

    def create_identity(self, source: str | os.PathLike[str] | None = None) -> Card:
        """A new one, or the one in an identity file of Merlin's or mnemo's."""
        if source is None:
            create_identity(self.folder)
        else:
            import_identity(self.folder, expand(source))
        return self.identity()

    def contacts(self) -> list[Card]:
        return [
            Card(each.name, each.address, each.public_key.hex() if each.public_key else None, bool(each.psk))
            for each in self._contacts.list()
        ]

    def add_contact(self, name: str, address: str, public_key: str | None = None, psk: str | None = None) -> Outcome:
        return Outcome(f"Added contact {self._contacts.add(name, address, public_key, psk).name}", None)

    def remove_contact(self, name_or_address: str) -> Outcome:
        return Outcome(f"Removed contact {self._contacts.remove(name_or_address).name}", None)

    def published(self) -> list[Publication]:
        return self._db.tables(Publications).all()

    def plan(self, note_id: Id) -> PublishPlan:
        """Refuses a note that cannot be published. Show the owner its warnings before `publish`."""
        plan = publishing.plan(self._db, note_id)
        self.identity()  # so that nobody is asked a question for nothing
        return plan

    def plan_destroy(self, notes: Ids = (), assets: Ids = ()) -> DestroyPlan:
        """An asset's id reaches one whose note is erased."""
        return publishing.plan_destroy(self._db, notes, assets)

    # These do.

    def publish(self, plan: PublishPlan) -> publishing.Published:
        return publishing.publish(self._db, self._account(), plan)

    def destroy(self, plan: DestroyPlan) -> Outcome:
        return publishing.destroy(self._db, self._account(), plan)

    def rebuild(self, channel: str | None = None) -> Rebuilt:
        """Adds the notes on the chain that the store lacks, as one change."""
        return rebuilding.rebuild(self._db, self._account(), channel)

    def spendable(self) -> float:
        return self._account().spendable()

    def announce(self) -> Sent:
        return Sent("Announced your public key", self._account().announce())

    def send(self, contact: str, text: str) -> Sent:
        return messages.send(self._db, self._account(), contact, text)

    def receive(self) -> Iterator[Heard]:
        """Stores and answers each waiting message as it is iterated. It does not wait for more."""
        return messages.receive(self._db, self._account(), self.options().handler)

    def _account(self) -> Account:
        return Account(self.folder, self.options().node)
