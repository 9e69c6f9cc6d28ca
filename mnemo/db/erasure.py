"""Removing text for good: from the rows, the journal and the indexes, then from the files themselves."""

from collections.abc import Iterable, Sequence
from typing import Any

from peewee import fn

from mnemo.core.errors import StorageError
from mnemo.db.backups import replace_backups
from mnemo.db.connection import ScopedTables, among, name_of
from mnemo.db.tables import (
    Change,
    Conversation,
    Inverse,
    Message,
    Note,
    NoteCount,
    Proposal,
    ProposalSource,
    Revision,
    Tombstone,
)


class Erasure(ScopedTables):
    def erased(self, digests: Iterable[int]) -> set[int]:
        query = Tombstone.select(Tombstone.digest).where(
            Tombstone.scope == self._scope, among(Tombstone.digest, digests)
        )
        return set(self._sql.column(query))

    def erase_notes(self, ids: Sequence[int]) -> None:
        fingerprints = [
            *self._column(Note.fingerprint, among(Note.id, ids)),
            *self._column(Revision.fingerprint, among(Revision.note, ids)),
        ]
        self._bury([*fingerprints, *self._column(Note.import_identity, among(Note.id, ids))])
        same_text = (Proposal.scope == self._scope) & among(Proposal.fingerprint, fingerprints)
        self._erase_proposals(among(Proposal.note, ids) | same_text)
        self._erase_earlier_wordings(fingerprints)
        self._delete(Note, ids)
        self._sql.run(NoteCount.delete().where(NoteCount.notes == 0))  # they still name a topic

    def erase_messages(self, ids: Sequence[int]) -> None:
        self._bury(self._column(Message.identity, among(Message.id, ids)))
        self._erase_proposals(
            among(Proposal.id, self._column(ProposalSource.proposal, among(ProposalSource.message, ids)))
        )
        # A title sums up its conversation, and often quotes it.
        conversations = self._column(Message.conversation, among(Message.id, ids))
        self._sql.run(Conversation.update(title=None).where(among(Conversation.id, conversations)))
        self._drop_inverses(Conversation, conversations, Inverse.field == "title")
        self._delete(Message, ids)
        emptied = ~fn.EXISTS(Message.select(Message.id).where(Message.conversation == Conversation.id))
        self._delete(Conversation, self._column(Conversation.id, among(Conversation.id, conversations) & emptied))

    def purge_indexes(self, messages_too: bool) -> None:
        """FTS5 only marks a word as deleted until its segments are merged."""
        for index in ["note_words", "message_words"] if messages_too else ["note_words"]:
            self._sql.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
        self._drop_emptied_changes()

    def purge_files(self) -> None:
        """Call it outside a transaction."""
        self._sql.run("VACUUM")  # pages can keep stale copies of rows that were moved
        busy = self._sql.value("PRAGMA wal_checkpoint(TRUNCATE)")
        replace_backups(self._sql)
        if busy:
            raise StorageError(
                f"the rows are erased, but {self._sql.path}-wal keeps a copy until other programs close it"
            )

    def _erase_earlier_wordings(self, fingerprints: Sequence[int]) -> None:
        """Other notes may once have had the erased text. Their edits can then no longer be undone."""
        mine = Note.select(Note.id).where(Note.id == Revision.note, Note.scope == self._scope)
        same_text = among(Revision.fingerprint, fingerprints) & fn.EXISTS(mine)
        revisions = self._column(Revision.id, same_text)
        edits = self._column(
            Inverse.change, (Inverse.table_name == name_of(Revision)) & among(Inverse.row_id, revisions)
        )
        self._drop_inverses(Note, self._column(Revision.note, same_text), among(Inverse.change, edits))
        self._delete(Revision, revisions)

    def _erase_proposals(self, condition: Any) -> None:
        self._bury(self._column(Proposal.fingerprint, condition))
        self._delete(Proposal, self._column(Proposal.id, condition))

    def _drop_emptied_changes(self) -> None:
        inverses = Inverse.select(Inverse.row_id).where(Inverse.change == Change.id)
        self._sql.run(
            Change.delete().where(Change.scope == self._scope, ~Change.undone, ~Change.final, ~fn.EXISTS(inverses))
        )

    def _bury(self, digests: Iterable[int | None]) -> None:
        rows = [{"scope": self._scope, "digest": digest} for digest in digests if digest is not None]
        self._sql.insert(Tombstone, rows, ignore=True)

    def _delete(self, table: Any, ids: Sequence[int]) -> None:
        self._drop_inverses(table, ids)
        self._sql.run(table.delete().where(among(table.id, ids)))

    def _drop_inverses(self, table: Any, ids: Sequence[int], *conditions: Any) -> None:
        rows = (Inverse.table_name == name_of(table)) & among(Inverse.row_id, ids)
        self._sql.run(Inverse.delete().where(rows, *conditions))

    def _column(self, field: Any, condition: Any) -> list[Any]:
        return self._sql.column(field.model.select(field).where(condition))
