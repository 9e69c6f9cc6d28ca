"""Reading the original record, and deciding who sees it."""

from collections.abc import Sequence

from mnemo.core.model import Conversation, Decision, Message, Note, Outcome, Where
from mnemo.core.refs import (
    Id,
    Ids,
    conversation_id,
    conversation_ref,
    kind_of,
    listed,
    message_id,
    message_ref,
    ref_of,
    unknown,
)
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.gate.messages import conversation_identity
from mnemo.gate.routing import Router
from mnemo.search.scope import select


class Conversations:
    """Where a conversation's ref is wanted, the ref of any of its messages does too."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        return self._db.conversations.count()

    def get(self, ref: Id) -> Conversation:
        return find_conversation(self._db, ref)

    def ids(self, where: Where) -> list[int]:
        """The latest first."""
        return self._db.selector.page_of_conversations(select(self._db, where), 0, None)

    def many(self, ids: Sequence[int]) -> list[Conversation]:
        return self._db.conversations.get(ids)

    def message_ids(self, ref: Id) -> list[int]:
        return self._db.conversations.message_ids([conversation_id(self.get(ref).ref)])

    def messages(self, ids: Sequence[int]) -> list[Message]:
        return self._db.conversations.messages(ids)

    def around(self, ref: str, radius: int = 2) -> list[Message]:
        """A message, with up to `radius` of its neighbours on each side."""
        messages = self._db.conversations.around(message_id(ref), radius)
        if not messages:
            raise unknown("message", message_id(ref))
        return messages

    def notes_from(self, ref: str) -> list[Note]:
        """The notes that have this message as a source."""
        return self._db.notes.get(sorted(note for note, _ in self._db.notes.citing([message_id(ref)])))

    def mark_private(self, refs: Ids, private: bool = True) -> Outcome:
        """A private conversation is left out of search and recall, and what was proposed from it leaves the queue."""
        db = self._db
        with db.journal.record() as change:
            ids = self._ids(refs)
            db.conversations.update(change, ids, private=private)
            before = [Decision.WAITING, Decision.HELD] if private else [Decision.WITHDRAWN]
            after = Decision.WITHDRAWN if private else Decision.WAITING
            drawn = db.proposals.drawn_from(db.conversations.message_ids(ids), before)
            db.proposals.decide(change, {proposal for proposal, _ in drawn}, after)
            return change.finish(f"Marked {_name(ids)} as {'private' if private else 'not private'}")

    def move(self, refs: Ids, channel: str) -> Outcome:
        with self._db.journal.record() as change:
            ids, target = self._ids(refs), Router(self._db).chosen(change, channel).channel
            self._db.conversations.update(change, ids, channel=target.id)
            return change.finish(f"Moved {_name(ids)} to {target.name}")

    def exclude(self, origin: str, name: str) -> list[str]:
        """Nothing more of this conversation is ever stored. Returns `stored_of` it, for the eraser."""
        with self._db.writing():
            self._db.erasure.bury([conversation_identity(origin, name)])
            return self.stored_of(origin, name)

    def stored_of(self, origin: str, name: str) -> list[str]:
        """The refs of a conversation, and of the notes that were taken from it alone with no person's say."""
        db = self._db
        stored = list(db.conversations.known_conversations([conversation_identity(origin, name)]).values())
        refs = {message_ref(each) for each in db.conversations.message_ids(stored)}
        notes = db.notes.get(sorted({note for note, _ in db.notes.citing(map(message_id, refs))}))
        drawn = [ref_of(note) for note in notes if not note.vouched and refs.issuperset(note.sources)]
        return [*map(conversation_ref, stored), *drawn]

    def _ids(self, refs: Ids) -> list[int]:
        return list(dict.fromkeys(conversation_id(self.get(ref).ref) for ref in listed(refs)))


def find_conversation(db: Database, ref: Id) -> Conversation:
    if kind_of(ref) == "message":
        messages = db.conversations.messages([message_id(ref)])
        if not messages:
            raise unknown("message", message_id(ref))
        ref = messages[0].conversation_ref
    found = db.conversations.get([conversation_id(ref)])
    if not found:
        raise unknown("conversation", conversation_id(ref))
    return found[0]


def _name(ids: Sequence[int]) -> str:
    return f"conversation {ids[0]}" if len(ids) == 1 else counted(len(ids), "conversation")
