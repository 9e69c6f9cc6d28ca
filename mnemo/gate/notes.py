"""Notes on their way in: from a person or an agent, one at a time, or from a file, in bulk."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

from mnemo.core.errors import LockedError, MnemoError, NotKeptError
from mnemo.core.model import EVERYONE, Author, Decision, Kind, Message, Note, State, Tier
from mnemo.core.refs import message_id
from mnemo.core.text import digest, fingerprint
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.notes import NewNote, Outline
from mnemo.db.proposals import NewProposal
from mnemo.gate.drafts import Draft
from mnemo.gate.policy import Policy
from mnemo.gate.routing import NOWHERE, Origin, Route, Router


class Saved(Enum):
    NEW = "Saved"
    KNOWN = "Already had"
    REVISED = "Revised"
    RESTORED = "Brought back"


class NoteGate:
    def __init__(self, db: Database, change: Recorder, origin: Origin = NOWHERE) -> None:
        self._db, self._change, self._origin = db, change, origin
        self.policy, self.router = Policy(db), Router(db)

    def route(self, note: Draft, sources: Sequence[Message] = ()) -> Route:
        """Refuses a note that must not be kept, or whose channel is locked."""
        self.policy.check(note.words, self._origin.app)
        if note.channel is not None:
            route = self.router.chosen(self._change, note.channel)
        elif sources:
            route = self.router.from_conversation(note.text, note.topic, sources[-1].channel)
        else:
            route = self.router.by_content(note.text, note.topic, self._origin, self._change)
        if route.channel.encrypted and not self._db.unlocked:
            raise LockedError(f"channel {route.channel.name}", has_key=bool(self._db.scope.state().wrapped_key))
        return route

    def save(
        self, note: Draft, route: Route, author: Author, vouched: bool = True, revises: Note | None = None
    ) -> tuple[int, Saved]:
        """A known key revises its note. A known text renews it; if it was forgotten, only on a person's say."""
        notes = self._db.notes
        if not vouched and self.is_unwanted(note):
            raise NotKeptError("the user has had this forgotten, so only they can save it again")
        match = self._match(note, route, vouched, revises)
        if match is None:
            return notes.add(self._change, [replace(self._new(note, route, author), vouched=vouched)])[0], Saved.NEW

        [old] = notes.get([match.id])
        saved = Saved.KNOWN
        if old.state != State.ACTIVE:
            saved = Saved.RESTORED
            notes.update(self._change, [old.id], state=State.ACTIVE, state_reason=None, channel=route.channel.id)
            notes.update(self._change, [old.id], routed=route.reason)
        elif match.fingerprint != note.fingerprint:
            saved = Saved.REVISED
            self.revise(old, note.text)
        kept = {"key": old.key or note.key, "pinned": old.pinned or note.pinned, "vouched": old.vouched or vouched}
        notes.update(self._change, [old.id], **kept, touched=self._change.time)
        # An agent cannot shorten the life of a note that a person stands behind.
        if note.tier not in (None, old.tier) and old.tier != Tier.PERMANENT and (vouched or not old.vouched):
            notes.set_tier(self._change, [old.id], note.tier or old.tier)
        return old.id, saved

    def revise(self, note: Note, text: str) -> None:
        if note.tier == Tier.PERMANENT:
            raise MnemoError(f"note {note.id} is permanent, so its text cannot change; forget it and save a new one")
        retention = self.policy.check(text, self._origin.app)
        home = self.router.get(note.channel).id
        for twin in self._db.notes.with_fingerprints([fingerprint(text)]):
            same_place = twin.id != note.id and twin.state == State.ACTIVE and twin.channel == home
            if same_place and note.key in (None, twin.key):
                raise MnemoError(f"note {twin.id} in {note.channel} already says that")
        self._db.notes.revise(self._change, note, text)
        self._db.notes.update(self._change, [note.id], retention_days=retention)

    def is_unwanted(self, note: Draft) -> bool:
        """Whether it was forgotten or erased, and not saved again since."""
        db, wanted = self._db, [note.fingerprint]
        in_use = any(twin.state == State.ACTIVE for twin in db.notes.with_fingerprints(wanted))
        return not in_use and bool(db.erasure.erased(wanted) or db.notes.forgotten(wanted))

    def pin_at_stake(self, note: Draft, route: Route, revises: Note | None) -> int | None:
        """The pinned note that saving this would reword. A pin is given in every conversation."""
        match = self._match(note, route, vouched=False, revises=revises)
        return match.id if match and match.pinned and match.fingerprint != note.fingerprint else None

    def needs_review(self, note: Draft) -> bool:
        known = self._db.proposals.with_fingerprint(note.fingerprint) if note.flag else None
        return note.flag is not None and not (known and known.decision == Decision.ACCEPTED)

    def queue(
        self,
        note: Draft,
        route: Route,
        author: Author,
        reason: str,
        sources: Sequence[Message] = (),
        replaces: int | None = None,
    ) -> tuple[int, bool]:
        """Leaves it to a person. Returns its proposal, and whether that is new."""
        if route.channel.encrypted or self._db.user == EVERYONE:
            raise NotKeptError(
                f"not saved: it {reason}, and what is meant for {route.channel.name} cannot wait in Review"
            )
        if known := self._db.proposals.with_fingerprint(note.fingerprint):
            if known.decision != Decision.WAITING:
                raise NotKeptError(f"not saved: it {reason}, and was {known.decision} in Review before")
            return known.id, False
        proposal = NewProposal(
            *(note.text, note.fingerprint, note.key, note.topic, note.importance, 0.5),
            said=note.written or self._change.time,
            kind=Kind.FLAGGED if note.flag else Kind.NOTE,
            author=author,
            reason=reason,
            replaces=replaces,
            details={"channel": route.channel.id, "tier": note.tier},
        )
        proposal_id = self._db.proposals.add(proposal, self._change)
        for message in sources:
            self._db.proposals.link(proposal_id, message_id(message.ref))
        return proposal_id, True

    def unknown(self, routed: Sequence[tuple[Draft, Route]]) -> list[tuple[Draft, Route]]:
        """Of notes from a file. A file never changes a note, and never brings back one that was forgotten."""
        identities = [_identity(note) for note, _ in routed]
        fingerprints = [note.fingerprint for note, _ in routed]
        seen = self._db.notes.imported(identities) | self._db.erasure.erased([*identities, *fingerprints])
        seen |= self._db.notes.forgotten(fingerprints)
        twins: dict[int, list[tuple[int, str | None]]] = defaultdict(list)
        for old in self._db.notes.with_fingerprints(fingerprints):
            twins[old.fingerprint].append((old.channel, old.key))

        new = []
        for identity, (note, route) in zip(identities, routed, strict=True):
            nearby = (
                key for place, key in twins[note.fingerprint] if note.channel is None or place == route.channel.id
            )
            if not (identity in seen or note.fingerprint in seen or any(note.own_key in (None, key) for key in nearby)):
                new.append((note, route))
                twins[note.fingerprint].append((route.channel.id, note.key))
        return new

    def add_imported(self, routed: Sequence[tuple[Draft, Route]]) -> range:
        notes = [self._new(note, route, Author.IMPORT, _identity(note)) for note, route in routed]
        return self._db.notes.add(self._change, notes)

    def _match(self, note: Draft, route: Route, vouched: bool, revises: Note | None) -> Outline | None:
        notes = self._db.notes
        if revises:
            return notes.outlines([revises.id])[0]
        holders = [old for old in notes.with_keys([note.key]) if old.state == State.ACTIVE] if note.key else []
        if note.own_key is None:
            holders = [old for old in holders if old.tier != Tier.PERMANENT]
        twins = [old for old in notes.with_fingerprints([note.fingerprint]) if _keys_agree(old.key, note.own_key)]
        # What is meant for a guarded channel must not revise a note outside it.
        if note.channel is not None or route.channel.guarded:
            holders, twins = ([old for old in some if old.channel == route.channel.id] for some in (holders, twins))
        elif not vouched:  # nor may an agent learn what is in one by guessing
            hidden = {channel.id for channel in self.router.channels if channel.guarded}
            holders, twins = ([old for old in some if old.channel not in hidden] for some in (holders, twins))
        in_use = [old for old in twins if old.state == State.ACTIVE and note.own_key is None]
        return max(
            in_use or holders or twins, key=lambda old: (old.state == State.ACTIVE, old.updated, old.id), default=None
        )

    def _new(self, note: Draft, route: Route, author: Author, import_identity: int | None = None) -> NewNote:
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
            retention_days=self.policy.check(note.words, self._origin.app),
        )


def _identity(note: Draft) -> int:
    return digest(note.fingerprint, note.own_key, note.channel)


def _keys_agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other
