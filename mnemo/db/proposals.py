"""Proposal rows: the review queue, and the decisions made on it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from peewee import JOIN, fn

from mnemo.core import clock, model
from mnemo.core.model import Decision, State
from mnemo.db.connection import Connection, Row, ScopedTables, among
from mnemo.db.journal import Recorder
from mnemo.db.notes import refs
from mnemo.db.tables import Note, Proposal, ProposalSource


@dataclass(frozen=True, slots=True)
class NewProposal:
    text: str
    fingerprint: int
    key: str | None
    topic: str
    importance: float
    confidence: float
    said: int


@dataclass(frozen=True, slots=True)
class KnownProposal:
    id: int
    decision: str
    note: int | None
    said: int


_KEY_HOLDER = (
    Note.select(Note.id)
    .where(Note.scope == Proposal.scope, Note.key == Proposal.key, Note.state == State.ACTIVE)
    .order_by(Note.updated.desc(), Note.id.desc())
    .limit(1)
)
_PROPOSALS = Proposal.select(
    *(Proposal.id, Proposal.text, Proposal.key, Proposal.topic, Proposal.importance, Proposal.confidence),
    ProposalSource.select(fn.group_concat(ProposalSource.message)).where(ProposalSource.proposal == Proposal.id),
    *(Proposal.said, Proposal.skipped, _KEY_HOLDER),
)


class ProposalTable(ScopedTables):
    def waiting_ids(self, offset: int = 0, limit: int | None = None) -> list[int]:
        """The most valuable first, and the skipped last."""
        order = (Proposal.skipped, (Proposal.importance * Proposal.confidence).desc(), Proposal.id)
        query = Proposal.select(Proposal.id).where(self._waiting()).order_by(*order)
        return self._sql.column(query.limit(limit).offset(offset or None))

    def waiting(self, ids: Sequence[int]) -> list[model.Proposal]:
        found = {row[0]: row for row in self._sql.rows(_PROPOSALS.where(self._waiting(), among(Proposal.id, ids)))}
        return [_proposal(found[proposal_id]) for proposal_id in ids if proposal_id in found]

    def count_waiting(self) -> int:
        return int(self._sql.value(Proposal.select(fn.COUNT(Proposal.id)).where(self._waiting())))

    def with_fingerprint(self, fingerprint: int) -> KnownProposal | None:
        return next(iter(self._known(Proposal.fingerprint == fingerprint)), None)

    def with_key(self, key: str) -> list[KnownProposal]:
        return self._known(Proposal.key == key)

    def add(self, proposal: NewProposal) -> int:
        return self._sql.insert(Proposal, [{"scope": self._scope, **asdict(proposal)}])[0]

    def link(self, proposal_id: int, message_id: int) -> None:
        self._sql.insert(ProposalSource, [{"proposal": proposal_id, "message": message_id}], ignore=True)

    def outdate(self, ids: Iterable[int]) -> None:
        self._sql.run(Proposal.update(decision=Decision.OUTDATED).where(among(Proposal.id, ids)))

    def renew(self, proposal_id: int, said: int) -> None:
        self._sql.run(Proposal.update(decision=Decision.WAITING, said=said).where(Proposal.id == proposal_id))

    def decide(self, change: Recorder, ids: Iterable[int], decision: Decision, note_id: int | None = None) -> None:
        change.update(Proposal, ids, decision=decision, note=note_id)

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

    def send_to_back(self, change: Recorder, ids: Iterable[int]) -> None:
        furthest = self._sql.value(Proposal.select(fn.MAX(Proposal.skipped)).where(self._waiting()))
        change.update(Proposal, ids, skipped=(furthest or 0) + 1)

    def _waiting(self) -> Any:
        return (Proposal.scope == self._scope) & (Proposal.decision == Decision.WAITING)

    def _known(self, condition: Any) -> list[KnownProposal]:
        query = Proposal.select(Proposal.id, Proposal.decision, Proposal.note, Proposal.said)
        return [KnownProposal(*row) for row in self._sql.rows(query.where(Proposal.scope == self._scope, condition))]


def drop_unsourced(sql: Connection) -> None:
    """Removes undecided proposals whose messages are all gone."""
    sourced = ProposalSource.select(ProposalSource.message).where(ProposalSource.proposal == Proposal.id)
    undecided = among(Proposal.decision, [Decision.WAITING, Decision.OUTDATED, Decision.WITHDRAWN])
    sql.run(Proposal.delete().where(undecided, ~fn.EXISTS(sourced)))


def _proposal(row: Row) -> model.Proposal:
    proposal_id, text, key, topic, importance, confidence, sources, said, skipped, replaces = row
    return model.Proposal(
        id=proposal_id,
        kind="note" if replaces is None else "revision",
        text=text,
        key=key,
        topic=topic,
        importance=importance,
        confidence=confidence,
        sources=refs(sources),
        said=clock.to_datetime(said),
        skipped=bool(skipped),
        replaces=replaces,
    )
