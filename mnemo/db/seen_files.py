"""The files that an import need not read again until they change."""

from mnemo.core.model import Work
from mnemo.db.connection import ScopedTables


class SeenFiles(ScopedTables):
    def stamps(self, work: Work) -> dict[int, str]:
        """By the hash of the path."""
        return dict(self._sql.rows("SELECT path, stamp FROM seen_file WHERE scope = ? AND work = ?", self._scope, work))

    def note(self, work: Work, path: int, stamp: str) -> None:
        self._sql.run("INSERT OR REPLACE INTO seen_file VALUES (?, ?, ?, ?)", self._scope, work, path, stamp)
