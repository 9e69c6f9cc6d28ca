"""One agent's and user's part of the store."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from mnemo.core.errors import StorageError
from mnemo.db.channels import ChannelTable
from mnemo.db.connection import Connection
from mnemo.db.conversations import ConversationTable
from mnemo.db.erasure import Erasure
from mnemo.db.jobs import JobTable
from mnemo.db.journal import Journal
from mnemo.db.migrate import migrate
from mnemo.db.notes import NoteTable
from mnemo.db.outlines import Outlines
from mnemo.db.proposals import ProposalTable
from mnemo.db.selection import Selector
from mnemo.db.tables import Channel, Scope
from mnemo.db.undo import undo
from mnemo.db.vectors import VectorTable
from mnemo.db.words import WordIndex


class Database:
    def __init__(self, path: Path, agent: str, user: str, first_channels: Sequence[Mapping[str, object]]) -> None:
        self._sql = sql = Connection(path)
        try:
            migrate(sql)
            scope = self._find_scope(agent, user) or self._add_scope(agent, user, first_channels)
        except BaseException:
            sql.close()
            raise
        self.channels = ChannelTable(sql, scope)
        self.conversations = ConversationTable(sql, scope)
        self.erasure = Erasure(sql, scope)
        self.journal = Journal(sql, scope)
        self.notes = NoteTable(sql, scope)
        self.proposals = ProposalTable(sql, scope)
        self.jobs = JobTable(sql, scope)
        self.outlines = Outlines(sql, scope)
        self.selector = Selector(sql, scope)
        self.vectors = VectorTable(sql, scope)
        self.words = WordIndex(sql, scope)

    def close(self) -> None:
        """Closes the calling thread's connection."""
        self._sql.close()

    def writing(self) -> AbstractContextManager[None]:
        return self._sql.writing()

    def write_if_free(self, work: Callable[[], object]) -> None:
        self._sql.write_if_free(work)

    def reading(self) -> AbstractContextManager[None]:
        return self._sql.reading()

    def undo(self, change_id: int) -> list[str]:
        return undo(self._sql, change_id)

    def version(self) -> int:
        """Differs from its last value once another process or thread has written."""
        return int(self._sql.value("PRAGMA data_version"))

    def size(self) -> int:
        return int(self._sql.value("PRAGMA page_count") * self._sql.value("PRAGMA page_size"))

    def damage(self) -> list[str]:
        try:
            found = [line for line in self._sql.column("PRAGMA integrity_check(5)") if line != "ok"]
            found += [
                f"a row of {row[0]} refers to a missing {row[2]}" for row in self._sql.rows("PRAGMA foreign_key_check")
            ]
        except StorageError as error:
            return [str(error)]
        return found

    def _find_scope(self, agent: str, user: str) -> int | None:
        scope: int | None = self._sql.value(Scope.select(Scope.id).where(Scope.agent == agent, Scope.user == user))
        return scope

    def _add_scope(self, agent: str, user: str, first_channels: Sequence[Mapping[str, object]]) -> int:
        with self._sql.writing():
            if scope := self._find_scope(agent, user):  # another process got here first
                return scope
            scope = self._sql.insert(Scope, [{"agent": agent, "user": user}])[0]
            self._sql.insert(Channel, [{"scope": scope, **channel} for channel in first_channels])
            return scope
