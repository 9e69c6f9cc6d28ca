"""Notes on their way in: from a person, one at a time, or from a file, in bulk."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from mnemo.core.errors import MnemoError
from mnemo.core.model import Author, Message, Note, Privacy, State, Tier
from mnemo.core.text import digest, fingerprint
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.notes import NewNote, Outline
from mnemo.gate import clean
from mnemo.gate.routing import Route, Router
from mnemo.gate.topics import guess_topic


@dataclass(frozen=True, slots=True)
class Draft:
    """A note that has passed the limits and redaction. Make it with `draft`."""

    text: str
    fingerprint: int
    key: str | None
    topic: str
    channel: str | None  # as the writer named it
    tier: Tier | None
    pinned: bool
    importance: float
    written: int | None


class Saved(Enum):
    NEW = "Saved"
    KNOWN = "Already had"
    REVISED = "Revised"
    RESTORED = "Brought back"


def draft(
    text: str,
    *,
    key: str | None = None,
    topic: str | None = None,
    channel: str | None = None,
    tier: Tier | None = None,
    pinned: bool = False,
    importance: float = 0.5,
    written: int | None = None,
) -> Draft:
    text, key = clean.note(text), clean.label(key, "a key")
    topic = clean.topic(topic) or guess_topic(text, key)
    channel = None if channel is None else clean.channel_name(channel)
    return Draft(text, fingerprint(text), key, topic, channel, tier, pinned, importance, written)


class NoteGate:
    def __init__(self, db: Database, change: Recorder) -> None:
        self._db = db
        self._change = change
        self.router = Router(db)

    def route(self, note: Draft, sources: Sequence[Message] = ()) -> Route:
        if note.channel is not None:
            return self.router.chosen(self._change, note.channel)
        if sources:
            return self.router.from_conversation(note.text, note.topic, sources[-1].channel)
        return self.router.by_content(note.text, note.topic)

    def save(self, note: Draft, route: Route, author: Author) -> tuple[int, Saved]:
        """Saves on a person's say. A known key revises its note; a known text renews it, even if it was forgotten."""
        notes = self._db.notes
        holders = [old for old in notes.with_keys([note.key]) if old.state == State.ACTIVE] if note.key else []
        twins = [old for old in notes.with_fingerprints([note.fingerprint]) if _keys_agree(old.key, note.key)]
        # What is meant for a private channel must not revise a note outside it.
        if note.channel is not None or route.channel.privacy == Privacy.PRIVATE:
            holders, twins = ([old for old in some if old.channel == route.channel.id] for some in (holders, twins))
        match = max(holders or twins, key=lambda old: (old.state == State.ACTIVE, old.updated, old.id), default=None)
        if match is None:
            return notes.add(self._change, [_new(note, route, author)])[0], Saved.NEW

        [old] = notes.get([match.id])
        saved = Saved.KNOWN
        if old.state != State.ACTIVE:
            saved = Saved.RESTORED
            back = {"state": State.ACTIVE, "state_reason": None, "channel": route.channel.id, "routed": route.reason}
            notes.update(self._change, [old.id], **back)
        elif match.fingerprint != note.fingerprint:
            saved = Saved.REVISED
            self.revise(old, note.text)
        tier = old.tier if note.tier is None or old.tier == Tier.PERMANENT else note.tier
        pinned = old.pinned or note.pinned
        notes.update(
            self._change, [old.id], key=old.key or note.key, tier=tier, pinned=pinned, touched=self._change.time
        )
        return old.id, saved

    def revise(self, note: Note, text: str) -> None:
        if note.tier == Tier.PERMANENT:
            raise MnemoError(f"note {note.id} is permanent, so its text cannot change; forget it and save a new one")
        home = self.router.get(note.channel).id
        for twin in self._db.notes.with_fingerprints([fingerprint(text)]):
            same_place = twin.id != note.id and twin.state == State.ACTIVE and twin.channel == home
            if same_place and note.key in (None, twin.key):
                raise MnemoError(f"note {twin.id} in {note.channel} already says that")
        self._db.notes.revise(self._change, note, text)

    def add_imported(self, routed: Sequence[tuple[Draft, Route]]) -> int:
        """Adds only what is new. A file never changes a note, and never brings back one that was forgotten."""
        identities = [digest(note.fingerprint, note.key, note.channel) for note, _ in routed]
        fingerprints = [note.fingerprint for note, _ in routed]
        seen = self._db.notes.imported(identities) | self._db.erasure.erased([*identities, *fingerprints])
        seen |= self._db.notes.forgotten(fingerprints)
        twins: dict[int, list[Outline | NewNote]] = defaultdict(list)
        for old in self._db.notes.with_fingerprints(fingerprints):
            twins[old.fingerprint].append(old)

        new = []
        for identity, (note, route) in zip(identities, routed, strict=True):
            if identity in seen or note.fingerprint in seen:
                continue
            nearby = (old for old in twins[note.fingerprint] if note.channel is None or old.channel == route.channel.id)
            if not any(note.key in (None, old.key) for old in nearby):
                new.append(_new(note, route, Author.IMPORT, identity))
                twins[note.fingerprint].append(new[-1])
        return len(self._db.notes.add(self._change, new))


def _keys_agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other


def _new(note: Draft, route: Route, author: Author, import_identity: int | None = None) -> NewNote:
    return NewNote(
        text=note.text,
        channel=route.channel.id,
        routed=route.reason,
        topic=note.topic,
        author=author,
        key=note.key,
        tier=note.tier or Tier.MUTABLE,
        pinned=note.pinned,
        importance=note.importance,
        written=note.written,
        import_identity=import_identity,
    )
