"""Removing rows for good, with their traces in the journal. db/purge.py then cleans the files."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from peewee import fn

from mnemo.db.chain import Chain
from mnemo.db.connection import Connection, ScopedTables, among, name_of, opened
from mnemo.db.tables import (
    Change,
    Conversation,
    DocumentEdit,
    Inverse,
    Message,
    Note,
    Proposal,
    ProposalSource,
    Revision,
    Tombstone,
)


class Erasure(ScopedTables):
    def __init__(self, sql: Connection, scope: int, bury: bool = True) -> None:
        """With `bury`, what is erased is never imported or distilled again."""
        super().__init__(sql, scope)
        self._burying = bury

    def erased(self, digests: Iterable[int]) -> set[int]:
        query = Tombstone.select(opened(Tombstone.digest)).where(Tombstone.scope == self._scope)
        return set(self._sql.column(query.where(self._sql.among_secret(Tombstone.digest, digests))))

    def excluded(self, conversations: Iterable[int]) -> set[int]:
        """A conversation that the user kept from one agent is kept from them all."""
        query = """
            SELECT digest FROM tombstone
            WHERE scope IN (SELECT id FROM scope WHERE user = (SELECT user FROM scope WHERE id = ?1))
                AND digest IN (SELECT value FROM json_each(?2))
        """
        return set(self._sql.column(query, self._scope, json.dumps(list(conversations))))

    def bury(self, digests: Iterable[object]) -> None:
        rows = [{"scope": self._scope, "digest": digest} for digest in digests if digest is not None]
        self._sql.insert(Tombstone, rows if self._burying else [], ignore=True)

    def erase_notes(self, ids: Sequence[int]) -> None:
        # As they are stored, so that the hash of an encrypted note stays encrypted.
        self.bury(self._column(Note.import_identity, among(Note.id, ids)))
        self.bury(stored := self._fingerprints(ids))
        self.erase_proposals_about(ids)
        self._erase_earlier_wordings(list(filter(None, map(self._sql.unseal, stored))))
        self._erase_document_edits(ids)
        self._delete(Note, ids)
        Chain(self._sql, self._scope).settle(ids)

    def erase_messages(self, ids: Sequence[int]) -> None:
        self.bury(self._column(Message.identity, among(Message.id, ids)))
        self.erase_proposals_from(ids)
        # A title sums up its conversation, and often quotes it.
        conversations = self._column(Message.conversation, among(Message.id, ids))
        self._sql.run(Conversation.update(title=None).where(among(Conversation.id, conversations)))
        self._drop_inverses(Conversation, conversations, Inverse.field == "title")
        self._delete(Message, ids)
        emptied = ~fn.EXISTS(Message.select(Message.id).where(Message.conversation == Conversation.id))
        self._delete(Conversation, self._column(Conversation.id, among(Conversation.id, conversations) & emptied))

    def erase_contents(self, channel: int) -> None:
        self.erase_notes(self._column(Note.id, Note.channel == channel))
        conversations = self._column(Conversation.id, Conversation.channel == channel)
        self.erase_messages(self._column(Message.id, among(Message.conversation, conversations)))
        self.drop_emptied_changes()

    def erase_proposals_about(self, notes: Sequence[int]) -> None:
        fingerprints = filter(None, map(self._sql.unseal, self._fingerprints(notes)))
        same_text = (Proposal.scope == self._scope) & among(Proposal.fingerprint, fingerprints)
        linked = among(Proposal.note, notes) | among(Proposal.replaces, notes) | among(Proposal.about, notes)
        self._erase_proposals(linked | same_text)

    def erase_proposals_from(self, messages: Sequence[int]) -> None:
        drawn = self._column(ProposalSource.proposal, among(ProposalSource.message, messages))
        self._erase_proposals(among(Proposal.id, drawn))

    def drop_emptied_changes(self) -> None:
        inverses = Inverse.select(Inverse.row_id).where(Inverse.change == Change.id)
        self._sql.run(
            Change.delete().where(Change.scope == self._scope, ~Change.undone, ~Change.final, ~fn.EXISTS(inverses))
        )

    def _fingerprints(self, notes: Sequence[int]) -> list[Any]:
        return [
            *self._column(Note.fingerprint, among(Note.id, notes)),
            *self._column(Revision.fingerprint, among(Revision.note, notes)),
        ]

    def _erase_document_edits(self, notes: Sequence[int]) -> None:
        """A line that was taken out of USER.md, say, may have said the same."""
        edited = fn.lower(DocumentEdit.before.concat(DocumentEdit.after))
        said = fn.instr(edited, fn.lower(fn.rtrim(opened(Note.text), ".!"))) > 0
        quoting = fn.EXISTS(Note.select(Note.id).where(among(Note.id, notes), said))
        self._delete(DocumentEdit, self._column(DocumentEdit.id, (DocumentEdit.scope == self._scope) & quoting))

    def _erase_earlier_wordings(self, fingerprints: Sequence[int]) -> None:
        """Other notes may once have had the erased text. Their edits can then no longer be undone."""
        mine = Note.select(Note.id).where(Note.id == Revision.note, Note.scope == self._scope)
        same_text = self._sql.among_secret(Revision.fingerprint, fingerprints) & fn.EXISTS(mine)
        revisions = self._column(Revision.id, same_text)
        edits = self._column(
            Inverse.change, (Inverse.table_name == name_of(Revision)) & among(Inverse.row_id, revisions)
        )
        self._drop_inverses(Note, self._column(Revision.note, same_text), among(Inverse.change, edits))
        self._delete(Revision, revisions)

    def _erase_proposals(self, condition: Any) -> None:
        self.bury(self._column(Proposal.fingerprint, condition))
        self._delete(Proposal, self._column(Proposal.id, condition))

    def _delete(self, table: Any, ids: Sequence[int]) -> None:
        self._drop_inverses(table, ids)
        self._sql.run(table.delete().where(among(table.id, ids)))

    def _drop_inverses(self, table: Any, ids: Sequence[int], *conditions: Any) -> None:
        rows = (Inverse.table_name == name_of(table)) & among(Inverse.row_id, ids)
        self._sql.run(Inverse.delete().where(rows, *conditions))

    def _column(self, field: Any, condition: Any) -> list[Any]:
        return self._sql.column(field.model.select(field).where(condition))
