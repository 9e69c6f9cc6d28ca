"""When each background job last ran, and how it went."""

from dataclasses import dataclass

from mnemo.core import clock
from mnemo.db.connection import ScopedTables


@dataclass(frozen=True, slots=True)
class JobRecord:
    finished: int | None = None
    failed: int | None = None
    failure: str | None = None  # of the latest run
    progress: str | None = None
    input_tokens: int = 0  # of a language model, in all its runs
    output_tokens: int = 0


class JobTable(ScopedTables):
    def all(self) -> dict[str, JobRecord]:
        rows = self._sql.rows(f"SELECT name, {', '.join(JobRecord.__slots__)} FROM job WHERE scope = ?", self._scope)
        return {name: JobRecord(*values) for name, *values in rows}

    def note_progress(self, name: str, progress: str | None) -> None:
        self._set(name, progress=progress)

    def note_finished(self, name: str) -> None:
        self._set(name, finished=clock.now(), failed=None, failure=None, progress=None)

    def note_failure(self, name: str, failure: str) -> None:
        self._set(name, failed=clock.now(), failure=failure, progress=None)

    def count_tokens(self, name: str, given: int, written: int) -> None:
        with self._sql.writing():
            before = self.all().get(name, JobRecord())
            self._set(name, input_tokens=before.input_tokens + given, output_tokens=before.output_tokens + written)

    def _set(self, name: str, **values: object) -> None:
        with self._sql.writing():
            self._sql.run("INSERT OR IGNORE INTO job (scope, name) VALUES (?, ?)", self._scope, name)
            changes = ", ".join(f"{field} = ?" for field in values)
            self._sql.run(f"UPDATE job SET {changes} WHERE scope = ? AND name = ?", *values.values(), self._scope, name)
