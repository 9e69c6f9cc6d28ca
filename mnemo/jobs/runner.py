"""Runs due jobs under a lease. A job that fails stays due, and its failure is kept for `doctor`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mnemo.core import clock
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.db.jobs import JobRecord

RETRY_AFTER = 600_000  # milliseconds
_PROGRESS_SECONDS = 0.5


@dataclass(slots=True)
class Maintenance:
    """What a run did."""

    imported: int = 0  # messages from followed folders
    distilled: int = 0  # messages read
    proposals: int = 0
    expired: int = 0
    accepted: int = 0  # unasked
    evicted: int = 0  # by the cap
    embedded: int = 0
    consolidated: str | None = None  # like "12 memories became 9"
    backup: str | None = None
    tokens: int = 0  # of a language model
    failures: list[str] = field(default_factory=list)

    @property
    def news(self) -> list[str]:
        """What a person would want to be told without asking."""
        told = {
            f"imported {counted(self.imported, 'message')}": self.imported,
            f"made {counted(self.proposals, 'proposal')}": self.proposals,
            f"accepted {self.accepted:,} unasked": self.accepted,
            f"archived {counted(self.expired, 'expired note')}": self.expired,
            f"archived {counted(self.evicted, 'note')} over the cap": self.evicted,
            f"{self.consolidated}": self.consolidated,
        }
        return [line for line, happened in told.items() if happened]

    @property
    def summary(self) -> str:
        done = self.news + ([f"embedded {counted(self.embedded, 'text')}"] if self.embedded else [])
        done += ["made a backup"] * bool(self.backup) + [f"used {self.tokens:,} tokens"] * bool(self.tokens)
        return ", ".join(done).capitalize() or "Nothing was due"


@dataclass(frozen=True, slots=True)
class Run:
    """What a job works with."""

    done: Maintenance
    background: bool  # nobody is waiting for it, so it goes gently
    cancelled: Callable[[], bool]
    tell: Callable[[str], None]  # how far it is


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    is_due: Callable[[JobRecord, bool], bool]  # given its last run, and whether this is in the background
    work: Callable[[Run], None]


class Jobs:
    def __init__(self, db: Database, lease: Path, jobs: Sequence[Job]) -> None:
        self._db, self._lease, self._jobs = db, lease, jobs

    def due(self, background: bool = True) -> list[str]:
        return [job.name for job in self._jobs if self._is_due(job, background)]

    def progress(self) -> str | None:
        return next((record.progress for record in self._db.jobs.all().values() if record.progress), None)

    def failures(self) -> list[str]:
        return [f"{name}: {record.failure}" for name, record in self._db.jobs.all().items() if record.failure]

    def tokens(self) -> dict[str, tuple[int, int]]:
        """By job: all the tokens that it has sent to a language model, and got from one."""
        records = self._db.jobs.all().items()
        return {name: (each.input_tokens, each.output_tokens) for name, each in records if each.input_tokens}

    def run(self, background: bool, cancelled: Callable[[], bool], on_progress: Callable[[str], None]) -> Maintenance:
        """Waits for any other process that is at work, and then does what is still due."""
        from filelock import FileLock, Timeout

        done, lease = Maintenance(), FileLock(self._lease, mode=0o600)  # the system frees it if its holder dies
        while not lease.is_locked:
            try:
                lease.acquire(timeout=1)
            except Timeout:
                if cancelled():
                    return done
                on_progress(self.progress() or "waiting for another process")
            except OSError as error:
                raise StorageError(f"cannot write {self._lease}: {error.strerror}") from None
        try:
            for job in self._jobs:
                if not cancelled() and self._is_due(job, background):
                    self._attempt(job, Run(done, background, cancelled, self._teller(job, on_progress)))
        finally:
            lease.release()
        return done

    def _is_due(self, job: Job, background: bool) -> bool:
        record = self._db.jobs.all().get(job.name, JobRecord())
        resting = background and record.failed is not None and 0 <= clock.now() - record.failed < RETRY_AFTER
        return not resting and job.is_due(record, background)

    def _attempt(self, job: Job, run: Run) -> None:
        try:
            job.work(run)
        except StorageError:
            raise
        except MnemoError as error:
            run.done.failures.append(str(error))
            self._db.jobs.note_failure(job.name, str(error))
            return
        if run.cancelled():
            self._db.jobs.note_progress(job.name, None)
        else:
            self._db.jobs.note_finished(job.name)

    def _teller(self, job: Job, on_progress: Callable[[str], None]) -> Callable[[str], None]:
        last = 0.0

        def tell(progress: str) -> None:
            nonlocal last
            on_progress(progress)
            if time.monotonic() - last > _PROGRESS_SECONDS:  # other processes read it from the store
                last = time.monotonic()
                self._db.jobs.note_progress(job.name, progress)

        return tell
