"""Reads the user's messages that have not been read yet, and queues what they state for review."""

from collections.abc import Callable
from dataclasses import dataclass

from mnemo.core import clock
from mnemo.core.model import Decision, Message
from mnemo.core.refs import message_id
from mnemo.db.database import Database
from mnemo.db.proposals import NewProposal
from mnemo.distill.statements import Statement, find_statements
from mnemo.gate.notes import draft

BATCH_MESSAGES = 200


@dataclass(slots=True)
class DistillReport:
    messages: int = 0  # read
    proposals: int = 0  # new in the queue


class Distiller:
    def __init__(self, db: Database) -> None:
        self._db = db

    def run(self, cancelled: Callable[[], bool]) -> DistillReport:
        report = DistillReport()
        conversations = self._db.conversations
        while not cancelled() and (due := conversations.undistilled(BATCH_MESSAGES)):
            readable = [message for message in conversations.messages(due) if not message.private]
            found = [(message, statement) for message in readable for statement in find_statements(message.text)]
            with self._db.writing():
                taken = conversations.take_undistilled(due)
                report.messages += len(taken)
                for message, statement in found:
                    if message_id(message.ref) in taken:
                        report.proposals += self._propose(message, statement)
        return report

    def _propose(self, message: Message, statement: Statement) -> int:
        """Returns by how much the queue grew."""
        db, source = self._db, message_id(message.ref)
        note = draft(statement.text, key=statement.key, topic=statement.topic)
        if db.erasure.erased([note.fingerprint]) or db.notes.forgotten([note.fingerprint]):
            return 0
        if twins := db.notes.with_fingerprints([note.fingerprint]):
            db.notes.link(None, [(twin.id, source) for twin in twins])
            return 0

        said = clock.now() if message.time is None else clock.from_datetime(message.time)
        known = db.proposals.with_fingerprint(note.fingerprint)
        if known and known.decision != Decision.OUTDATED:
            db.proposals.link(known.id, source)
            return 0

        outdated = self._outdated_by(note.key, said) if note.key else []
        if outdated is None:
            return 0
        db.proposals.outdate(outdated)
        if known:
            db.proposals.renew(known.id, said)
        values = (note.text, note.fingerprint, note.key, note.topic, statement.importance, statement.confidence, said)
        db.proposals.link(known.id if known else db.proposals.add(NewProposal(*values)), source)
        return 0 if outdated else 1

    def _outdated_by(self, key: str, said: int) -> list[int] | None:
        """A key has one current value. The waiting proposals that this one overtakes, or None if it is the older."""
        rivals = [rival for rival in self._db.proposals.with_key(key) if rival.decision != Decision.REJECTED]
        if any(rival.said > said for rival in rivals):
            return None
        return [rival.id for rival in rivals if rival.decision == Decision.WAITING]
