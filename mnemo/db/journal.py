"""The journal: every undoable write goes through a `Recorder`, which keeps its inverse."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import or_
from typing import Any

from peewee import SQL, Expression, Value

from mnemo.core import clock, model
from mnemo.core.model import Work
from mnemo.db.connection import Connection, Row, ScopedTables, among, name_of
from mnemo.db.sealing import Sealing, secret_fields
from mnemo.db.tables import Change, Inverse, Note

MADE = ""  # the `field` of an inverse whose change made the row
_INVERSE_FIELDS = [Inverse.change, Inverse.table_name, Inverse.field, Inverse.row_id, Inverse.value]


class Recorder(ScopedTables):
    """Writes rows as part of one change. A change that writes nothing leaves no entry in the journal."""

    def __init__(self, sql: Connection, scope: int, entry: Mapping[str, object] | None, change_id: int | None) -> None:
        """With no `entry`, it keeps no inverse."""
        super().__init__(sql, scope)
        self.id = change_id
        self.time = clock.now()
        self._entry = entry
        self._sealing = Sealing(sql, scope)

    def insert(self, table: Any, rows: Sequence[Mapping[str, object]]) -> range:
        ids = self._sql.insert(table, self._sealing.for_insert(table, rows))
        if ids:
            self._keep(table, MADE, SQL("NULL"), table.id.between(ids[0], ids[-1]))
        return ids

    def update(self, table: Any, ids: Iterable[int], **values: object) -> int:
        """Sets the same values on each row, and returns how many rows that changed."""
        ids = set(ids)
        sealed = self._sealing.sealed_among(table, ids) if secret_fields(table) & values.keys() else set()
        changed = self._update(table, ids - sealed, values)
        if sealed:
            changed += self._update(table, sealed, self._sealing.sealed(table, values))
        if changed and "channel" in values:
            self._sealing.settle(table, ids)
        if changed and "encrypted" in values:
            self._sealing.settle_all()
        return changed

    def set_each(self, field: Any, values: Mapping[int, object]) -> None:
        """Gives each row a value of its own, in a field that is never encrypted."""
        table = field.model
        if values:
            self._keep(table, field.name, field, among(table.id, values))
        for row, value in values.items():
            self._sql.run(f"UPDATE {name_of(table)} SET {field.name} = ? WHERE id = ?", value, row)

    def note_made(self, table: Any, ids: Iterable[int]) -> None:
        """For rows that were added with ids of their own."""
        self._keep(table, MADE, SQL("NULL"), among(table.id, ids))

    def link(self, other: "Recorder") -> None:
        """Undoing this change then undoes the other too."""
        self._sql.run(Change.update(linked=other.id).where(Change.id == self.id))

    def finish(self, summary: str, notes: Iterable[int] = ()) -> model.Outcome:
        """Names the change. The summary must not quote a note or a message."""
        summary += self._sealing.notice
        if self.id is not None:
            self._sql.run(Change.update(summary=summary).where(Change.id == self.id))
        return model.Outcome(summary, self.id, tuple(notes))

    def _update(self, table: Any, ids: set[int], values: Mapping[str, object]) -> int:
        differs = {name: Expression(getattr(table, name), "IS NOT", value) for name, value in values.items()}
        chosen = among(table.id, ids)
        changing = chosen & reduce(or_, differs.values())
        if not (ids and self._sql.rows(table.select(table.id).where(changing).limit(1))):
            return 0
        for name, test in differs.items():
            self._keep(table, name, getattr(table, name), chosen & test)
        return self._sql.run(table.update(**values).where(changing)).rowcount

    def _keep(self, table: Any, field: str, value: Any, where: Any) -> None:
        if self._entry is None:
            return
        if self.id is None:
            self.id = self._sql.insert(
                Change, [{"scope": self._scope, "summary": "", "time": self.time, **self._entry}]
            )[0]
        old = table.select(Value(self.id), Value(name_of(table)), Value(field), table.id, value).where(where)
        # When one change sets a field twice, the first old value is the one to go back to.
        self._sql.run(Inverse.insert_from(old, _INVERSE_FIELDS).on_conflict_ignore())


class Journal(ScopedTables):
    @contextmanager
    def record(
        self, automatic: bool = False, continuing: int | None = None, work: Work = Work.OTHER
    ) -> Iterator[Recorder]:
        """One transaction. Long work commits in several, each `continuing` the change of the one before."""
        with self._sql.writing():
            earlier = self.get(continuing) if continuing else None
            entry = {"automatic": automatic, "work": work}
            yield Recorder(self._sql, self._scope, entry, earlier.id if earlier and not earlier.undone else None)

    @contextmanager
    def unrecorded(self) -> Iterator[Recorder]:
        """For a conversation as it happens, whose every turn would otherwise be a change."""
        with self._sql.writing():
            yield Recorder(self._sql, self._scope, None, None)

    def latest(self, work: Work) -> model.Change | None:
        return next(iter(self._changes(Change.work == work, limit=1)), None)

    def note_final(self, summary: str) -> None:
        """An entry with no inverse. It keeps an undo that was meant for it from reverting some older change."""
        self._sql.insert(Change, [{"scope": self._scope, "summary": summary, "time": clock.now(), "final": True}])

    def get(self, change_id: int) -> model.Change | None:
        return next(iter(self._changes(Change.id == change_id)), None)

    def recent(self, limit: int) -> list[model.Change]:
        return self._changes(limit=limit)

    def last_undoable(self) -> model.Change | None:
        return next(iter(self._changes(~Change.undone, ~Change.automatic, limit=1)), None)

    def of_note(self, note_id: int, limit: int) -> list[model.Change]:
        ids = Inverse.select(Inverse.change).where(Inverse.row_id == note_id, Inverse.table_name == name_of(Note))
        return self._changes(Change.id.in_(ids), limit=limit)

    def notes_of(self, change_id: int, limit: int | None = None) -> list[int]:
        rows = Inverse.select(Inverse.row_id).where(Inverse.change == change_id, Inverse.table_name == name_of(Note))
        return self._sql.column(rows.distinct().limit(limit))

    def _changes(self, *conditions: Any, limit: int | None = None) -> list[model.Change]:
        query = (
            Change.select(
                Change.id, Change.summary, Change.time, Change.undone, Change.automatic, Change.final, Change.work
            )
            .where(Change.scope == self._scope, *conditions)
            .order_by(Change.id.desc())
            .limit(limit)
        )
        return [_change(row) for row in self._sql.rows(query)]


def _change(row: Row) -> model.Change:
    change_id, summary, time, undone, automatic, final, work = row
    return model.Change(
        change_id, summary, clock.to_datetime(time), bool(undone), bool(automatic), bool(final), Work(work)
    )
