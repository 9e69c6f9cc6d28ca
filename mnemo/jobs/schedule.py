"""The jobs, in the order in which they run, and when each is due."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from mnemo.config.settings import SettingsFile
from mnemo.core import clock
from mnemo.core.errors import MnemoError
from mnemo.db.backups import DAILY
from mnemo.db.database import Database
from mnemo.db.jobs import JobRecord
from mnemo.gate.policy import why_off
from mnemo.jobs.runner import Job, Run
from mnemo.memory import sharing
from mnemo.memory.notes import Notes
from mnemo.search import packing
from mnemo.search.meaning import Meaning

if TYPE_CHECKING:
    from mnemo.distill.distiller import DistillReport
    from mnemo.importers.imports import Imports
    from mnemo.importers.live import LiveImports

MINUTE, HOUR = 60_000, 3_600_000
QUIET = MINUTE  # how long a conversation must rest before it is distilled
NIGHT_HOUR = 3
EMBEDDING_TURN = 20_000  # in the background, a long backlog gives way to the other jobs this often
_LOOK_SECONDS = 10  # how often what is costly to check is checked


class Schedule:
    def __init__(
        self,
        db: Database,
        settings: SettingsFile,
        meaning: Meaning,
        imports: Callable[[], "Imports"],
        live: "LiveImports",
        distill: Callable[[Callable[[], bool], int], "DistillReport"],
    ) -> None:
        self._db, self._settings, self._meaning = db, settings, meaning
        self._imports, self._live, self._distill = imports, live, distill
        self._looked: dict[str, float] = {}

    def jobs(self) -> list[Job]:
        db = self._db
        return [
            Job("purge", lambda *_: db.is_purge_due(), lambda _: db.purge()),
            # Before following, since it also shuts out the incognito conversations that a hook could not.
            Job("transcripts", lambda *_: self._live.is_due(), self._read_transcripts),
            Job("follow", self._has_news, self._follow),
            Job("distil", self._has_undistilled, self._distil),
            Job("expire", lambda last, background: not background or _older(last, HOUR), self._expire),
            Job("embed", lambda *_: self._meaning.is_due(), self._embed),
            Job("pack", lambda *_: packing.is_due(db), lambda run: packing.pack(db, run.cancelled)),
            Job("consolidate", self._is_night, self._consolidate),
            Job("suggest", self._has_suggestions, self._suggest),
            Job("back up", self._needs_backup, self._back_up),
        ]

    def _takes_text(self) -> bool:
        return not (why_off(self._db) or self._db.scope.state().rules_problem)

    def _looks(self, name: str, background: bool, check: Callable[[], object]) -> bool:
        """A check that found nothing is not repeated at once."""
        if background and time.monotonic() < self._looked.get(name, 0):
            return False
        if not (found := bool(check())):
            self._looked[name] = time.monotonic() + _LOOK_SECONDS
        return found

    def _read_transcripts(self, run: Run) -> None:
        added = self._live.catch_up(run.cancelled)
        run.done.imported += 0 if run.background else added  # every turn of a conversation is not news

    def _has_news(self, _: JobRecord, background: bool) -> bool:
        is_on = bool(self._settings.current.follow) and self._takes_text()
        return is_on and self._looks("follow", background, lambda: not background or self._imports().has_news())

    def _follow(self, run: Run) -> None:
        report = self._imports().catch_up(run.cancelled)
        run.done.imported += report.messages
        if report.failed:
            raise MnemoError(report.failed[0])

    def _has_undistilled(self, _: JobRecord, background: bool) -> bool:
        is_on = self._settings.current.auto_distill and self._takes_text()
        return is_on and bool(self._db.conversations.undistilled(1, QUIET * background))

    def _distil(self, run: Run) -> None:
        report = self._distill(run.cancelled, QUIET * run.background)
        run.done.distilled, run.done.proposals, run.done.accepted = report.messages, report.proposals, report.accepted
        run.done.tokens += report.input_tokens + report.output_tokens

    def _expire(self, run: Run) -> None:
        for notes in (Notes(self._db), Notes(self._db.shared)):
            # The broken line may be the one that gives a longer retention.
            run.done.expired += 0 if self._db.scope.state().rules_problem else len(notes.archive_expired().notes)
            run.done.evicted += len(notes.keep_to_cap(self._settings.current.cap).notes)

    def _embed(self, run: Run) -> None:
        self._meaning.download(lambda done, total: run.tell(f"downloading the model: {done / max(total, 1):.0%}"))
        started = clock.now()

        def stop() -> bool:
            return run.cancelled() or (run.background and clock.now() - started > EMBEDDING_TURN)

        run.done.embedded = self._meaning.fill(stop, lambda left: run.tell(f"embedding: {left:,} left"), run.background)

    def _is_night(self, last: JobRecord, background: bool) -> bool:
        """A night that was missed is caught up. Someone who asks for maintenance need not wait for the next."""
        now = clock.local_now()
        since_night = now - (now - timedelta(hours=NIGHT_HOUR)).replace(hour=NIGHT_HOUR, minute=0, second=0)
        is_time = not background or _older(last, since_night // timedelta(milliseconds=1))
        return is_time and self._settings.current.consolidate and self._takes_text() and self._has_notes()

    def _has_notes(self) -> bool:
        return any(db.notes.count_active() for db in (self._db, self._db.shared))

    def _consolidate(self, run: Run) -> None:
        from mnemo.consolidation.consolidation import Consolidation

        for db in (self._db.shared, self._db):
            if not why_off(db):
                done = Consolidation(db, self._settings, self._meaning).run(run.cancelled, run.tell, gently=True)
                run.done.proposals += done.proposals
                if done.change and db is self._db:
                    run.done.consolidated = done.change.summary

    def _has_suggestions(self, _: JobRecord, background: bool) -> bool:
        return self._looks("suggest", background, lambda: sharing.due_suggestions(self._db))

    def _suggest(self, run: Run) -> None:
        run.done.proposals += sharing.suggest(self._db)

    def _needs_backup(self, *_: object) -> bool:
        """By the files and not by the last run, since one backup serves every agent and user."""
        if not self._settings.current.backups:
            return False
        ages = [clock.now() - clock.from_datetime(each.time) for each in self._db.list_backups() if DAILY in each.name]
        is_fresh = any(-MINUTE <= age < clock.DAY for age in ages)
        return not is_fresh and (self._has_notes() or self._db.conversations.count() > 0)

    def _back_up(self, run: Run) -> None:
        run.tell("backing up")
        if damage := self._db.damage(chain=False):  # or the good backups would be rotated away
            raise MnemoError(f"no backup was made, since the store is damaged: {damage[0]}")
        run.done.backup = self._db.back_up(DAILY, self._settings.current.backups)


def _older(last: JobRecord, age: int) -> bool:
    """A run in the future counts as old, so that a clock that was wrong once does not stop a job for years."""
    return last.finished is None or not 0 <= clock.now() - last.finished <= age
