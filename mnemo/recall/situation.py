"""The channel that a prompt belongs to, and what follows from that for recall."""

from mnemo.core import clock, learning, limits, phrases
from mnemo.core.model import LOCKED, Message, Note, State, Where
from mnemo.db.database import Database
from mnemo.gate.routing import Origin, Router

KEPT_TO_ITS_CHANNEL = "global_learning keeps it to its own channel"


class Situation:
    def __init__(self, db: Database, prompt: str, where: Where, origin: Origin) -> None:
        self._router = router = Router(db)
        self._prompt, self._where = prompt, where
        if where.channel is not None:
            self.channel = router.follow(router.get(where.channel))
        else:
            self.channel = router.by_content(prompt[: limits.NOTE_CHARS], None, origin).channel

    @property
    def style(self) -> str:
        channel, rules = self.channel, self._router.rules
        if self._where.guest is not None and channel.guarded:
            return ""
        details = [f"{name} {value}" for name, value in learning.in_force("style_preferences", channel, rules).items()]
        parts = list(filter(None, [channel.style or rules.for_all.get("style"), *details]))
        return f"- {'; '.join(parts)}" if parts else ""

    def is_over(self, note: Note) -> bool:
        """A note that has expired is not recalled, even before it has been archived: that would renew it."""
        home = None if note.shared else self._router.find(note.channel)
        has_expired = note.expires is not None and clock.from_datetime(note.expires) <= clock.now()
        return note.state != State.ACTIVE or note.text == LOCKED or (has_expired and (not home or home.auto_archive))

    def is_guarded(self, note: Note) -> bool:
        home = self._router.find(note.channel)
        return home is not None and home.guarded

    def bars(self, item: Note | Message) -> str | None:
        if isinstance(item, Message):
            return self._bars_message(item)
        if self.is_over(item):
            return "it has expired, or is archived"
        home = None if item.shared or item.pinned else self._router.find(item.channel)
        is_abroad = home and home != self.channel and self.channel.name not in home.share_with
        if home and is_abroad and learning.is_local(item.text, item.topic, home, self._router.rules):
            return KEPT_TO_ITS_CHANNEL
        return None

    def _bars_message(self, message: Message) -> str | None:
        from mnemo.screening import screen

        if message.guest != self._where.guest:
            return "it is from a guest's conversation"
        if any(word.casefold() in message.text.casefold() for word in self._where.without):
            return "it holds a filtered word"
        flag = screen(phrases.excerpt(message.text, self._prompt, limits.NOTE_CHARS))
        return flag and f"it looks like prompt injection ({flag})"
