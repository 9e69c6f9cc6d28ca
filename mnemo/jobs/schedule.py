"""The jobs, in the order in which they run, and when each is due."""

from mnemo.core import clock
from mnemo.db.database import Database
from mnemo.db.jobs import JobRecord
from mnemo.jobs.runner import Job, Run
from mnemo.memory.notes import Notes
from mnemo.search.meaning import Meaning

HOUR = 3_600_000
EMBEDDING_TURN = 20_000  # in the background, a long backlog gives way to the other jobs this often


class Schedule:
    def __init__(self, db: Database, meaning: Meaning) -> None:
        self._db, self._meaning = db, meaning

    def jobs(self) -> list[Job]:
        return [
            Job("distil", lambda *_: bool(self._db.conversations.undistilled(1)), self._distil),
            Job("expire", lambda last, background: not background or _older(last, HOUR), self._expire),
            Job("embed", lambda *_: self._meaning.is_due(), self._embed),
        ]

    def _distil(self, run: Run) -> None:
        from mnemo.distill.distiller import Distiller

        report = Distiller(self._db).run(run.cancelled)
        run.done.distilled, run.done.proposals = report.messages, report.proposals

    def _expire(self, run: Run) -> None:
        run.done.expired = len(Notes(self._db).archive_expired().notes)

    def _embed(self, run: Run) -> None:
        self._meaning.download(lambda done, total: run.tell(f"downloading the model: {done / max(total, 1):.0%}"))
        started = clock.now()

        def stop() -> bool:
            return run.cancelled() or (run.background and clock.now() - started > EMBEDDING_TURN)

        run.done.embedded = self._meaning.fill(stop, lambda left: run.tell(f"embedding: {left:,} left"), run.background)


def _older(last: JobRecord, age: int) -> bool:
    """A run in the future counts as old, so that a clock that was wrong once does not stop a job for years."""
    return last.finished is None or not 0 <= clock.now() - last.finished < age
