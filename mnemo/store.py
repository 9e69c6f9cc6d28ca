"""The front door. Front ends, and other programs, reach everything through a `Store`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from mnemo.config.home import Home
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER, Note, Outcome, State, View, Where
from mnemo.core.refs import Id, Ids, listed
from mnemo.db.database import Database
from mnemo.gate import clean
from mnemo.gate.routing import FIRST_CHANNELS
from mnemo.memory.channels import Channels
from mnemo.memory.conversations import Conversations
from mnemo.memory.history import History, Undone
from mnemo.memory.notes import Notes

if TYPE_CHECKING:  # these load when they are first used, which keeps short commands quick
    from mnemo.distill.distiller import DistillReport
    from mnemo.importers.importer import ImportReport, Progress
    from mnemo.jobs.background import Background
    from mnemo.jobs.runner import Jobs, Maintenance
    from mnemo.memory.erase import Eraser
    from mnemo.memory.merge import Merger
    from mnemo.memory.review import Review
    from mnemo.recall.recall import Recalled
    from mnemo.recall.sources import Sources
    from mnemo.search.finder import Finder, Found
    from mnemo.search.meaning import Meaning


@dataclass(frozen=True, slots=True)
class Stats:
    notes: int
    archived: int
    forgotten: int
    waiting: int  # proposals
    channels: int
    conversations: int
    messages: int
    bytes: int


class Store:
    """One agent's memory of one user. Threads may share it, and any number of processes may open the same home."""

    def __init__(self, home: Home, agent: str, user: str) -> None:
        self.home, self.agent, self.user = home, agent, user
        try:
            home.create()
            self._db = Database(home.database, agent, user, FIRST_CHANNELS)
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StorageError(f"cannot keep a store in {home.path}: {cause}") from None
        self.settings = SettingsFile(home.settings)
        self.notes = Notes(self._db)
        self.channels = Channels(self._db)
        self.conversations = Conversations(self._db)
        self.history = History(self._db)

    @classmethod
    def open(
        cls, home: str | os.PathLike[str] | None = None, *, agent: str = DEFAULT_AGENT, user: str = DEFAULT_USER
    ) -> Self:
        agent_name, user_name = clean.label(agent, "an agent's name"), clean.label(user, "a user's name")
        if agent_name is None or user_name is None:
            raise MnemoError("an agent's or a user's name cannot be blank")
        return cls(Home.find(home), agent_name, user_name)

    def close(self) -> None:
        """Closes the calling thread's connection."""
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def review(self) -> "Review":
        from mnemo.memory.review import Review

        return Review(self._db, lambda: self.finder)

    @cached_property
    def merge(self) -> "Merger":
        from mnemo.memory.merge import Merger

        return Merger(self._db)

    @cached_property
    def eraser(self) -> "Eraser":
        from mnemo.memory.erase import Eraser

        return Eraser(self._db)

    @cached_property
    def finder(self) -> "Finder":
        from mnemo.search.finder import Finder

        return Finder(self._db, self.meaning)

    @cached_property
    def meaning(self) -> "Meaning":
        from mnemo.search.meaning import Meaning

        return Meaning(self._db, self.settings)

    @cached_property
    def jobs(self) -> "Jobs":
        from mnemo.jobs.runner import Jobs
        from mnemo.jobs.schedule import Schedule

        return Jobs(self._db, self.home.lease, Schedule(self._db, self.meaning).jobs())

    @cached_property
    def sources(self) -> "Sources":
        from mnemo.recall.sources import Sources

        return Sources(self._db, lambda: self.finder)

    def remember(
        self,
        text: str,
        *,
        channel: str | None = None,
        key: str | None = None,
        topic: str | None = None,
        tier: str | None = None,
        pin: bool = False,
        sources: Ids = (),
    ) -> Note:
        with self._db.writing():
            saved = self.notes.save(text, channel=channel, key=key, topic=topic, tier=tier, pin=pin, sources=sources)
            return self.notes.get(saved.notes[0])

    def list(self, *, channel: str | None = None, key: str | None = None, prefix: str | None = None) -> list[Note]:
        """Every active note, pinned ones first and then the newest. A key goes before a prefix."""
        return self.notes.all(View(channel=channel, key=key, prefix=prefix))

    def search(self, query: str, *, limit: int = 10, **where: Any) -> "Found":
        """Takes the fields of `Where`: channel, since, until, include_private and include_archived."""
        return self.finder.search(query, Where(**where), limit, limit)

    def recall(
        self,
        query: str = "",
        *,
        key: str | None = None,
        prefix: str | None = None,
        budget: int | None = None,
        preview: bool = False,
        **where: Any,
    ) -> "Recalled":
        """Text for a prompt: the pins and what is relevant, or else the notes with a key or a key prefix."""
        from mnemo.recall.recall import Recall

        recall = Recall(self._db, self.settings, lambda: self.finder)
        return recall.recall(query, Where(**where), key=key, prefix=prefix, budget=budget, preview=preview)

    def forget(self, *ids: Ids) -> Outcome:
        return self.notes.forget([each for some in ids for each in listed(some)])

    def undo(self, change: Id | None = None) -> Undone:
        return self.history.undo(change)

    def import_files(
        self,
        *paths: str | os.PathLike[str],
        channel: str | None = None,
        on_progress: "Callable[[Progress], None]" = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> "ImportReport":
        from mnemo.importers.importer import Importer

        return Importer(self._db, channel, on_progress, cancelled).run(paths)

    def distill(self, cancelled: Callable[[], bool] = lambda: False) -> "DistillReport":
        from mnemo.distill.distiller import Distiller

        return Distiller(self._db).run(cancelled)

    def maintain(
        self,
        *,
        background: bool = False,
        cancelled: Callable[[], bool] = lambda: False,
        on_progress: Callable[[str], None] = lambda _: None,
    ) -> "Maintenance":
        """Does all the work that is due, to the end. The first time, that downloads the embedding model."""
        return self.jobs.run(background, cancelled, on_progress)

    def background(self) -> "Background":
        from mnemo.jobs.background import Background

        return Background(self.home.path, self.agent, self.user, self.jobs.due)

    def stats(self) -> Stats:
        db = self._db
        with db.reading():
            return Stats(
                notes=self.notes.count(),
                archived=self.notes.count(State.ARCHIVED),
                forgotten=self.notes.count(State.FORGOTTEN),
                waiting=db.proposals.count_waiting(),
                channels=sum(not channel.archived for channel in db.channels.all()),
                conversations=db.conversations.count(),
                messages=db.conversations.count_messages(),
                bytes=db.size(),
            )

    def is_empty(self) -> bool:
        return not any(self.notes.count(state) for state in State) and not self.conversations.count()

    def damage(self) -> Sequence[str]:
        """What is wrong with the database file, if anything."""
        return self._db.damage()

    def version(self) -> int:
        """Differs from its last value on this thread once any other thread or process has written."""
        return self._db.version()
