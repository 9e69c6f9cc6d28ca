"""Writes an archive's rows as they are given. Unlike the journal's own writer, it takes ids, and blobs while locked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mnemo.core import clock
from mnemo.core.model import Privacy, Work
from mnemo.db import conversations, notes
from mnemo.db.archive import NUMBERED, Record
from mnemo.db.chain import Chain, hash_of
from mnemo.db.connection import ScopedTables, among, is_sealed, name_of
from mnemo.db.journal import Recorder
from mnemo.db.sealing import secret_fields
from mnemo.db.tables import (
    Change,
    Channel,
    Conversation,
    Message,
    Note,
    NoteSource,
    ProposalSource,
    Revision,
    Tombstone,
    Undistilled,
)

_TABLES: dict[str, Any] = {name_of(table): table for table in (*NUMBERED, Revision)}
SECRET_FIELDS = {name: secret_fields(table) for name, table in _TABLES.items()} | {"tombstone": frozenset({"digest"})}
WORDING = {"message": conversations.wording, "note": notes.wording}  # the fields that follow from a text
proof_of = hash_of  # of a permanent note's salt and text


class Ids(ScopedTables):
    """For the whole store. Call these inside a transaction."""

    def reserve(self, table: str, last: int) -> bool:
        """Sets the ids up to `last` aside, if the table has never given any."""
        if self._last(table):
            return False
        self.take(table, last)
        return True

    def take(self, table: str, count: int) -> range:
        last = self._last(table)
        self._sql.run("DELETE FROM sqlite_sequence WHERE name = ?", table)
        self._sql.run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, last + count)
        return range(last + 1, last + count + 1)

    def are_free(self, table: str, ids: Sequence[int]) -> bool:
        model = _TABLES[table]
        return len(set(ids)) == len(ids) and not self._sql.rows(model.select(model.id).where(among(model.id, ids)))

    def _last(self, table: str) -> int:
        return int(self._sql.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0)


class RestoredRows(Chain):
    def is_empty(self) -> bool:
        holding = [table.select(table.id).where(table.scope == self._scope) for table in (Note, Conversation)]
        return not any(self._sql.rows(query.limit(1)) for query in holding)

    def conversations(self, identities: Iterable[int]) -> dict[int, Record]:
        query = """
            SELECT identity, id, channel, private,
                (SELECT coalesce(max(position), 0) FROM message WHERE conversation = conversation.id)
            FROM conversation WHERE scope = ? AND identity IN ({})
        """
        names = ("id", "channel", "private", "last")
        return {row[0]: dict(zip(names, row[1:], strict=True)) for row in self._among(query, identities)}

    def messages(self, identities: Iterable[object]) -> dict[object, int]:
        return dict(self._among("SELECT identity, id FROM message WHERE scope = ? AND identity IN ({})", identities))

    def notes(self, fingerprints: Sequence[object]) -> list[Record]:
        """Those that have one of the fingerprints, or once had."""
        names = ("fingerprint", "id", "created", "channel", "key", "state")
        now = f"SELECT {', '.join(names)} FROM note WHERE scope = ? AND fingerprint IN ({{}})"
        once = """
            SELECT revision.fingerprint, note.id, created, NULL, key, state
            FROM revision CROSS JOIN note ON note.id = note WHERE scope = ? AND revision.fingerprint IN ({})
        """
        rows = [row for query in (now, once) for row in self._among(query, fingerprints)]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def sealed_notes(self) -> dict[int, int]:
        """When each was made."""
        query = Note.select(Note.id, Note.created).where(Note.scope == self._scope, is_sealed(Note.text))
        return dict(self._sql.rows(query))

    def guarded_messages(self, ids: Iterable[int]) -> dict[int, bool]:
        """Those that are private or encrypted, and whether each is encrypted."""
        query = (
            Message.select(Message.id, is_sealed(Message.text))
            .join(Conversation, on=Conversation.id == Message.conversation)
            .join(Channel, on=Channel.id == Conversation.channel)
        )
        guarded = is_sealed(Message.text) | Conversation.private | (Channel.privacy == Privacy.PRIVATE)
        return dict(self._sql.rows(query.where(among(Message.id, ids), guarded)))

    def proposals(self, fingerprints: Iterable[int]) -> set[int]:
        query = "SELECT fingerprint FROM proposal WHERE scope = ? AND fingerprint IN ({})"
        return {row[0] for row in self._among(query, fingerprints)}

    def erased(self, digests: Iterable[object]) -> set[object]:
        return {
            row[0] for row in self._among("SELECT digest FROM tombstone WHERE scope = ? AND digest IN ({})", digests)
        }

    def add(self, change: Recorder, name: str, records: Sequence[Record]) -> None:
        """Each record has its new id, and its secret fields as they are to be stored."""
        if not records:
            return
        table = _TABLES[name]
        fields = [field for field in table._meta.fields if field != "scope"]
        scope = {} if table is Revision else {"scope": self._scope}
        self._sql.insert(table, [scope | {field: record[field] for field in fields} for record in records])
        change.note_made(table, [record["id"] for record in records])

    def add_sources(self, owner: str, records: Sequence[Record]) -> None:
        """Of notes or proposals. They go when their owner does, so the journal need not know them."""
        rows = [{owner: record["id"], "message": message} for record in records for message in record["sources"]]
        self._sql.insert(NoteSource if owner == "note" else ProposalSource, rows, ignore=True)

    def adopt_key(self, change: Recorder, wrapped_key: str, in_keyring: int) -> None:
        self._sql.run(
            "UPDATE scope SET wrapped_key = ?, in_keyring = ? WHERE id = ?", wrapped_key, in_keyring, self._scope
        )
        self._sql.run("INSERT INTO adopted_key VALUES (?, ?)", self._scope, _listed(change))

    def adopt_tombstones(self, change: Recorder, digests: Iterable[object]) -> None:
        wanted = set(digests)
        known = self.erased(wanted)
        # What two imports have brought stays, whichever of them is undone. One that adds nothing does not count.
        again = "DELETE FROM adopted_tombstone WHERE scope = ? AND digest = ? AND change IS NOT ?"
        for digest in known if change.id or wanted - known else ():
            self._sql.run(again, self._scope, digest, change.id)
        if rows := [{"scope": self._scope, "digest": digest} for digest in wanted - known]:
            self._sql.insert(Tombstone, rows)
            change_id = _listed(change)
            for row in rows:
                self._sql.run("INSERT INTO adopted_tombstone VALUES (?, ?, ?)", *row.values(), change_id)

    def add_links(self, proofs: Mapping[int, str]) -> None:
        for note, proof in proofs.items():
            self._append(note, proof)

    def set_successors(self, successors: Mapping[int, int]) -> None:
        for note, successor in successors.items():
            self._sql.run("UPDATE note SET successor = ? WHERE id = ?", successor, note)

    def mark_distilled(self, messages: Iterable[int]) -> None:
        self._sql.run(Undistilled.delete().where(among(Undistilled.message, messages)))

    def add_pauses(self, pauses: Iterable[tuple[int, int | None]]) -> None:
        for pause in pauses:
            self._sql.run("INSERT INTO pause (scope, since, until) VALUES (?, ?, ?)", self._scope, *pause)

    def drop_channels(self, ids: Iterable[int]) -> None:
        self._sql.run(Channel.delete().where(among(Channel.id, ids)))

    def lead(self, change: int | None, follower: int) -> int:
        """Undoing this scope's change, which is made if need be, then undoes another scope's as well."""
        if change is None:
            entry = {"scope": self._scope, "summary": "Restored an archive", "time": clock.now(), "work": Work.IMPORT}
            change = self._sql.insert(Change, [entry])[0]
        earlier = self._sql.value(Change.select(Change.linked).where(Change.id == change))
        for each, linked in ((follower, earlier), (change, follower)):
            self._sql.run(Change.update(linked=linked).where(Change.id == each))
        return change

    def reload_messages(self) -> None:
        """Other processes look only for ids above those that they have seen."""
        self._sql.run("UPDATE fact SET value = value + 1 WHERE name IN ('message_epoch', 'sealed_epoch')")

    def _among(self, query: str, values: Iterable[object]) -> list[Any]:
        """Blobs cannot travel as JSON, so each value is a parameter."""
        listed = list(values)
        return self._sql.rows(query.format(",".join("?" * len(listed))), self._scope, *listed)


def _listed(change: Recorder) -> int | None:
    """Its id. A change gets its entry in the journal only once it has been told of some rows, even of none."""
    change.note_made(Channel, [])
    return change.id
