"""A scope's rows as they are stored, for the archive. Encrypted values stay blobs."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from peewee import fn

from mnemo.core import clock
from mnemo.db.connection import Query, ScopedTables, among, name_of
from mnemo.db.tables import (
    Conversation,
    ConversationCount,
    Message,
    Note,
    NoteSource,
    Proposal,
    ProposalSource,
    Revision,
    Tombstone,
    Undistilled,
)

Record = dict[str, Any]
NUMBERED: list[Any] = [Conversation, Message, Note, Proposal]  # people and agents know these by their ids


class StoredRows(ScopedTables):
    """Each method streams. Call them inside one `reading`."""

    def conversations(self, channels: Sequence[int]) -> Iterator[Record]:
        return self._records(_select(Conversation).where(among(Conversation.channel, channels)))

    def messages(self, channels: Sequence[int]) -> Iterator[Record]:
        due = fn.EXISTS(Undistilled.select().where(Undistilled.message == Message.id))
        inside = Conversation.select(Conversation.id).where(among(Conversation.channel, channels))
        chosen = Message.select(Message.id).where(Message.conversation.in_(inside))  # so that only ids are sorted
        return self._records(_select(Message, (~due).alias("distilled")).where(Message.id.in_(chosen)))

    def notes(self, channels: Sequence[int]) -> Iterator[Record]:
        sources = NoteSource.select(fn.json_group_array(NoteSource.message)).where(NoteSource.note == Note.id)
        revised = fn.EXISTS(Revision.select(Revision.id).where(Revision.note == Note.id))
        links = self._sql.rows("SELECT note, content FROM link WHERE scope = ? ORDER BY id", self._scope)
        proofs: dict[int, str] = dict(links)
        earlier = "SELECT number, fingerprint, replaced, text FROM revision WHERE note = ? ORDER BY id"
        query = _select(Note, sources.alias("sources"), revised.alias("revisions"))
        for note in self._records(query.where(among(Note.channel + 0, channels))):
            revisions = list(self._records(earlier, note["id"])) if note["revisions"] else []
            proof = proofs.get(note["id"]) or None
            yield note | {"sources": json.loads(note["sources"]), "revisions": revisions, "proof": proof}

    def proposals(self) -> Iterator[Record]:
        sources = ProposalSource.select(fn.json_group_array(ProposalSource.message))
        query = _select(Proposal, sources.where(ProposalSource.proposal == Proposal.id).alias("sources"))
        for proposal in self._records(query.where(Proposal.scope + 0 == self._scope)):
            yield proposal | {name: json.loads(proposal[name]) for name in ("sources", "details")}

    def tombstones(self) -> Iterator[Record]:
        return self._records(Tombstone.select(Tombstone.digest).where(Tombstone.scope == self._scope))

    def pauses(self) -> list[tuple[int, int | None]]:
        """The time for which the agent has been switched off counts as one."""
        query = """
            SELECT since, until FROM pause WHERE scope = ?1
            UNION ALL SELECT off_since, ?2 FROM agent JOIN scope ON agent = name WHERE id = ?1 AND off_since IS NOT NULL
        """
        return self._sql.rows(query, self._scope, clock.now())

    def count_messages(self, channels: Sequence[int]) -> int:
        inside = Conversation.select(Conversation.id).where(among(Conversation.channel, channels))
        total = ConversationCount.select(fn.SUM(ConversationCount.messages))
        return int(self._sql.value(total.where(ConversationCount.conversation.in_(inside))) or 0)

    def last_ids(self) -> dict[str, int]:
        """By table: the highest id that was ever given."""
        given: dict[str, int] = dict(self._sql.rows("SELECT name, seq FROM sqlite_sequence"))
        return {name_of(table): given.get(name_of(table), 0) for table in NUMBERED}

    def _records(self, query: Query, *parameters: object) -> Iterator[Record]:
        cursor = self._sql.run(query, *parameters)
        names = [column[0] for column in cursor.description]
        for row in cursor:
            yield dict(zip(names, row, strict=True))


def _select(table: Any, *more: Any) -> Any:
    own = [field for field in table._meta.sorted_fields if field.name != "scope"]
    return table.select(*own, *more).order_by(table.id)
