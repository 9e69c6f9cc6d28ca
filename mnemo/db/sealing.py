"""Keeps one rule true: a row's `Secret` fields, and its earlier values in the journal, are blobs if and only if its
channel is encrypted. The journal calls it, so no writer has to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from peewee import fn

from mnemo.core.errors import LockedError
from mnemo.core.text import counted
from mnemo.db.connection import Connection, ScopedTables, among, is_sealed, name_of
from mnemo.db.erasure import Erasure
from mnemo.db.purge import backups_notice, purge_after_commit
from mnemo.db.tables import Conversation, Inverse, Message, Note, Revision, Secret, Undistilled

_OWNERS: dict[Any, Any] = {Note: Note.text, Conversation: Conversation.name}  # with a field that is never NULL
_PARTS: dict[Any, Any] = {Revision: Revision.note, Message: Message.conversation}  # with the field naming the owner
_OWNER_OF: dict[Any, Any] = {Revision: Note, Message: Conversation}


@cache
def secret_fields(table: Any) -> frozenset[str]:
    return frozenset(name for name, field in table._meta.fields.items() if isinstance(field, Secret))


class Sealing(ScopedTables):
    def __init__(self, sql: Connection, scope: int) -> None:
        super().__init__(sql, scope)
        self._opened, self._purges = Counter[str](), False

    @property
    def notice(self) -> str:
        """What it has done that a person should know of, as the end of a sentence."""
        opened = " and ".join(counted(number, noun) for noun, number in self._opened.items())
        return f"; decrypted {opened}" * bool(opened) + (backups_notice(self._sql) if self._purges else "")

    def for_insert(self, table: Any, rows: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
        if not (rows and secret_fields(table) and self._in_use()):
            return rows
        if table in _OWNERS:
            place, guarded = "channel", set(self._channels())
        else:
            place = _PARTS[table].name
            guarded = self.sealed_among(_OWNER_OF[table], {row[place] for row in rows})
        return [self.sealed(table, row) if row[place] in guarded else row for row in rows]

    def sealed_among(self, table: Any, ids: Iterable[int]) -> set[int]:
        """Those that are encrypted, or wait to be."""
        if not self._in_use():
            return set()
        owner = _OWNER_OF.get(table, table)
        query = table.select(table.id).where(among(table.id, ids))
        if owner is not table:
            query = query.join(owner, on=owner.id == _PARTS[table])
        return set(self._sql.column(query.where(is_sealed(_OWNERS[owner]) | among(owner.channel, self._channels()))))

    def sealed_among_notes(self, ids: Iterable[int]) -> set[int]:
        return self.sealed_among(Note, ids)

    def sealed(self, table: Any, values: Mapping[str, object]) -> dict[str, object]:
        if self._sql.cipher is None:
            raise LockedError
        return {
            name: self._sql.seal(value) if name in secret_fields(table) else value for name, value in values.items()
        }

    def settle(self, table: Any, ids: Iterable[int]) -> None:
        """For notes or conversations that may have changed channel."""
        if self._in_use():
            self._settle(table, among(table.id, ids))

    def settle_all(self) -> None:
        """For channels that were encrypted or decrypted. Without the key, the work waits for a process that has it."""
        unsettled = False
        try:
            for table in _OWNERS:
                self._settle(table, table.scope == self._scope)
        except LockedError:
            unsettled = True
        self._sql.run("UPDATE scope SET unsettled = ? WHERE id = ?", unsettled, self._scope)

    def drop_proposals(self, notes: Iterable[int]) -> None:
        """The queue is not encrypted, so it keeps nothing about these notes if they are."""
        if sealed := self.sealed_among(Note, notes):
            Erasure(self._sql, self._scope, bury=False).erase_proposals_about(list(sealed))
            purge_after_commit(self._sql)

    def _settle(self, table: Any, chosen: Any) -> None:
        belongs, sealed = among(table.channel, self._channels()), is_sealed(_OWNERS[table])
        to_seal, to_open = (
            self._sql.column(table.select(table.id).where(chosen, wrong))
            for wrong in (belongs & ~sealed, sealed & ~belongs)
        )
        if (to_seal or to_open) and self._sql.cipher is None:
            raise LockedError
        part = Revision if table is Note else Message
        for ids, function in ((to_open, fn.unseal), (to_seal, fn.seal)):
            if ids:
                parts = self._sql.column(part.select(part.id).where(among(_PARTS[part], ids)))
                if ids is to_seal:
                    self._leave_no_copies(table, ids, parts)
                else:
                    self._opened[name_of(table)] += len(ids)
                self._convert(table, ids, function)
                self._convert(part, parts, function)

    def _leave_no_copies(self, table: Any, ids: list[int], parts: list[int]) -> None:
        erasure = Erasure(self._sql, self._scope, bury=False)
        if table is Note:
            erasure.erase_proposals_about(ids)
            # Should they be decrypted again, consolidation then makes its proposals anew.
            self._sql.run("DELETE FROM tidied WHERE note IN (SELECT value FROM json_each(?))", str(ids))
        else:
            erasure.erase_proposals_from(parts)
            self._sql.run(Undistilled.delete().where(among(Undistilled.message, parts)))
        self._purges = True
        purge_after_commit(self._sql)

    def _convert(self, table: Any, ids: Sequence[int], function: Any) -> None:
        names = secret_fields(table)
        values = {name: function(getattr(table, name)) for name in names}
        self._sql.run(table.update(**values).where(among(table.id, ids)))
        earlier = (Inverse.table_name == name_of(table)) & among(Inverse.row_id, ids) & among(Inverse.field, names)
        self._sql.run(Inverse.update(value=function(Inverse.value)).where(earlier))

    def _channels(self) -> list[int]:
        return self._sql.column("SELECT id FROM channel WHERE scope = ? AND encrypted", self._scope)

    def _in_use(self) -> bool:
        has_key = self._sql.value("SELECT wrapped_key IS NOT NULL FROM scope WHERE id = ?", self._scope)
        return bool(has_key or self._channels())
