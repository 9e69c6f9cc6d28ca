"""One agent's and user's part of the store."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from mnemo.core.model import EVERYONE
from mnemo.db import backups, purge
from mnemo.db.chain import Chain
from mnemo.db.channels import ChannelTable
from mnemo.db.connection import Connection, ScopedTables
from mnemo.db.conversations import ConversationTable
from mnemo.db.erasure import Erasure
from mnemo.db.jobs import JobTable
from mnemo.db.journal import Journal
from mnemo.db.migrate import migrate
from mnemo.db.notes import NoteTable
from mnemo.db.outlines import Outlines
from mnemo.db.proposals import ProposalTable
from mnemo.db.scopes import ScopeTable, find_scope
from mnemo.db.sealing import Sealing
from mnemo.db.selection import Selector
from mnemo.db.undo import undo
from mnemo.db.vectors import VectorTable
from mnemo.db.words import WordIndex

if TYPE_CHECKING:
    from mnemo.db.cipher import Cipher

Tables = TypeVar("Tables", bound=ScopedTables)
FirstChannels = Sequence[Mapping[str, object]]


class Database:
    def __init__(self, sql: Connection, agent: str, user: str, first_channels: FirstChannels = ()) -> None:
        self._sql, self.agent, self.user = sql, agent, user
        self._scope = scope = find_scope(sql, agent, user, first_channels)
        readable = [scope, find_scope(sql, agent, EVERYONE, ())]
        self.writer = self  # whose conditions hold for what is written here
        self.chain = Chain(sql, scope)
        self.channels = ChannelTable(sql, scope)
        self.conversations = ConversationTable(sql, scope)
        self.erasure = Erasure(sql, scope)
        self.journal = Journal(sql, scope)
        self.notes = NoteTable(sql, *readable)
        self.proposals = ProposalTable(sql, scope)
        self.jobs = JobTable(sql, scope)
        self.outlines = Outlines(sql, scope)
        self.scope = ScopeTable(sql, scope)
        self.sealing = Sealing(sql, scope)
        self.selector = Selector(sql, *readable)
        self.vectors = VectorTable(sql, *readable)
        self.words = WordIndex(sql, scope)

    @classmethod
    def open(cls, path: Path, agent: str, user: str, first_channels: FirstChannels) -> Self:
        sql = Connection(path)
        try:
            migrate(sql)
            return cls(sql, agent, user, first_channels)
        except BaseException:
            sql.close()
            raise

    @cached_property
    def shared(self) -> "Database":
        """The agent's shared memory, on the same connection, so that one transaction can change both."""
        shared = self.sibling(self.agent, EVERYONE)
        shared.writer = self
        return shared

    def sibling(self, agent: str, user: str, first_channels: FirstChannels = ()) -> "Database":
        return Database(self._sql, agent, user, first_channels)

    def tables(self, kind: type[Tables]) -> Tables:
        """For the tables that few commands need, and that therefore load late."""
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

    def before_use(self, catch_up: Callable[[], None]) -> None:
        self._sql.before_use = catch_up

    def catch_up(self) -> None:
        self._sql.catch_up()

    def close(self) -> None:
        """Closes the calling thread's connection."""
        self._sql.close()

    def writing(self) -> AbstractContextManager[None]:
        return self._sql.writing()

    def roomy(self) -> AbstractContextManager[None]:
        return self._sql.roomy()

    def write_if_free(self, work: Callable[[], object]) -> None:
        self._sql.write_if_free(work)

    def reading(self) -> AbstractContextManager[None]:
        return self._sql.reading()

    def undo(self, change_id: int) -> list[str]:
        return undo(self._sql, change_id)

    def purge_after_commit(self) -> None:
        purge.purge_after_commit(self._sql)

    def is_purge_due(self) -> bool:
        return purge.purges_due(self._sql) > 0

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

        return damage(self._sql) or (self.chain.faults() + self.shared.chain.faults() if chain else [])
