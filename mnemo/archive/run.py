"""What the parts of one restore share: the open archive, the journal's changes, the ids and the report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from mnemo.archive.container import Reader
from mnemo.archive.progress import CancelledError
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.model import Work
from mnemo.core.text import counted
from mnemo.db.archive import Record
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.restoring import Ids, RestoredRows
from mnemo.db.turns import Turns

NAMED_FAULTS = 20
MOST_FAULTS = 1_000
HIGHEST_KEPT_ID = 20_000_000  # search keeps arrays as long as the highest id


@dataclass(slots=True)
class Restored:
    change: int | None = None
    added: Counter[str] = field(default_factory=Counter)  # by kind: note, message, file, ...
    news: list[str] = field(default_factory=list)  # what a person should know of the memory as it now is
    remarks: list[str] = field(default_factory=list)  # what was skipped
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    bad_records: int = 0
    cancelled: bool = False
    failure: str | None = None

    @property
    def skipped(self) -> list[str]:
        unnamed = self.bad_records - NAMED_FAULTS
        lines = self.remarks + [counted(unnamed, "more bad record")] * (unnamed > 0)
        return lines + [f"{counted(count, 'record')}, as {why}" for why, count in self.left_out.items()]


class Run:
    def __init__(
        self,
        db: Database,
        reader: Reader,
        report: Restored,
        on_progress: Callable[[float], None],
        cancelled: Callable[[], bool],
    ) -> None:
        self.db, self.reader, self.report = db, reader, report
        self._on_progress, self._cancelled = on_progress, cancelled
        self.was_empty = db.tables(RestoredRows).is_empty()
        self._ids = db.tables(Ids)
        self._turns = Turns(db)
        self._kept: dict[str, int] = {}  # by table: the ids up to here are the archive's own
        self._changes: dict[tuple[str, str], int] = {}  # in the other scopes
        self._read, self._size = 0, sum(reader.sizes.values())

    @contextmanager
    def record(self, db: Database) -> Iterator[Recorder]:
        """One transaction. Each scope has a change of its own, and undoing the person's undoes them all."""
        report, scope = self.report, (db.agent, db.user)
        is_own = scope == (self.db.agent, self.db.user)
        earlier = report.change if is_own else self._changes.get(scope)
        with self._turns.writing(), db.journal.record(continuing=earlier, work=Work.IMPORT) as change:
            yield change
            if change.id not in (None, earlier) and (made := change.finish("Restored an archive").change):
                if not is_own:
                    self._changes[scope] = made
                report.change = made if is_own else self.db.tables(RestoredRows).lead(report.change, made)

    def keep_ids(self, last_ids: dict[str, int]) -> None:
        """In a new store, note 12 and message:34 go on meaning what they did."""
        with self.db.writing():
            for table, last in last_ids.items():
                if last <= HIGHEST_KEPT_ID and self._ids.reserve(table, last):
                    self._kept[table] = last

    def numbered(self, table: str, records: Sequence[Record]) -> list[Record]:
        """With the ids that they get here, and the archive's as `was`."""
        old = [record.get("id", 0) for record in records]
        keeps = self.keeps(table, max(old, default=0)) and self._ids.are_free(table, old)
        new = old if keeps or not old else self._ids.take(table, len(old))
        return [record | {"id": now, "was": was} for record, now, was in zip(records, new, old, strict=True)]

    def keeps(self, table: str, old: int) -> bool:
        return 0 < old <= self._kept.get(table, 0)

    def gone_message(self, old: int) -> int:
        """An id that no message has, for a source that is gone."""
        is_free = self.keeps("message", old) and self._ids.are_free("message", [old])
        return old if is_free else self._ids.take("message", 1)[0]

    def advance(self, size: int) -> None:
        if self._cancelled():
            raise CancelledError
        self._read += size
        self._on_progress(min(1, self._read / self._size))

    def pass_over(self, place: str, error: MnemoError) -> None:
        report = self.report
        if isinstance(error, NotKeptError):
            report.left_out[str(error)] += 1
            return
        report.bad_records += 1
        if report.bad_records <= NAMED_FAULTS:
            report.remarks.append(f"{place}: {error}")
        if report.bad_records > MOST_FAULTS:
            raise MnemoError(f"stopped after {MOST_FAULTS:,} bad records")
