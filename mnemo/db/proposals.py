"""Proposal rows: the review queue, and the decisions made on it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from peewee import JOIN, fn

from mnemo.core import clock, model
from mnemo.core.model import PERSONAL, Author, Decision, Kind, Privacy, State
from mnemo.db.connection import Connection, Row, ScopedTables, among
from mnemo.db.journal import Recorder
from mnemo.db.neighbours import Neighbours
from mnemo.db.notes import refs
from mnemo.db.sealing import Sealing
from mnemo.db.tables import Channel, Note, Proposal, ProposalSource


@dataclass(frozen=True, slots=True)
class NewProposal:
    text: str
    fingerprint: int  # no two proposals have the same; for a note, it is that of its text
    key: str | None
    topic: str
    importance: float
    confidence: float
    said: int
    kind: Kind = Kind.NOTE
    author: Author = Author.DISTILLER
    replaces: int | None = None
    about: int | None = None
    reason: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


class KnownProposal(NamedTuple):
    id: int
    fingerprint: int
    decision: str
    note: int | None
    said: int
    text: str
    kind: str


_KEY_HOLDER = (
    Note.select(Note.id)
    .where(Note.scope == Proposal.scope, Note.key == Proposal.key, Note.state == State.ACTIVE)
    .order_by(Note.updated.desc(), Note.id.desc())
    .limit(1)
)
_STILL_ACTIVE = Note.select(Note.id).where(Note.id == Proposal.replaces, Note.state == State.ACTIVE)
_PROPOSALS = Proposal.select(
    *(Proposal.id, Proposal.text, Proposal.key, Proposal.topic, Proposal.importance, Proposal.confidence),
    ProposalSource.select(fn.group_concat(ProposalSource.message)).where(ProposalSource.proposal == Proposal.id),
    *(Proposal.said, Proposal.skipped, fn.COALESCE(_STILL_ACTIVE, _KEY_HOLDER)),
    *(Proposal.kind, Proposal.about, Proposal.author, Proposal.reason, Proposal.details),
)
# A proposal about existing notes is out of the queue for as long as they are not as they were when it was made.
_OTHER = Note.alias()
_OTHER_AS_IT_WAS = _OTHER.select(_OTHER.id).where(
    _OTHER.id == Proposal.replaces,
    _OTHER.state == State.ACTIVE,
    _OTHER.channel == Note.channel,
    _OTHER.fingerprint == fn.COALESCE(fn.json_extract(Proposal.details, "$.replaced"), _OTHER.fingerprint),
)
_MAY_BE_SHARED = Channel.select(Channel.id).where(
    Channel.id == Note.channel, Channel.privacy != Privacy.PRIVATE, fn.COALESCE(Channel.purpose, "") != PERSONAL
)
_MOOT = Proposal.about.is_null(False) & ~fn.EXISTS(
    Note.select(Note.id).where(
        Note.id == Proposal.about,
        Note.state == State.ACTIVE,
        Note.text == Proposal.text,
        Proposal.replaces.is_null() | fn.EXISTS(_OTHER_AS_IT_WAS),
        (Proposal.kind != Kind.SHARE) | fn.EXISTS(_MAY_BE_SHARED),
    )
)
_DISTILLED = (Proposal.kind == Kind.NOTE) & (Proposal.author == Author.DISTILLER)
_BY_VALUE = ((Proposal.importance * Proposal.confidence).desc(), Proposal.id)


class ProposalTable(ScopedTables):
    def neighbours(self) -> Neighbours:
        """What a new proposal may repeat or revise."""
        return Neighbours(self._sql, self._scope)

    def waiting_ids(self, offset: int = 0, limit: int | None = None, kind: Kind | None = None) -> list[int]:
        """The most valuable first, and the skipped last."""
        query = Proposal.select(Proposal.id).where(self._waiting(), *([Proposal.kind == kind] if kind else []))
        return self._sql.column(query.order_by(Proposal.skipped, *_BY_VALUE).limit(limit).offset(offset or None))

    def waiting(self, ids: Sequence[int]) -> list[model.Proposal]:
        return self._get(ids, self._waiting())

    def undecided(self, ids: Sequence[int]) -> list[model.Proposal]:
        """Waiting or held."""
        return self._get(ids, self._waiting() | self._held())

    def count_waiting(self) -> int:
        return int(self._sql.value(Proposal.select(fn.COUNT(Proposal.id)).where(self._waiting())))

    # The distiller runs these for every statement, and Peewee takes longer to spell a query than SQLite to run it.

    def with_fingerprint(self, fingerprint: int) -> KnownProposal | None:
        return next(iter(self._known("scope = ? AND fingerprint = ?", fingerprint)), None)

    def with_fingerprints(self, fingerprints: Sequence[int]) -> list[KnownProposal]:
        return self._known("scope = ? AND fingerprint IN (SELECT value FROM json_each(?))", json.dumps(fingerprints))

    def with_key(self, key: str) -> list[KnownProposal]:
        return self._known("scope = ? AND key = ?", key)

    def is_key_free(self, key: str) -> bool:
        """Whether no proposal and no note has it."""
        query = """
            SELECT 1 FROM proposal WHERE scope = ?1 AND key = ?2
            UNION ALL SELECT 1 FROM note WHERE scope = ?1 AND key IN (?2, seal(?2)) LIMIT 1
        """
        return not self._sql.rows(query, self._scope, key)

    def add(self, proposal: NewProposal, change: Recorder | None = None) -> int:
        row = {name: getattr(proposal, name) for name in NewProposal.__slots__}
        row |= {"scope": self._scope, "details": json.dumps(proposal.details)}
        return (change or self._sql).insert(Proposal, [row])[0]

    def link(self, proposal_id: int, message_id: int) -> None:
        self._sql.insert(ProposalSource, [{"proposal": proposal_id, "message": message_id}], ignore=True)

    def repeat(self, proposal_id: int, message_id: int, said: int) -> None:
        """What is said again matters more, and comes back if it was held."""
        self.link(proposal_id, message_id)
        changes = "importance = min(1, importance + 0.05), decision = ?, said = max(said, ?)"
        self._sql.run(f"UPDATE proposal SET {changes} WHERE id = ?", Decision.WAITING, said, proposal_id)

    def outdate(self, ids: Iterable[int]) -> None:
        self._sql.run(Proposal.update(decision=Decision.OUTDATED).where(among(Proposal.id, ids)))

    def renew(self, proposal_id: int, said: int) -> None:
        self._sql.run("UPDATE proposal SET decision = ?, said = ? WHERE id = ?", Decision.WAITING, said, proposal_id)

    def hold_beyond(self, length: int) -> None:
        """Takes the weakest distilled proposals out of the queue."""
        weakest = Proposal.select(Proposal.id).where(self._waiting(), _DISTILLED).order_by(*_BY_VALUE).offset(length)
        self._sql.run(Proposal.update(decision=Decision.HELD).where(Proposal.id.in_(weakest)))

    def count_held(self) -> int:
        return int(self._sql.value(Proposal.select(fn.COUNT(Proposal.id)).where(self._held())))

    def best_held(self, count: int) -> list[int]:
        query = Proposal.select(Proposal.id).where(self._held())
        return self._sql.column(query.order_by(Proposal.skipped, *_BY_VALUE).limit(max(count, 0)))

    def decide(self, change: Recorder, ids: Iterable[int], decision: Decision, note_id: int | None = None) -> None:
        change.update(Proposal, ids, decision=decision, note=note_id)
        if note_id is not None:
            Sealing(self._sql, self._scope).drop_proposals([note_id])

    def drawn_from(self, messages: Iterable[int], decisions: Iterable[Decision]) -> list[tuple[int, int]]:
        """(proposal, message) pairs."""
        query = ProposalSource.select(ProposalSource.proposal, ProposalSource.message).join(Proposal, JOIN.CROSS)
        return self._sql.rows(
            query.where(
                among(ProposalSource.message, messages),
                Proposal.id == ProposalSource.proposal,
                among(Proposal.decision, decisions),
            )
        )

    def shared_wordings(self, notes: Iterable[int]) -> list[str]:
        """What these notes said when they were shared."""
        accepted = Proposal.kind == Kind.SHARE, Proposal.decision == Decision.ACCEPTED
        return self._sql.column(Proposal.select(Proposal.text).where(among(Proposal.about, notes), *accepted))

    def send_to_back(self, change: Recorder, ids: Iterable[int]) -> None:
        furthest = self._sql.value(Proposal.select(fn.MAX(Proposal.skipped)).where(self._waiting()))
        change.update(Proposal, ids, skipped=(furthest or 0) + 1)

    def _get(self, ids: Sequence[int], condition: Any) -> list[model.Proposal]:
        found = {row[0]: row for row in self._sql.rows(_PROPOSALS.where(condition, among(Proposal.id, ids)))}
        return [_proposal(found[proposal_id]) for proposal_id in ids if proposal_id in found]

    def _waiting(self) -> Any:
        return (Proposal.scope == self._scope) & (Proposal.decision == Decision.WAITING) & ~_MOOT

    def _held(self) -> Any:
        return (Proposal.scope == self._scope) & (Proposal.decision == Decision.HELD)

    def _known(self, condition: str, value: object) -> list[KnownProposal]:
        query = f"SELECT {', '.join(KnownProposal._fields)} FROM proposal WHERE {condition}"
        return list(map(KnownProposal._make, self._sql.rows(query, self._scope, value)))


def drop_unsourced(sql: Connection) -> None:
    """Removes undecided distilled proposals whose messages are all gone."""
    sourced = ProposalSource.select(ProposalSource.message).where(ProposalSource.proposal == Proposal.id)
    undecided = among(Proposal.decision, [Decision.WAITING, Decision.OUTDATED, Decision.WITHDRAWN, Decision.HELD])
    sql.run(
        Proposal.delete().where(
            undecided, Proposal.author == Author.DISTILLER, Proposal.about.is_null(), ~fn.EXISTS(sourced)
        )
    )


def _proposal(row: Row) -> model.Proposal:
    proposal_id, text, key, topic, importance, confidence, sources, said, skipped, replaces = row[:10]
    kind, about, author, reason, details = row[10:]
    return model.Proposal(
        id=proposal_id,
        kind=Kind.REVISION if kind == Kind.NOTE and replaces is not None else Kind(kind),
        text=text,
        key=key,
        topic=topic,
        importance=importance,
        confidence=confidence,
        sources=refs(sources),
        said=clock.to_datetime(said),
        skipped=bool(skipped),
        replaces=replaces,
        about=about,
        author=Author(author),
        reason=reason,
        details=json.loads(details),
    )
