"""One agent's and user's part of the store."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER, EVERYONE
from mnemo.db import backups, purge
from mnemo.db.channels import ChannelTable
from mnemo.db.connection import Connection, ScopedTables
from mnemo.db.migrate import migrate
from mnemo.db.notes import NoteTable
from mnemo.db.scopes import ABSENT, Absence, ScopeTable, find_scope, make_scope, what_is_absent

if TYPE_CHECKING:  # these load when they are first used, which keeps short commands quick
    from mnemo.db.chain import Chain
    from mnemo.db.cipher import Cipher
    from mnemo.db.conversations import ConversationTable
    from mnemo.db.erasure import Erasure
    from mnemo.db.jobs import JobTable
    from mnemo.db.journal import Journal
    from mnemo.db.outlines import Outlines
    from mnemo.db.proposals import ProposalTable
    from mnemo.db.sealing import Sealing
    from mnemo.db.selection import Selector
    from mnemo.db.undo import Reverted
    from mnemo.db.vectors import VectorTable
    from mnemo.db.words import WordIndex

Tables = TypeVar("Tables", bound=ScopedTables)
FirstChannels = Sequence[Mapping[str, object]]


class Database:
    def __init__(
        self, sql: Connection, agent: str, user: str, first_channels: FirstChannels = (), create: bool = True
    ) -> None:
        """Without `create`, an agent or a user that the store has never had reads as empty, and cannot be written."""
        self._sql, self.agent, self.user = sql, agent, user
        self.absences: list[Absence] = []  # as of the moment before it was opened
        if find_scope(sql, agent, user) == ABSENT and not sql.refusal:
            self.absences = what_is_absent(sql, agent, user)
            if create or (agent, user) == (DEFAULT_AGENT, DEFAULT_USER):
                make_scope(sql, agent, user, first_channels)
            else:
                sql.refusal = f"nothing was changed, since agent {agent} has no memory of user {user}"
        self._scope, self._shared = find_scope(sql, agent, user), find_scope(sql, agent, EVERYONE)
        self.writer = self  # whose conditions hold for what is written here
        self.channels = ChannelTable(sql, self._scope, first_channels)
        self.notes = NoteTable(sql, self._scope, self._shared)
        self.scope = ScopeTable(sql, self._scope, agent, user)

    @classmethod
    def open(cls, path: Path, agent: str, user: str, first_channels: FirstChannels, create: bool = True) -> Self:
        sql = Connection(path)
        try:
            migrate(sql)
            return cls(sql, agent, user, first_channels, create)
        except BaseException:
            sql.close()
            raise

    @cached_property
    def chain(self) -> "Chain":
        from mnemo.db.chain import Chain

        return self.tables(Chain)

    @cached_property
    def conversations(self) -> "ConversationTable":
        from mnemo.db.conversations import ConversationTable

        return self.tables(ConversationTable)

    @cached_property
    def erasure(self) -> "Erasure":
        from mnemo.db.erasure import Erasure

        return self.tables(Erasure)

    @cached_property
    def jobs(self) -> "JobTable":
        from mnemo.db.jobs import JobTable

        return self.tables(JobTable)

    @cached_property
    def journal(self) -> "Journal":
        from mnemo.db.journal import Journal

        return self.tables(Journal)

    @cached_property
    def outlines(self) -> "Outlines":
        from mnemo.db.outlines import Outlines

        return self.tables(Outlines)

    @cached_property
    def proposals(self) -> "ProposalTable":
        from mnemo.db.proposals import ProposalTable

        return self.tables(ProposalTable)

    @property
    def sealing(self) -> "Sealing":
        """A new one each time, since it keeps count of what it does."""
        from mnemo.db.sealing import Sealing

        return self.tables(Sealing)

    @cached_property
    def selector(self) -> "Selector":
        from mnemo.db.selection import Selector

        return Selector(self._sql, self._scope, self._shared)

    @cached_property
    def vectors(self) -> "VectorTable":
        from mnemo.db.vectors import VectorTable

        return VectorTable(self._sql, self._scope, self._shared)

    @cached_property
    def words(self) -> "WordIndex":
        from mnemo.db.words import WordIndex

        return self.tables(WordIndex)

    @cached_property
    def shared(self) -> "Database":
        """The agent's shared memory, on the same connection, so that one transaction can change both."""
        shared = self.sibling(self.agent, EVERYONE)
        shared.writer = self
        return shared

    def sibling(self, agent: str, user: str, first_channels: FirstChannels = ()) -> "Database":
        return Database(self._sql, agent, user, first_channels)

    def tables(self, kind: type[Tables]) -> Tables:
        return kind(self._sql, self._scope)

    @property
    def unlocked(self) -> bool:
        return self._sql.cipher is not None

    @property
    def cipher(self) -> "Cipher | None":
        return self._sql.cipher

    @cipher.setter
    def cipher(self, cipher: "Cipher | None") -> None:
        self._sql.cipher = cipher
        self.words.forget_sealed()

    def report_progress_to(self, tell: Callable[[str], None]) -> None:
        self._sql.tell = tell

    def before_use(self, catch_up: Callable[[], None]) -> None:
        self._sql.before_use = catch_up

    def catch_up(self) -> None:
        self._sql.catch_up()

    def close(self) -> None:
        """Closes the calling thread's connection."""
        self._sql.close()

    def writing(self) -> AbstractContextManager[None]:
        return self._sql.writing()

    def on_rollback(self, work: Callable[[], object]) -> None:
        self._sql.on_rollback(work)

    def stoppable(self, cancelled: Callable[[], bool]) -> AbstractContextManager[None]:
        return self._sql.stoppable(cancelled)

    def roomy(self) -> AbstractContextManager[None]:
        return self._sql.roomy()

    def write_if_free(self, work: Callable[[], object]) -> None:
        self._sql.write_if_free(work)

    def reading(self) -> AbstractContextManager[None]:
        return self._sql.reading()

    def undo(self, change_id: int) -> "Reverted":
        from mnemo.db.undo import undo

        return undo(self._sql, change_id)

    def purge_after_commit(self) -> str:
        """Returns the end of a summary, which says so if that replaces backups."""
        purge.purge_after_commit(self._sql)
        return purge.backups_notice(self._sql)

    def is_purge_due(self) -> bool:
        return purge.purges_due(self._sql) > 0

    def purge_problem(self) -> str | None:
        return purge.UNFINISHED if self.is_purge_due() else None

    def purge(self) -> None:
        purge.purge(self._sql)

    def list_backups(self) -> list[backups.Backup]:
        return backups.list_backups(self._sql.path)

    def back_up(self, label: str, keep: int) -> str:
        path = backups.back_up(self._sql, label)
        backups.rotate(self._sql.path, label, keep)
        return path.name

    def version(self) -> int:
        """Differs from its last value once another process or thread has written."""
        return int(self._sql.value("PRAGMA data_version"))

    def size(self) -> int:
        return int(self._sql.value("PRAGMA page_count") * self._sql.value("PRAGMA page_size"))

    def damage(self, chain: bool = True) -> list[str]:
        from mnemo.db.restore import damage

        chained = [db for db in (self, self.shared) if chain and db._scope != ABSENT]
        with self._sql.doing("checking the store"):
            return damage(self._sql) or [fault for db in chained for fault in db.chain.faults()]
