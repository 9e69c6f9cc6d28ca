"""Figures about one agent's memory of one user, and the notes behind each."""

from datetime import datetime

from mnemo.analytics.figures import ChannelFigures, Figures, HeatMap, Learning, RecalledNote, Step, Storage
from mnemo.analytics.periods import ALWAYS, NEVER, Period, midnight, offset_at, steady_until, steps
from mnemo.core import clock
from mnemo.core.choices import choose
from mnemo.core.model import Decision
from mnemo.core.retention import SOON_DAYS
from mnemo.db.analytics import HOURS_A_WEEK, Counts, hour_of_week
from mnemo.db.database import Database

MOST_RECALLED = 10
_HIDDEN = "[private]"


class Analytics:
    def __init__(self, db: Database) -> None:
        self._db, self._counts = db, db.tables(Counts)

    def figures(self, period: str = Period.ALL) -> Figures:
        """The period narrows growth, the heat map, learning and the most recalled. The rest is as of now."""
        db, counts, period = self._db, self._counts, choose(Period, period)
        with db.reading():
            since, channels, talk = _since(period), db.channels.all(), counts.messages_by_channel()
            by_channel = [ChannelFigures(each.name, each.notes, *talk.get(each.id, (0, 0))[:2]) for each in channels]
            in_use = {each.name for each in channels if not each.archived or each.notes or each.id in talk}
            guarded = {each.name for each in channels if each.guarded}
            growth, decisions, backups = self._growth(period), counts.decisions(since), db.list_backups()
            never, expiring, characters = counts.of_active_notes(clock.now() + SOON_DAYS * clock.DAY)
            return Figures(
                period=period,
                since=None if period == Period.ALL else _local(since),
                by_channel=sorted(
                    (each for each in by_channel if each.name in in_use), key=lambda each: (-each.notes, -each.messages)
                ),
                growth=growth,
                heat_map=self._heat_map(since),
                undated_messages=sum(each.messages for each in by_channel) - growth[-1].total_messages,
                learning=Learning(
                    sum(decisions.values()), decisions.get(Decision.ACCEPTED, 0), decisions.get(Decision.REJECTED, 0)
                ),
                most_recalled=[
                    RecalledNote(note.id, _HIDDEN if note.channel in guarded else note.text, note.channel, note.uses)
                    for note in db.notes.get(counts.most_recalled(since, MOST_RECALLED))
                ],
                never_recalled=never,
                expiring_soon=expiring,
                storage=Storage(
                    note_characters=characters,
                    message_characters=sum(each[2] for each in talk.values()),
                    store_bytes=db.size(),
                    backups=len(backups),
                    backup_bytes=sum(backup.bytes for backup in backups),
                ),
            )

    def notes_in(self, step: Step) -> list[int]:
        until = NEVER if step.end is None else clock.from_datetime(step.end)
        return [note for note, _ in self._counts.notes_written(clock.from_datetime(step.start), until)]

    def notes_at(self, weekday: int, hour: int, period: str = Period.ALL) -> list[int]:
        """Those of one cell of the heat map. Monday is 0."""
        written = self._counts.notes_written(_since(choose(Period, period)), NEVER)
        return [note for note, time in written if hour_of_week(time, offset_at(time)) == weekday * 24 + hour]

    def accepted(self, period: str = Period.ALL) -> list[int]:
        """The notes that accepted proposals made."""
        return self._counts.accepted(_since(choose(Period, period)))

    def never_recalled(self) -> list[int]:
        return self._counts.never_recalled()

    def _growth(self, period: Period) -> list[Step]:
        unit, days = steps(period, self._counts.next_activity(ALWAYS))
        starts, growth = [midnight(day) for day in days], []
        total_notes, total_messages = self._counts.written(ALWAYS, starts[0])
        for start, end in zip(starts, [*starts[1:], NEVER], strict=True):
            notes, messages = self._counts.written(start, end)
            total_notes, total_messages = total_notes + notes, total_messages + messages
            span = _local(start), None if end == NEVER else _local(end)
            growth.append(Step(unit, *span, notes, messages, total_notes, total_messages))
        return growth

    def _heat_map(self, since: int) -> HeatMap:
        notes, messages = ([[0] * 24 for _ in range(7)] for _ in range(2))
        while (start := self._counts.next_activity(since)) is not None:
            since = steady_until(start)
            for hour_in_week, some_notes, some_messages in self._counts.by_hour(start, since, offset_at(start)):
                day, hour = divmod(hour_in_week % HOURS_A_WEEK, 24)
                notes[day][hour] += some_notes
                messages[day][hour] += some_messages
        return HeatMap(notes, messages)


def _since(period: Period) -> int:
    return ALWAYS if period == Period.ALL else midnight(steps(period, None)[1][0])


def _local(moment: int) -> datetime:
    return clock.to_datetime(moment).astimezone()
