"""Note rows, with their sources and revisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from peewee import JOIN, SQL, Case, fn

from mnemo.core import clock, model
from mnemo.core.model import Author, Order, State, Tier, View
from mnemo.core.refs import message_ref
from mnemo.core.retention import EPHEMERAL_DAYS
from mnemo.core.text import fingerprint, spell_channel, storable
from mnemo.core.words import extra_terms
from mnemo.db.connection import Prepared, Row, ScopedTables, among
from mnemo.db.journal import Recorder
from mnemo.db.tables import Channel, Note, NoteCount, NoteSource, Revision

# Each order is spelt exactly as its index is, or SQLite would sort every note for each page.
_ORDERS: dict[Order, list[Any]] = {
    Order.NEWEST: [Note.pinned.desc(), Note.updated.desc(), Note.id.desc()],
    Order.OLDEST: [Note.updated, Note.id],
    Order.TEXT: [fn.lower(fn.substr(Note.text, SQL("1"), SQL("32"))), Note.id],
    Order.KEY: [Note.key.is_null(), Note.key, Note.id],
}
_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True, slots=True)
class NewNote:
    text: str
    channel: int
    routed: str
    topic: str
    author: Author
    key: str | None = None
    tier: Tier = Tier.MUTABLE
    pinned: bool = False
    importance: float = 0.5
    written: int | None = None  # when it was first written, if that was before it came here
    import_identity: int | None = None


@dataclass(frozen=True, slots=True)
class Outline:
    """Enough of a note to tell whether it repeats or contradicts another; cheap to read by the thousand."""

    id: int
    channel: int
    state: str
    fingerprint: int
    key: str | None
    tier: str
    pinned: int
    updated: int
    touched: int


def expiry(retention_days: Any) -> Any:
    """SQL for the moment that an active note expires; NULL for never."""
    exempt = Note.pinned | (Note.tier == Tier.PERMANENT) | (Note.state != State.ACTIVE)
    days = Case(None, [(exempt, SQL("NULL")), (Note.tier == Tier.EPHEMERAL, EPHEMERAL_DAYS)], retention_days)
    return fn.MAX(Note.touched, Note.recalled) + days * clock.DAY


_NOTES = Note.select(
    *(Note.id, Note.text, Channel.name, Note.key, Note.topic, Note.tier, Note.pinned, Note.importance),
    *(Note.state, Note.state_reason, Note.author, Note.routed, Note.revision),
    NoteSource.select(fn.group_concat(NoteSource.message)).where(NoteSource.note == Note.id),
    *(Note.created, Note.updated, expiry(Channel.retention_days), Note.uses, Note.recalled),
).join(Channel, on=Channel.id == Note.channel)
_BY_ID = Prepared(_NOTES, Note)


class NoteTable(ScopedTables):
    def get(self, ids: Sequence[int]) -> list[model.Note]:
        """The notes that exist, in the order asked for."""
        return list(map(_note, _BY_ID.rows(self._sql, [self._scope], ids)))

    def ids(self, view: View, offset: int = 0, limit: int | None = None) -> list[int]:
        order = _ORDERS[view.order]
        if view.key is not None:
            order = [Note.updated.desc(), Note.id.desc()]
        query = Note.select(Note.id).where(Note.scope == self._scope, *view_conditions(view, self._scope))
        query = query.order_by(*([Note.topic] if view.by_topic else []), *order)
        return self._sql.column(query.limit(limit).offset(offset or None))

    def count_by_topic(self, state: State, channel: str | None) -> dict[str, int]:
        query = NoteCount.select(NoteCount.topic, fn.SUM(NoteCount.notes)).where(
            NoteCount.scope == self._scope, NoteCount.state == state, NoteCount.notes > 0
        )
        if channel is not None:
            query = query.where(NoteCount.channel == _channel_id(self._scope, channel))
        return dict(self._sql.rows(query.group_by(NoteCount.topic).order_by(NoteCount.topic)))

    def in_channels(self, channels: Iterable[int], state: State | None = None, reason: str | None = None) -> list[int]:
        conditions = [among(Note.state, [state] if state else State), among(Note.channel, channels)]
        if reason is not None:
            conditions.append(Note.state_reason == reason)
        return self._sql.column(Note.select(Note.id).where(Note.scope == self._scope, *conditions))

    def outlines(self, ids: Iterable[int]) -> list[Outline]:
        return self._outlines(among(Note.id, ids))

    def with_fingerprints(self, fingerprints: Iterable[int]) -> list[Outline]:
        return self._outlines(among(Note.fingerprint, fingerprints))

    def with_keys(self, keys: Iterable[str]) -> list[Outline]:
        return self._outlines(among(Note.key, keys))

    def sharing_text_or_key(self, channels: Sequence[int]) -> list[Outline]:
        """The channels' active notes that have the same text or the same key as another of them."""
        inside = [Note.scope == self._scope, Note.state == State.ACTIVE, among(Note.channel, channels)]
        repeated = [
            field.in_(
                Note.select(field).where(*inside, field.is_null(False)).group_by(field).having(fn.COUNT(SQL("*")) > 1)
            )
            for field in (Note.fingerprint, Note.key)
        ]
        return self._outlines(*inside, repeated[0] | repeated[1])

    def imported(self, identities: Iterable[int]) -> set[int]:
        query = Note.select(Note.import_identity)
        return set(self._sql.column(query.where(Note.scope == self._scope, among(Note.import_identity, identities))))

    def forgotten(self, fingerprints: Sequence[int]) -> set[int]:
        """Those of the fingerprints that a forgotten note has, or once had."""
        gone = [Note.scope == self._scope, Note.state == State.FORGOTTEN]
        now = Note.select(Note.fingerprint).where(*gone, among(Note.fingerprint, fingerprints))
        once = Revision.select(Revision.fingerprint).join(Note, JOIN.CROSS)
        once = once.where(among(Revision.fingerprint, fingerprints), Note.id == Revision.note, *gone)
        return {*self._sql.column(now), *self._sql.column(once)}

    def expired(self) -> list[int]:
        query = Note.select(Note.id).join(Channel, on=Channel.id == Note.channel)
        due = expiry(Channel.retention_days) <= clock.now()
        return self._sql.column(query.where(Note.scope == self._scope, Note.state == State.ACTIVE, due))

    def count_shortened(self, channels: Iterable[int], retention_days: int) -> int:
        """How many of the channels' notes would expire sooner under this retention than under their own."""
        own, new = expiry(Channel.retention_days), expiry(retention_days)
        query = Note.select(fn.COUNT(Note.id)).join(Channel, on=Channel.id == Note.channel)
        sooner = new < fn.COALESCE(own, new + 1)
        return int(self._sql.value(query.where(Note.scope == self._scope, among(Note.channel, channels), sooner)))

    def revisions(self, note_id: int) -> list[model.Revision]:
        query = Revision.select(Revision.number, Revision.text, Revision.replaced).where(Revision.note == note_id)
        rows = self._sql.rows(query.order_by(Revision.id.desc()))
        return [model.Revision(number, text, clock.to_datetime(replaced)) for number, text, replaced in rows]

    def add(self, change: Recorder, notes: Sequence[NewNote]) -> range:
        rows = [
            {
                "scope": self._scope,
                "channel": note.channel,
                "key": note.key,
                "topic": note.topic,
                "tier": note.tier,
                "pinned": note.pinned,
                "importance": note.importance,
                "author": note.author,
                "routed": note.routed,
                "import_identity": note.import_identity,
                "created": change.time if note.written is None else note.written,
                "updated": change.time if note.written is None else note.written,
                "touched": change.time,
                **_wording(note.text),
            }
            for note in notes
        ]
        return change.insert(Note, rows)

    def update(self, change: Recorder, ids: Iterable[int], **values: object) -> int:
        return change.update(Note, ids, **values)

    def revise(self, change: Recorder, note: model.Note, text: str) -> None:
        old = {"note": note.id, "number": note.revision, "fingerprint": fingerprint(note.text), "text": note.text}
        change.insert(Revision, [{**old, "replaced": change.time}])
        self.update(
            change, [note.id], **_wording(text), revision=note.revision + 1, updated=change.time, touched=change.time
        )

    def count_use(self, ids: Sequence[int]) -> None:
        """Outside the journal: a recall is not a change that anyone would undo."""
        used = Note.update(uses=Note.uses + 1, recalled=clock.now()).where(among(Note.id, ids))
        self._sql.write_if_free(lambda: self._sql.run(used))

    def citing(self, messages: Iterable[int]) -> list[tuple[int, int]]:
        """(note, message) pairs."""
        query = NoteSource.select(NoteSource.note, NoteSource.message).where(among(NoteSource.message, messages))
        return self._sql.rows(query)

    def sources(self, ids: Iterable[int]) -> list[tuple[int, int]]:
        """(note, message) pairs."""
        return self._sql.rows(NoteSource.select(NoteSource.note, NoteSource.message).where(among(NoteSource.note, ids)))

    def link(self, change: Recorder | None, pairs: Iterable[tuple[int, int]]) -> None:
        """Adds sources to notes, as part of a change or, for what the distiller finds, outside the journal."""
        wanted = set(pairs)
        new = wanted - set(self.sources({note for note, _ in wanted})) if wanted else ()
        (change or self._sql).insert(NoteSource, [{"note": note, "message": message} for note, message in sorted(new)])

    def _outlines(self, *conditions: Any) -> list[Outline]:
        query = Note.select(*(getattr(Note, name) for name in Outline.__slots__))
        return [Outline(*row) for row in self._sql.rows(query.where(Note.scope == self._scope, *conditions))]


