"""Note rows, with their sources and revisions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from peewee import JOIN, SQL, Case, fn

from mnemo.core import clock, model
from mnemo.core.model import LOCKED, Author, Order, State, Tier, View
from mnemo.core.refs import message_ref
from mnemo.core.retention import EPHEMERAL_DAYS, FOREVER
from mnemo.core.text import fingerprint, spell_channel, storable
from mnemo.core.words import extra_terms
from mnemo.db.chain import Chain, new_salt
from mnemo.db.connection import Connection, Prepared, Row, SharingTables, among, opened
from mnemo.db.journal import Recorder
from mnemo.db.sealing import secret_fields
from mnemo.db.tables import Channel, Note, NoteSource, Revision

# Each order is spelt exactly as its index is, or SQLite would sort every note for each page.
_ORDERS: dict[Order, list[tuple[Any, bool]]] = {  # each term, and whether it falls
    Order.NEWEST: [(Note.pinned, True), (Note.updated, True), (Note.id, True)],
    Order.OLDEST: [(Note.updated, False), (Note.id, False)],
    Order.TEXT: [(fn.lower(fn.substr(Note.text, SQL("1"), SQL("32"))), False), (Note.id, False)],
    Order.KEY: [(Note.key.is_null(), False), (Note.key, False), (Note.id, False)],
}
_DEEP = 2_000  # rows
_LAST_CHARACTER = "\U0010ffff"
_SEALED_TOPIC = "encrypted"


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
    retention_days: int | None = None  # instead of its channel's
    vouched: bool = True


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
    own = (Note.retention_days.is_null(False), fn.NULLIF(Note.retention_days, FOREVER))
    days = Case(None, [(exempt, SQL("NULL")), own, (Note.tier == Tier.EPHEMERAL, EPHEMERAL_DAYS)], retention_days)
    return fn.MAX(Note.touched, Note.recalled) + days * clock.DAY


_NOTES = Note.select(
    *(
        Note.id,
        opened(Note.text),
        Channel.name,
        opened(Note.key),
        opened(Note.topic),
        Note.tier,
        Note.pinned,
        Note.importance,
    ),
    *(Note.state, Note.state_reason, Note.author, opened(Note.routed), Note.revision),
    NoteSource.select(fn.group_concat(NoteSource.message)).where(NoteSource.note == Note.id),
    *(Note.created, Note.updated, expiry(Channel.retention_days), Note.uses, Note.recalled),
    *(Note.vouched, Note.successor, Note.scope),
).join(Channel, on=Channel.id == Note.channel)
_OUTLINES = Note.select(
    *(opened(getattr(Note, name)) if name in secret_fields(Note) else getattr(Note, name) for name in Outline.__slots__)
)
_BY_ID, _OUTLINES_BY_ID = Prepared(_NOTES, Note), Prepared(_OUTLINES, Note)


class NoteTable(SharingTables):
    def get(self, ids: Sequence[int]) -> list[model.Note]:
        """The notes that exist, in the order asked for. Shared ones can be read here, but nowhere changed."""
        return [_note(row, self._shared) for row in _BY_ID.rows(self._sql, [self._scope, self._shared], ids)]

    def ids(self, view: View, offset: int = 0, limit: int | None = None) -> list[int]:
        order = [(Note.updated, True), (Note.id, True)] if view.key is not None else _ORDERS[view.order]
        order = [(Note.topic, False)] * view.by_topic + order
        backwards = False
        if offset > _DEEP and limit and view.key is view.prefix is None:
            # SQLite steps over every row before an offset, so the far end is read from behind.
            after = sum(self.count_by_topic(view.state, view.channel).values()) - offset - limit
            if backwards := after < offset:
                offset, limit = max(after, 0), max(limit + min(after, 0), 0)
        query = Note.select(Note.id).where(Note.scope == self._scope, *view_conditions(self._sql, view, self._scope))
        query = query.order_by(*(term.desc() if falls != backwards else term for term, falls in order))
        return self._sql.column(query.limit(limit).offset(offset or None))[:: -1 if backwards else 1]

    def count_by_topic(self, state: State, channel: str | None) -> dict[str, int]:
        # Blobs sort last, here as in `ids`.
        query = """
            SELECT iif(typeof(topic) = 'blob', x'', topic), sum(notes) FROM note_count
            WHERE scope = ?1 AND state = ?2 AND notes > 0
                AND (?3 IS NULL OR channel = (SELECT id FROM channel WHERE scope = ?1 AND name = ?3))
            GROUP BY 1 ORDER BY 1
        """
        counts = Counter[str]()
        for name, count in self._sql.rows(query, self._scope, state, channel and spell_channel(channel)):
            counts[name or _SEALED_TOPIC] += count
        return dict(counts)

    def count_active(self) -> int:
        return sum(self.count_by_topic(State.ACTIVE, None).values())

    def count_by_family(self) -> dict[str, int]:
        key = opened(Note.key)
        family = fn.substr(key, 1, fn.instr(key.concat("-"), "-") - 1)
        query = Note.select(family, fn.COUNT(Note.id)).where(Note.scope == self._scope, Note.state == State.ACTIVE)
        return dict(self._sql.rows(query.where(key.is_null(False)).group_by(SQL("1")).order_by(SQL("1"))))

    def in_channels(self, channels: Iterable[int], state: State | None = None, reason: str | None = None) -> list[int]:
        conditions = [among(Note.state, [state] if state else State), among(Note.channel, channels)]
        if reason is not None:
            conditions.append(Note.state_reason == reason)
        return self._sql.column(Note.select(Note.id).where(Note.scope == self._scope, *conditions))

    def outlines(self, ids: Iterable[int]) -> list[Outline]:
        return [Outline(*row) for row in _OUTLINES_BY_ID.rows(self._sql, [self._scope], sorted(set(ids)))]

    def with_fingerprints(self, fingerprints: Iterable[int]) -> list[Outline]:
        return self._outlines(self._sql.among_secret(Note.fingerprint, fingerprints))

    def with_keys(self, keys: Iterable[str]) -> list[Outline]:
        return self._outlines(self._sql.among_secret(Note.key, keys))

    def imported(self, identities: Iterable[int]) -> set[int]:
        query = Note.select(opened(Note.import_identity)).where(Note.scope == self._scope)
        return set(self._sql.column(query.where(self._sql.among_secret(Note.import_identity, identities))))

    def forgotten(self, fingerprints: Sequence[int]) -> set[int]:
        """Those of the fingerprints that a forgotten note has, or once had."""
        gone = [Note.scope == self._scope, Note.state == State.FORGOTTEN]
        now = Note.select(opened(Note.fingerprint)).where(*gone, self._sql.among_secret(Note.fingerprint, fingerprints))
        once = Revision.select(opened(Revision.fingerprint)).join(Note, JOIN.CROSS)
        once = once.where(self._sql.among_secret(Revision.fingerprint, fingerprints), Note.id == Revision.note, *gone)
        return {*self._sql.column(now), *self._sql.column(once)}

    def expired(self) -> list[int]:
        return self.expiring(0, Channel.auto_archive)

    def expiring(self, days: int, *conditions: Any) -> list[int]:
        """The soonest first."""
        end = expiry(Channel.retention_days)
        query = Note.select(Note.id).join(Channel, on=Channel.id == Note.channel)
        soon = (end <= clock.now() + days * clock.DAY, *conditions)
        return self._sql.column(query.where(Note.scope + 0 == self._scope, *soon).order_by(end, Note.id))

    def unvouched(self, unused_since: int | None = None) -> list[int]:
        """The active notes that no person had a say in, the least worth keeping first."""
        used = fn.MAX(Note.touched, Note.recalled)
        query = Note.select(Note.id).where(Note.scope == self._scope, Note.state == State.ACTIVE, ~Note.vouched)
        query = query.where(~Note.pinned, Note.tier != Tier.PERMANENT)
        if unused_since is not None:
            query = query.where(used < unused_since)
        return self._sql.column(query.order_by(Note.tier != Tier.EPHEMERAL, Note.importance, Note.uses, used, Note.id))

    def count_shortened(self, channels: Iterable[int], retention_days: int) -> int:
        """How many of the channels' notes would expire sooner under this retention than under their own."""
        own, new = expiry(Channel.retention_days), expiry(retention_days)
        query = Note.select(fn.COUNT(Note.id)).join(Channel, on=Channel.id == Note.channel)
        sooner = new < fn.COALESCE(own, new + 1)
        return int(self._sql.value(query.where(Note.scope == self._scope, among(Note.channel, channels), sooner)))

    def revisions(self, note_id: int) -> list[model.Revision]:
        query = Revision.select(Revision.number, opened(Revision.text), Revision.replaced).where(
            Revision.note == note_id
        )
        rows = self._sql.rows(query.order_by(Revision.id.desc()))
        return [model.Revision(number, text or LOCKED, clock.to_datetime(replaced)) for number, text, replaced in rows]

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
                "retention_days": note.retention_days,
                "vouched": note.vouched,
                "salt": new_salt() if note.tier == Tier.PERMANENT else None,
                **wording(note.text),
            }
            for note in notes
        ]
        ids = change.insert(Note, rows)
        if any(row["salt"] for row in rows):
            Chain(self._sql, self._scope).settle(ids)
        return ids

    def set_tier(self, change: Recorder, ids: Sequence[int], tier: Tier) -> None:
        self.update(change, ids, tier=tier, touched=change.time)
        if tier == Tier.PERMANENT:
            for note_id in ids:
                self.update(change, [note_id], salt=new_salt())
            Chain(self._sql, self._scope).settle(ids)

    def supersede(self, change: Recorder, successors: Mapping[int, int], reason: str) -> None:
        self.update(change, successors, state=State.ARCHIVED, state_reason=reason)
        change.set_each(Note.successor, successors)

    def update(self, change: Recorder, ids: Iterable[int], **values: object) -> int:
        return change.update(Note, ids, **values)

    def revise(self, change: Recorder, note: model.Note, text: str) -> None:
        old = {"note": note.id, "number": note.revision, "fingerprint": fingerprint(note.text), "text": note.text}
        change.insert(Revision, [{**old, "replaced": change.time}])
        self.update(
            change, [note.id], **wording(text), revision=note.revision + 1, updated=change.time, touched=change.time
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
        return [Outline(*row) for row in self._sql.rows(_OUTLINES.where(Note.scope == self._scope, *conditions))]


def view_conditions(sql: Connection, view: View, scope: int) -> list[Any]:
    conditions = [Note.state == view.state]
    if view.channel is not None:
        conditions.append(Note.channel == _channel_id(scope, view.channel))
    if view.key is not None:
        conditions.append(sql.among_secret(Note.key, [storable(view.key)]))
    elif view.prefix is not None:
        key = opened(Note.key) if sql.cipher else Note.key
        conditions.append(key.between(storable(view.prefix), storable(view.prefix) + _LAST_CHARACTER))
    return conditions


def refs(message_ids: str | None) -> tuple[str, ...]:
    """Refs from SQLite's group_concat of message ids."""
    return tuple(message_ref(each) for each in sorted(map(int, message_ids.split(",")))) if message_ids else ()


def _channel_id(scope: int, name: str) -> Any:
    return Channel.select(Channel.id).where(Channel.scope == scope, Channel.name == spell_channel(name))


def wording(text: str) -> dict[str, object]:
    return {"text": text, "terms": extra_terms(text), "fingerprint": fingerprint(text)}


def _note(row: Row, shared_scope: int) -> model.Note:
    note_id, text, channel, key, topic, tier, pinned, importance, state, reason, author, routed, revision = row[:13]
    sources, created, updated, expires, uses, recalled, vouched, successor, scope = row[13:]
    return model.Note(
        id=note_id,
        text=text or LOCKED,
        channel=channel,
        key=key,
        topic=topic or _SEALED_TOPIC,
        tier=Tier(tier),
        pinned=bool(pinned),
        importance=importance,
        state=State(state),
        state_reason=reason,
        author=Author(author),
        routed=routed or "encrypted",
        revision=revision,
        sources=refs(sources),
        created=clock.to_datetime(created),
        updated=clock.to_datetime(updated),
        expires=clock.optional_datetime(expires),
        uses=uses,
        recalled=clock.optional_datetime(recalled or None),
        vouched=bool(vouched),
        successor=successor if state != State.ACTIVE else None,
        shared=scope == shared_scope,
    )
