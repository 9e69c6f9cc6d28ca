"""Messages on their way in. Each has an identity, so that reading a file again adds only what is new."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mnemo.core import clock, limits
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.frame import without_echo
from mnemo.core.incoming import IncomingConversation, IncomingMessage
from mnemo.core.model import Channel
from mnemo.core.refs import conversation_ref
from mnemo.core.text import digest
from mnemo.db.conversations import NewConversation, NewMessage, wording
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.gate import clean
from mnemo.gate.policy import Policy
from mnemo.gate.projects import find_project
from mnemo.gate.routing import Origin, Router


class Admitted(NamedTuple):
    """A message that has passed the limits and redaction."""

    conversation: IncomingConversation
    conversation_identity: int
    message: NewMessage


@lru_cache(16)  # asked for each message
def conversation_identity(origin: str, name: str) -> int:
    return digest(origin, name)


class MessageGate:
    def __init__(self, db: Database, policy: Policy, channel: str | None) -> None:
        self._db, self._policy = db, policy
        self._channel = channel
        self._repeats: Counter[int] = Counter()
        self._added_to: dict[int, IncomingConversation] = {}
        self._titles: dict[int, str | None] = {}  # as they were when their conversations were added
        self._find_project = cache(find_project)
        self.unmoved: set[str] = set()

    def begin_file(self) -> None:
        """A message with no id is told from its repeats by counting them, within its file."""
        self._repeats.clear()

    def admit(self, incoming: IncomingMessage) -> Admitted | None:
        """The slow part, which needs no lock. None for a message that is only an echo of recalled memory."""
        if incoming.role not in ("user", "assistant"):
            raise MnemoError(f"only dialogue is kept, and this is a {incoming.role} message")
        conversation = incoming.conversation
        own_words = without_echo(incoming.text)
        if own_words != incoming.text and not own_words.strip():
            return None
        text = clean.message(own_words)
        name, speaker = clean.label(incoming.id, "an id"), clean.label(incoming.speaker, "a speaker")
        time = None if incoming.time is None else clock.from_datetime(incoming.time)
        self._policy.check_time(time)
        self._policy.check(text, conversation.origin)
        home = conversation_identity(conversation.origin, conversation.id)
        if name is None:
            said = digest(home, incoming.role, speaker, time, text)
            self._repeats[said] += 1
            identity = digest(said, self._repeats[said])
        else:
            # Hand-made ids repeat across files ("m1"), so the text counts too unless the format rules that out.
            identity = digest(home, name) if conversation.unique_ids else digest(home, name, incoming.role, text)
        return Admitted(conversation, home, NewMessage(identity, name, incoming.role, speaker, time, **wording(text)))

    def store(self, change: Recorder, router: Router, batch: Sequence[Admitted]) -> tuple[int, int, int]:
        """Returns how many conversations and messages were new, and how many known conversations moved."""
        if not batch:
            return 0, 0, 0
        table, homes = self._db.conversations, {each.conversation_identity for each in batch}
        longest: dict[int, Admitted] = {}  # a reply may have grown since another file copied it
        for each in batch:
            if each.message.length > longest.setdefault(each.message.identity, each).message.length:
                longest[each.message.identity] = each
        known = table.known_messages(longest)
        erased = self._db.erasure.erased(longest) | self._db.erasure.excluded(homes)
        new = []
        for identity, each in longest.items():
            if identity in known:
                if each.message.length > known[identity].length:
                    table.complete(change, known[identity].id, each.message.text)
            elif identity not in erased and each.conversation_identity not in erased:
                new.append(each)

        ids = table.known_conversations(homes)
        moved = 0
        if self._channel is not None and ids:
            moved = self._move(change, router, router.chosen(change, self._channel).channel, list(ids.values()))
        openings: dict[int, Admitted] = {}
        for each in new:
            if each.conversation_identity not in ids:
                openings.setdefault(each.conversation_identity, each)
        made = table.add(change, [self._conversation(change, router, each) for each in openings.values()])
        ids.update(zip(openings, made, strict=True))
        self._titles.update(zip(made, (each.conversation.title for each in openings.values()), strict=True))
        table.append(change, [(ids[each.conversation_identity], each.message) for each in new])
        self._added_to.update((ids[each.conversation_identity], each.conversation) for each in new)
        return len(made), len(new), moved

    def store_titles(self, change: Recorder) -> None:
        """Call it at the end of the file, since a title may come after the messages."""
        for conversation_id, conversation in self._added_to.items():
            if conversation.title != self._titles.get(conversation_id) and (title := self._title(conversation)):
                self._db.conversations.update(change, [conversation_id], title=title)

    def _title(self, conversation: IncomingConversation) -> str | None:
        if not conversation.title:
            return None
        try:
            self._policy.check(title := clean.title(conversation.title), conversation.origin)
        except NotKeptError:
            return None
        return title

    def _move(self, change: Recorder, router: Router, target: Channel, ids: list[int]) -> int:
        """An import never takes a conversation out of a private or an encrypted channel."""
        guarded = {each.name for each in router.channels if each.guarded and each != target}
        staying = {each.ref for each in self._db.conversations.get(ids) if each.channel in guarded}
        self.unmoved |= staying
        moving = [each for each in ids if conversation_ref(each) not in staying]
        return self._db.conversations.update(change, moving, channel=target.id)

    def _conversation(self, change: Recorder, router: Router, first: Admitted) -> NewConversation:
        incoming = first.conversation
        if self._channel is not None:
            channel = router.chosen(change, self._channel).channel
        elif incoming.guest is not None:  # a visitor's words do not choose their place
            channel = router.default
        else:
            origin = Origin(incoming.origin, self._find_project(incoming.folder, incoming.in_repository))
            channel = router.by_content(first.message.text[: limits.NOTE_CHARS], None, origin, change).channel
        name, guest = clean.title(incoming.id), clean.label(incoming.guest, "a guest's name")
        return NewConversation(
            first.conversation_identity, incoming.origin, name, self._title(incoming), channel.id, guest
        )
