"""Notes and messages on an Algorand LocalNet. Needs the `algorand` extra; docs/algorand.md describes it."""

from mnemo.algorand.account import Account
from mnemo.algorand.contacts import Contact, Contacts
from mnemo.algorand.envelope import open_envelope
from mnemo.algorand.handler import Handler
from mnemo.algorand.identity import Identity, create_identity, import_identity, load_identity
from mnemo.algorand.inbox import Incoming
from mnemo.algorand.node import Node, NodeError
from mnemo.algorand.publishing import PUBLISH_WARNING, Published, key_is_taken
from mnemo.algorand.reading import BadRecord, ChainNote, ChainNotes
from mnemo.algorand.sending import Answer

__all__ = [
    "PUBLISH_WARNING",
    "Account",
    "Answer",
    "BadRecord",
    "ChainNote",
    "ChainNotes",
    "Contact",
    "Contacts",
    "Handler",
    "Identity",
    "Incoming",
    "Node",
    "NodeError",
    "Published",
    "create_identity",
    "import_identity",
    "key_is_taken",
    "load_identity",
    "open_envelope",
]
