"""Plays a change's inverse. Rows that were changed again since, or that newer rows depend on, are left alone."""

from typing import Any, NamedTuple

from peewee import IntegrityError, fn

from mnemo.core.errors import LockedError, MnemoError
from mnemo.core.model import State, Tier, Work
from mnemo.db.chain import Chain
from mnemo.db.connection import Connection, among, name_of
from mnemo.db.journal import MADE
from mnemo.db.proposals import drop_unsourced
from mnemo.db.sealing import Sealing
from mnemo.db.tables import (
    Change,
    Channel,
    Conversation,
    DocumentEdit,
    Inverse,
    Message,
    Note,
    NoteCount,
    NoteSource,
    Proposal,
    Revision,
)

# Every journalled table, each before those that it refers to.
_TABLES: list[Any] = [DocumentEdit, NoteSource, Revision, Proposal, Note, Message, Conversation, Channel]
_PARTS_OF_A_NOTE: list[Any] = [NoteSource, Revision, Proposal]
_DEPENDENTS: dict[Any, list[Any]] = {
    Conversation: [Message.conversation],
    Channel: [Note.channel, Conversation.channel, Channel.merged_into],
}


class Reverted(NamedTuple):
    anything: bool  # False if all was left alone
    left_alone: list[str]  # as "note 12" or "channel work"


def undo(sql: Connection, change_id: int) -> Reverted:
    """Call it inside a transaction."""
    [(scope, work, linked)] = sql.rows(
        Change.select(Change.scope, Change.work, Change.linked).where(Change.id == change_id)
    )
    kept = {table: _changed_since(sql, change_id, table) for table in _TABLES}
    kept[Note] |= _now_permanent(sql, change_id)
    for table in _PARTS_OF_A_NOTE:
        if kept[Note]:
            kept[table].update(sql.column(table.select(table.id).where(among(table.note, kept[Note]))))
    for table in _TABLES:
        _restore_values(sql, change_id, table, kept[table])
    for table in _TABLES:
        kept[table] |= _remove_made_rows(sql, change_id, table, kept[table])
    anything = any(_takes_back(sql, change_id, table, kept[table]) for table in _TABLES if table is not DocumentEdit)
    drop_unsourced(sql)
    _settle(sql, scope, change_id)
    if work == Work.IMPORT:
        sql.run("DELETE FROM seen_file WHERE scope = ? AND work = ?", scope, work)
    _reopen_channels_in_use(sql)
    sql.run(Inverse.delete().where(Inverse.change == change_id))
    sql.run(Change.update(undone=True).where(Change.id == change_id))

    channels = sql.column(Channel.select(Channel.name).where(among(Channel.id, kept[Channel])))
    other_half = Change.select(Change.id).where(Change.id == linked, ~Change.undone)
    other = undo(sql, linked) if linked and sql.rows(other_half) else Reverted(False, [])
    left_alone = [
        *other.left_alone,
        *(f"channel {name}" for name in channels),
        *(f"{name_of(table)} {row}" for table in (Note, Conversation, Message) for row in sorted(kept[table])),
    ]
    return Reverted(anything or other.anything, left_alone)


def _takes_back(sql: Connection, change_id: int, table: Any, kept: set[int]) -> bool:
    taken = Inverse.select(Inverse.row_id).where(_inverses(change_id, table), ~among(Inverse.row_id, kept))
    return bool(sql.rows(taken.limit(1)))


def _inverses(change_id: int, table: Any) -> Any:
    return (Inverse.change == change_id) & (Inverse.table_name == name_of(table))


def _touched(sql: Connection, change_id: int, table: Any, *fields: str) -> list[int]:
    return sql.column(Inverse.select(Inverse.row_id).where(_inverses(change_id, table), among(Inverse.field, fields)))


def _now_permanent(sql: Connection, change_id: int) -> set[int]:
    """Notes that it reworded, and that a later change made permanent."""
    reworded = set(_touched(sql, change_id, Note, "text")) - set(_touched(sql, change_id, Note, "tier"))
    return set(sql.column(Note.select(Note.id).where(among(Note.id, reworded), Note.tier == Tier.PERMANENT)))


def _settle(sql: Connection, scope: int, change_id: int) -> None:
    Chain(sql, scope).settle(_touched(sql, change_id, Note, "tier", MADE))
    sealing = Sealing(sql, scope)
    for table in (Note, Conversation):
        sealing.settle(table, _touched(sql, change_id, table, "channel"))
    if _touched(sql, change_id, Channel, "encrypted"):
        if sql.cipher is None and sql.value("SELECT wrapped_key FROM scope WHERE id = ?", scope):
            raise LockedError
        sealing.settle_all()


def _changed_since(sql: Connection, change_id: int, table: Any) -> set[int]:
    later = Inverse.alias()
    overlap = later.select(later.row_id).where(
        later.row_id == Inverse.row_id,
        later.table_name == Inverse.table_name,
        later.change > change_id,
        (later.field == Inverse.field) | (Inverse.field == MADE),
    )
    return set(sql.column(Inverse.select(Inverse.row_id).where(_inverses(change_id, table), fn.EXISTS(overlap))))


def _restore_values(sql: Connection, change_id: int, table: Any, kept: set[int]) -> None:
    mine = _inverses(change_id, table)
    for field in sql.column(Inverse.select(Inverse.field).where(mine, Inverse.field != MADE).distinct()):
        old = Inverse.select(Inverse.value).where(mine, Inverse.field == field, Inverse.row_id == table.id)
        rows = Inverse.select(Inverse.row_id).where(mine, Inverse.field == field)
        try:
            sql.run(table.update({getattr(table, field): old}).where(table.id.in_(rows), ~among(table.id, kept)))
        except IntegrityError:
            raise MnemoError(f"cannot undo: another {name_of(table)} has the old {field} now") from None


def _remove_made_rows(sql: Connection, change_id: int, table: Any, kept: set[int]) -> set[int]:
    """Returns the rows that had to stay."""
    made = Inverse.select(Inverse.row_id).where(_inverses(change_id, table), Inverse.field == MADE)
    needed: set[int] = set()
    if sql.rows(made.limit(1)):
        for reference in _DEPENDENTS.get(table, []):
            needed.update(sql.column(reference.model.select(reference).where(reference.in_(made)).distinct()))
        sql.run(table.delete().where(table.id.in_(made), ~among(table.id, kept | needed)))
    return needed


def _reopen_channels_in_use(sql: Connection) -> None:
    """Undoing out of order can put an active note back in a channel that was archived meanwhile."""
    in_use = NoteCount.select(NoteCount.channel).where(NoteCount.state == State.ACTIVE, NoteCount.notes > 0)
    sql.run(Channel.update(archived=False, merged_into=None).where(Channel.archived, Channel.id.in_(in_use)))
