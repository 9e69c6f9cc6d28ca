"""The front door. Front ends, and other programs, reach everything through a `Store`."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from mnemo.channel_file.sync import ChannelFile
from mnemo.config.home import Home
from mnemo.config.settings import SettingsFile
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER, Note, Outcome, State, View, Where
from mnemo.core.refs import Id, Ids, listed
from mnemo.db.database import Database
from mnemo.gate import clean
from mnemo.gate.policy import why_off
from mnemo.gate.projects import find_project
from mnemo.gate.routing import FIRST_CHANNELS, Origin
from mnemo.memory.channels import Channels
from mnemo.memory.notes import Notes
from mnemo.memory.vault import Vault

if TYPE_CHECKING:  # these load when they are first used, which keeps short commands quick
    from mnemo.agents.assistant import Assistant
    from mnemo.agents.briefing import Briefing
    from mnemo.agents.tokens import Tokens
    from mnemo.analytics.analytics import Analytics
    from mnemo.archive.exports import Exports
    from mnemo.consolidation.consolidation import Consolidation
    from mnemo.distill.distiller import DistillReport
    from mnemo.importers.imports import Imports
    from mnemo.importers.live import LiveImports
    from mnemo.importers.report import ImportReport, Progress
    from mnemo.jobs.background import Background
    from mnemo.jobs.runner import Jobs, Maintenance
    from mnemo.memory.agents import Agents
    from mnemo.memory.conversations import Conversations
    from mnemo.memory.documents import Documents
    from mnemo.memory.erase import Eraser
    from mnemo.memory.history import History, Undone
    from mnemo.memory.merge import Merger
    from mnemo.memory.review import Review
    from mnemo.memory.routing_check import RoutingCheck
    from mnemo.memory.shared import Shared
    from mnemo.onchain.onchain import OnChain
    from mnemo.recall.recall import Recall, Recalled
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

    def __init__(self, home: Home, agent: str, user: str, create: bool = True) -> None:
        self.home, self.agent, self.user = home, agent, user
        try:
            home.create()
            self._db = Database.open(home.database, agent, user, FIRST_CHANNELS, create)
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StorageError(f"cannot keep a store in {home.path}: {cause}") from None
        self.absences = self._db.absences  # the agent and the user, if the store had never had them
        self.settings = SettingsFile(home.settings)
        self.notes = Notes(self._db)
        self.channels = Channels(self._db, ChannelFile(self._db, home.channels(agent, user), home.channels()))
        self.vault = Vault(self._db)
        self._db.before_use(self._catch_up)
        self._db.catch_up()

    @classmethod
    def open(
        cls,
        home: str | os.PathLike[str] | None = None,
        *,
        agent: str = DEFAULT_AGENT,
        user: str = DEFAULT_USER,
        create: bool = True,
    ) -> Self:
        """A new agent or user is made. Without `create` it is not: it reads as empty, and a write is refused."""
        return cls(Home.find(home), clean.actor_name(agent, "an agent"), clean.actor_name(user, "a user"), create)

    def close(self) -> None:
        """Closes the calling thread's connection."""
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def report_progress_to(self, tell: Callable[[str], None]) -> None:
        """It is told each step of an erase, an encryption, a backup or a check, and "" when the step has ended."""
        self._db.report_progress_to(tell)

    def stoppable(self, cancelled: Callable[[], bool]) -> AbstractContextManager[None]:
        """Within it, a long change of this thread's is rolled back, with a `StoppedError`, once `cancelled` is true."""
        return self._db.stoppable(cancelled)

    @cached_property
    def conversations(self) -> "Conversations":
        from mnemo.memory.conversations import Conversations

        return Conversations(self._db)

    @cached_property
    def history(self) -> "History":
        from mnemo.memory.history import History

        return History(self._db, self.channels.file, lambda change: self.documents.revert(change))

    @cached_property
    def review(self) -> "Review":
        from mnemo.memory.review import Review

        return Review(self._db, lambda: self.finder, lambda: self.documents)

    @cached_property
    def merge(self) -> "Merger":
        from mnemo.memory.merge import Merger

        return Merger(self._db, self.channels.file)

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

        schedule = Schedule(self._db, self.settings, self.meaning, lambda: self.imports, self.live, self.distill)
        return Jobs(self._db, self.home.lease, schedule.jobs())

    @cached_property
    def sources(self) -> "Sources":
        from mnemo.recall.sources import Sources

        return Sources(self._db, lambda: self.finder)

    @cached_property
    def routing(self) -> "RoutingCheck":
        from mnemo.memory.routing_check import RoutingCheck

        return RoutingCheck(self._db)

    @cached_property
    def imports(self) -> "Imports":
        from mnemo.importers.imports import Imports

        return Imports(self._db, self.settings, self.meaning, self.exports)

    @cached_property
    def live(self) -> "LiveImports":
        from mnemo.importers.live import LiveImports
        from mnemo.importers.watchlist import Watchlist

        return LiveImports(self._db, Watchlist(self.home, self.agent, self.user))

    @cached_property
    def documents(self) -> "Documents":
        from mnemo.memory.documents import Documents

        return Documents(self._db, self.home, self.settings)

    @cached_property
    def consolidation(self) -> "Consolidation":
        from mnemo.consolidation.consolidation import Consolidation

        return Consolidation(self._db, self.settings, self.meaning)

    @cached_property
    def shared(self) -> "Shared":
        from mnemo.memory.shared import Shared

        return Shared(self._db, self.require_admin)

    @cached_property
    def shared_consolidation(self) -> "Consolidation":
        from mnemo.consolidation.consolidation import Consolidation

        return Consolidation(self._db.shared, self.settings, self.meaning, self.require_admin)

    @cached_property
    def agents(self) -> "Agents":
        from mnemo.memory.agents import Agents

        return Agents(self._db, self.require_admin)

    @cached_property
    def tokens(self) -> "Tokens":
        from mnemo.agents.tokens import Tokens

        return Tokens(self._db, self.require_admin)

    @cached_property
    def analytics(self) -> "Analytics":
        from mnemo.analytics.analytics import Analytics

        return Analytics(self._db)

    @cached_property
    def exports(self) -> "Exports":
        from mnemo.archive.exports import Exports

        return Exports(self._db, self.home, self.settings)

    @cached_property
    def onchain(self) -> "OnChain":
        from mnemo.onchain.onchain import OnChain

        return OnChain(self._db, self.home, self.settings)

    def assistant(self, **occasion: Any) -> "Assistant":
        """What an agent may do. Takes the fields of `Occasion`."""
        from mnemo.agents.assistant import Assistant, Occasion, Parts

        parts = Parts(lambda: self._recall, lambda: self.sources, lambda: self.documents)
        return Assistant(self._db, self.settings, parts, Occasion(**occasion))

    def briefing(self, **occasion: Any) -> "Briefing":
        """What an agent is told unasked in a conversation. Takes the fields of `Occasion`."""
        from mnemo.agents.briefing import Briefing

        return Briefing(self._db, self.settings, self.assistant(**occasion))

    @cached_property
    def _recall(self) -> "Recall":
        from mnemo.recall.recall import Recall

        return Recall(self._db, self.settings, lambda: self.finder)

    def remember(self, text: str, **details: Any) -> Note:
        """Takes what `notes.save` does: channel, key, topic, tier, pin, sources, app and folder."""
        return self.notes.get(self.notes.save(text, **details).notes[0])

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
        app: str | None = None,
        folder: str | None = None,
        **where: Any,
    ) -> "Recalled":
        """Text for a prompt: the pins and what is relevant, or else the notes with a key or a key prefix."""
        origin = Origin(app, find_project(folder))
        return self._recall.recall(
            query, Where(**where), key=key, prefix=prefix, budget=budget, preview=preview, origin=origin
        )

    def saved_recalls(self) -> Mapping[str, Sequence[Sequence[str]]]:
        """The expansions and workflows of channels.yaml, by name, as (kind, text) steps."""
        self._db.catch_up()
        return self._db.scope.rules().recalls

    def forget(self, *ids: Ids) -> Outcome:
        return self.notes.forget([each for some in ids for each in listed(some)])

    def undo(self, change: Id | None = None) -> "Undone":
        return self.history.undo(change)

    def import_files(
        self,
        *paths: str | os.PathLike[str],
        channel: str | None = None,
        on_progress: "Callable[[Progress], None]" = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> "ImportReport":
        return self.imports.files(paths, channel, on_progress, cancelled)

    def distill(self, cancelled: Callable[[], bool] = lambda: False, quiet_for: int = 0) -> "DistillReport":
        """With `quiet_for`, it leaves the conversations in which something was said within so many milliseconds."""
        from mnemo.distill.distiller import Distiller

        report = Distiller(self._db, self.settings.current, self.meaning).run(cancelled, quiet_for)
        if report.proposals:
            report.accepted = len(self.review.accept_confident().notes)
            self.notes.keep_to_cap(self.settings.current.cap)
        return report

    def pause(self) -> Outcome:
        """Until `resume`, nothing is saved or recalled, and what is said meanwhile is never stored."""
        self._db.scope.set_paused(True)
        return Outcome("Memory is paused", None)

    def resume(self) -> Outcome:
        self._db.scope.set_paused(False)
        return Outcome(f"No longer paused, but {off}" if (off := self.why_off()) else "Memory is on", None)

    def is_paused(self) -> bool:
        return self._db.scope.is_paused()

    def why_off(self) -> str | None:
        """Why nothing is saved or recalled just now."""
        return why_off(self._db)

    def is_admin(self) -> bool:
        return self.settings.current.is_admin(self.user)

    def require_admin(self) -> None:
        if not self.is_admin():
            raise MnemoError(f"only an administrator can do that, and config.toml does not list {self.user} in admins")

    def back_up(self) -> str:
        """Returns the backup's name."""
        return self._db.back_up("manual", max(self.settings.current.backups, 1))

    def problems(self) -> Sequence[str]:
        """What a person should mend, short of damage."""
        from mnemo.config import hook_failures

        files = filter(None, [self.channels.file.problem, self.vault.status().problem, self._db.purge_problem()])
        return [*files, *self.documents.problems(), *self.jobs.failures(), *hook_failures.recent(self.home)]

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
        self._db.catch_up()
        return self._db.version()

    def _catch_up(self) -> None:
        self.vault.catch_up()
        self.channels.file.catch_up()
