"""Counts over one scope's rows. Those over time come from the `activity` table, which triggers keep."""

from collections.abc import Sequence
from typing import Any

from peewee import fn

from mnemo.core.model import Decision, State
from mnemo.db.connection import ScopedTables
from mnemo.db.notes import expiry
from mnemo.db.tables import Channel, Note, Proposal

SLOT = 900_000  # milliseconds
HOURS_A_WEEK = 168
_SLOT_ZERO = -2_208_988_800_000  # a Monday


class Counts(ScopedTables):
    """Each span of time includes its start and not its end. Both are rounded down to a quarter of an hour."""

    def next_activity(self, since: int) -> int | None:
        query = "SELECT min(slot) FROM activity WHERE scope = ? AND slot >= ?"
        slot = self._sql.value(query, self._scope, _slot(since))
        return None if slot is None else int(slot) * SLOT + _SLOT_ZERO

    def written(self, since: int, until: int) -> tuple[int, int]:
        """Active notes, and messages."""
        query = "SELECT total(notes), total(messages) FROM activity WHERE scope = ? AND slot >= ? AND slot < ?"
        [(notes, messages)] = self._sql.rows(query, self._scope, _slot(since), _slot(until))
        return int(notes), int(messages)

    def by_hour(self, since: int, until: int, offset: int) -> list[tuple[int, int, int]]:
        """(hour of the week, notes, messages), where local time is `offset` milliseconds ahead of UTC."""
        query = """
            SELECT (slot + ?) / 4 % 168, sum(notes), sum(messages) FROM activity
            WHERE scope = ? AND slot >= ? AND slot < ? GROUP BY 1
        """
        return self._sql.rows(query, offset // SLOT, self._scope, _slot(since), _slot(until))

    def messages_by_channel(self) -> dict[int, tuple[int, int, int]]:
        """Conversations, messages and characters."""
        query = """
            SELECT channel, count(*), sum(messages), sum(characters)
            FROM conversation CROSS JOIN conversation_count ON conversation = id WHERE +scope = ? GROUP BY channel
        """
        return {row[0]: row[1:] for row in self._sql.rows(query, self._scope)}

    def decisions(self, since: int) -> dict[str, int]:
        query = Proposal.select(Proposal.decision, fn.COUNT(Proposal.id)).where(*self._proposed(since))
        return dict(self._sql.rows(query.group_by(Proposal.decision)))

    def accepted(self, since: int) -> list[int]:
        query = Proposal.select(Proposal.note).where(*self._proposed(since), Proposal.decision == Decision.ACCEPTED)
        return self._sql.column(query.where(Proposal.note.is_null(False)).distinct().order_by(Proposal.note.desc()))

    def of_active_notes(self, soon: int) -> tuple[int, int, int]:
        """How many were never recalled, how many expire by `soon`, and their characters. It reads each note once."""
        sums = (Note.uses == 0, expiry(Channel.retention_days) <= soon, fn.length(Note.text))
        query = Note.select(*map(fn.total, sums)).join(Channel, on=Channel.id == Note.channel)
        [(never, expiring, characters)] = self._sql.rows(query.where(*self._active()))
        return int(never), int(expiring), int(characters)

    def most_recalled(self, since: int, limit: int) -> list[int]:
        query = Note.select(Note.id).where(Note.uses > 0, Note.recalled >= since, *self._active())
        return self._sql.column(query.order_by(Note.uses.desc(), Note.recalled.desc(), Note.id).limit(limit))

    def never_recalled(self) -> list[int]:
        """The oldest first."""
        query = Note.select(Note.id).where(Note.uses == 0, *self._active())
        return self._sql.column(query.order_by(Note.created, Note.id))

    def notes_written(self, since: int, until: int) -> Sequence[tuple[int, int]]:
        """(id, time), the newest first."""
        query = Note.select(Note.id, Note.created).where(Note.created >= since, Note.created < until, *self._active())
        return self._sql.rows(query.order_by(Note.created.desc(), Note.id.desc()))

    def _active(self) -> list[Any]:
        # One pass over the table is quicker than a look-up from an index for each of its rows.
        return [Note.scope + 0 == self._scope, Note.state == State.ACTIVE]

    def _proposed(self, since: int) -> list[Any]:
        return [Proposal.scope + 0 == self._scope, Proposal.said >= since]


def hour_of_week(time: int, offset: int) -> int:
    """From 0, on Monday at midnight. It agrees with `by_hour`."""
    return (_slot(time) + offset // SLOT) // 4 % HOURS_A_WEEK


def _slot(time: int) -> int:
    return (time - _SLOT_ZERO) // SLOT