def view_conditions(view: View, scope: int) -> list[Any]:
    conditions = [Note.state == view.state]
    if view.channel is not None:
        conditions.append(Note.channel == _channel_id(scope, view.channel))
    if view.key is not None:
        conditions.append(Note.key == storable(view.key))
    elif view.prefix is not None:
        conditions.append(Note.key.between(storable(view.prefix), storable(view.prefix) + _LAST_CHARACTER))
    return conditions


def refs(message_ids: str | None) -> tuple[str, ...]:
    """Refs from SQLite's group_concat of message ids."""
    return tuple(message_ref(each) for each in sorted(map(int, message_ids.split(",")))) if message_ids else ()


def _channel_id(scope: int, name: str) -> Any:
    return Channel.select(Channel.id).where(Channel.scope == scope, Channel.name == spell_channel(name))


def _wording(text: str) -> dict[str, object]:
    return {"text": text, "terms": extra_terms(text), "fingerprint": fingerprint(text)}


def _note(row: Row) -> model.Note:
    note_id, text, channel, key, topic, tier, pinned, importance, state, reason, author, routed, revision = row[:13]
    sources, created, updated, expires, uses, recalled = row[13:]
    return model.Note(
        id=note_id,
        text=text,
        channel=channel,
        key=key,
        topic=topic,
        tier=Tier(tier),
        pinned=bool(pinned),
        importance=importance,
        state=State(state),
        state_reason=reason,
        author=Author(author),
        routed=routed,
        revision=revision,
        sources=refs(sources),
        created=clock.to_datetime(created),
        updated=clock.to_datetime(updated),
        expires=clock.optional_datetime(expires),
        uses=uses,
        recalled=clock.optional_datetime(recalled or None),
    )
