"""An agent's view of the memory. It can save, recall and forget; it cannot erase, clear, approve or change user."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from mnemo.config.settings import SettingsFile
from mnemo.core.choices import choose
from mnemo.core.errors import MnemoError, NotFoundError, NotKeptError
from mnemo.core.model import Author, Message, Note, Outcome, Privacy, State, Tier, Where
from mnemo.core.refs import Id, Ids, listed, parse_id, unknown
from mnemo.core.text import shorten
from mnemo.db.database import Database
from mnemo.db.live import LiveTables
from mnemo.gate import clean
from mnemo.gate.drafts import draft
from mnemo.gate.messages import conversation_identity
from mnemo.gate.policy import why_off
from mnemo.gate.projects import find_project
from mnemo.gate.routing import Origin, Router
from mnemo.memory.notes import Notes, save_note
from mnemo.recall.context import Context
from mnemo.recall.guests import GuestContext, censored
from mnemo.search.scope import select

if TYPE_CHECKING:
    from mnemo.memory.agent_documents import AgentDocuments
    from mnemo.memory.documents import Documents
    from mnemo.recall.recall import Recall, Recalled
    from mnemo.recall.sources import Page, Sources

_GROUP = "group "  # with the group's name, it names the visitor
_TASK_CHARS = 120  # of a task, in the key of its summary


@dataclass(frozen=True, slots=True)
class Occasion:
    """Who is talking to the agent, and where. The program that runs the agent says so; the agent never does."""

    app: str | None = None  # the client, as in "claude-code"
    conversation: str | None = None  # the client's id for it
    folder: str | None = None
    guest: str | None = None
    group: str | None = None
    incognito: bool = False
    api: bool = False  # the conversation is API traffic

    @property
    def identity(self) -> int:
        """Of the conversation."""
        return conversation_identity(self.app or "", self.conversation or "")


@dataclass(frozen=True, slots=True)
class Parts:
    """What an assistant works with. Each loads when it is first called."""

    recall: Callable[[], "Recall"]
    sources: Callable[[], "Sources"]
    documents: Callable[[], "Documents"]


class Assistant:
    def __init__(self, db: Database, settings: SettingsFile, parts: Parts, occasion: Occasion) -> None:
        self._db, self._settings, self._parts, self.occasion = db, settings, parts, occasion
        self._guest = guest_name(occasion.guest)
        self._group = None if occasion.group is None else clean.actor_name(occasion.group, "a group")
        self.visitor = self._guest if self._group is None else _GROUP + self._group  # None for the user

    def why_off(self) -> str | None:
        occasion = self.occasion
        if occasion.incognito or occasion.api:
            return f"memory is off for {'incognito conversations' if occasion.incognito else 'API traffic'}"
        if self.visitor and self._settings.problem:  # the broken line may be the guest filter
            return "memory is off for guests while the owner's settings are broken"
        return "this conversation is private" if self._is_private() else why_off(self._db)

    @property
    def documents(self) -> "AgentDocuments":
        from mnemo.memory.agent_documents import AgentDocuments

        self._require_on()
        return AgentDocuments(self._parts.documents(), self._guest, self._group, self.occasion.app)

    def remember(
        self,
        text: str,
        *,
        note_id: Id | None = None,
        key: str | None = None,
        channel: str | None = None,
        tier: str | None = None,
        sources: Ids = (),
    ) -> tuple[Note, str]:
        """Returns the note, and what was done. With `note_id`, it revises that note."""
        self._require_user()
        chosen = choose(Tier, tier) if tier else None
        if chosen == Tier.PERMANENT:
            raise MnemoError("only the user can make a note permanent; save it as mutable")
        note, origin = draft(text, key=key, channel=channel, tier=chosen), self._origin()
        for ref in listed(sources):
            self._parts.sources().query(ref=str(ref), limit=1)  # refuses one that it may not see
        revises = None if note_id is None else self._own(note_id)
        if note.own_key and not revises:
            self._require_free(note.own_key)
        if prompt := self._prompt_behind(note.fingerprint):
            sources = [prompt.ref, *listed(sources)]
            note = replace(note, channel=note.channel or self._binding_channel(prompt))
        saved = save_note(self._db, note, Author.AGENT, sources, origin, revises)
        Notes(self._db).keep_to_cap(self._settings.current.cap)
        return self._db.notes.get(saved.notes)[0], saved.summary

    def summarize_task(self, task: str, summary: str) -> tuple[Note, str]:
        """An ephemeral note keyed by the task, so that doing the task again revises it."""
        if not task.strip():
            raise MnemoError("a summary needs the task that it is of")
        return self.remember(summary, key=f"task-{shorten(clean.title(task), _TASK_CHARS).lower()}", tier="ephemeral")

    def forget(self, note_id: Id) -> Outcome:
        self._require_user()
        return Notes(self._db).forget(self._own(note_id).id, by_agent=True)

    def recall(
        self,
        query: str = "",
        *,
        channel: str | None = None,
        given: Collection[str] = (),
        context: Context | None = None,
        **options: Any,
    ) -> "Recalled":
        """`options` are key, prefix and budget."""
        self._require_on()
        where = replace(self._where(), channel=channel)
        if self.visitor:
            budget = options.get("budget")
            context = context or Context(self._settings.current.recall_budget if budget is None else budget)
            context = cast(Context, GuestContext(context, where))
        recalled = self._parts.recall().recall(
            query, where, given=given, origin=self._origin(), context=context, **options
        )
        if not self.visitor:
            return recalled
        notes = [censored(note, where) for note in recalled.notes]
        return replace(
            recalled, notes=notes, messages=[censored(each, where) for each in recalled.messages], left_out={}
        )

    def introduction(self) -> str:
        """What the hook gives at the start of a conversation, for a client that has no hook."""
        from mnemo.agents.briefing import Briefing

        self._require_on()
        return Briefing(self._db, self._settings, self).opening()

    def query_source(
        self,
        text: str | None = None,
        *,
        ref: str | None = None,
        table: str | None = None,
        limit: int = 10,
        cursor: str | None = None,
        channel: str | None = None,
        since: str | None = None,
        until: str | None = None,
        include_archived: bool = False,
    ) -> "Page":
        self._require_on()
        where = self._where()
        if channel is not None:
            self._require_in_sight(channel)
        filters: dict[str, Any] = {
            "guest": where.guest,
            "without": where.without,
            "channel": channel,
            "since": since,
            "until": until,
        }
        filters["include_archived"] = include_archived and not self.visitor
        return self._parts.sources().query(text, ref=ref, table=table, limit=limit, cursor=cursor, **filters)

    def _is_private(self) -> bool:
        """Kept out, or stored and marked so."""
        db, identity = self._db, self.occasion.identity
        return bool(db.erasure.excluded([identity])) or db.tables(LiveTables).is_marked_private(identity)

    def _prompt_behind(self, fingerprint: int) -> Message | None:
        """The prompt that the agent is answering with this note, if the hook has seen the call."""
        tables = self._db.tables(LiveTables)
        if (message := tables.expected_source(fingerprint)) is None:
            return None
        self._db.write_if_free(lambda: tables.stop_expecting(fingerprint))
        return next(iter(self._db.conversations.messages([message])), None)

    def _binding_channel(self, prompt: Message) -> str | None:
        """A note follows its last source, unless the person has chosen a channel, or this conversation is guarded."""
        router = Router(self._db)
        if router.active:
            return router.active.name
        return prompt.channel if router.get(prompt.channel).guarded else None

    def _where(self) -> Where:
        words = self._settings.current.guest_filter if self.visitor else ()
        # An accent may be stored as part of its letter or after it.
        spellings = {unicodedata.normalize(form, word.strip()) for word in words for form in ("NFC", "NFD")}
        return Where(guest=self.visitor, without=tuple(sorted(spellings)))

    def _origin(self) -> Origin:
        return Origin(self.occasion.app, find_project(self.occasion.folder))

    def _own(self, note_id: Id) -> Note:
        """An id that is guessed reaches no more than a search would find."""
        db, wanted = self._db, parse_id(note_id, "note")
        found = db.notes.get(db.selector.among_notes(select(db, self._where()), [wanted]))
        if not found:
            raise unknown("note", wanted)
        if found[0].shared:
            raise MnemoError(f"note {wanted} is shared, so only an administrator can change it")
        return found[0]

    def _require_free(self, key: str) -> None:
        """A known key revises its note, so a guessed one must not reach what the user keeps in a private channel."""
        db = self._db
        holders = [each.id for each in db.notes.with_keys([key]) if each.state == State.ACTIVE]
        hidden = set(holders) - set(db.selector.among_notes(select(db, self._where()), holders)) if holders else ()
        if any(note.vouched for note in db.notes.get(sorted(hidden))):
            raise MnemoError("that key cannot be used: choose another")

    def _require_in_sight(self, name: str) -> None:
        """A person opens a private channel by naming it. An agent cannot, and is not told that there is one."""
        router = Router(self._db)
        channel = (named := router.find(name)) and router.follow(named)
        if not channel or (channel.privacy == Privacy.PRIVATE and channel != router.active):
            raise NotFoundError(f'there is no channel "{shorten(name, 64)}"')

    def _require_on(self) -> None:
        if off := self.why_off():
            raise NotKeptError(off)

    def _require_user(self) -> None:
        self._require_on()
        if self.visitor:
            raise MnemoError("a guest's words do not change the user's notes; put what you learn in their profile")


def guest_name(text: str | None) -> str | None:
    name = None if text is None else clean.actor_name(text, "a guest")
    if name and name.startswith(_GROUP):  # or the guest would get that group's conversations
        raise MnemoError(f'a guest\'s name cannot start with "{_GROUP}"')
    return name
