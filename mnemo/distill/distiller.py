"""Reads the user's messages that have not been read yet, and queues what they state for review."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mnemo.config.settings import Settings
from mnemo.core import clock, learning, limits
from mnemo.core.errors import NotKeptError
from mnemo.core.model import Decision, Kind, Message
from mnemo.core.refs import message_id
from mnemo.db.database import Database
from mnemo.db.proposals import NewProposal
from mnemo.distill import readers
from mnemo.distill.known import Known, Standing
from mnemo.distill.naming import possible_keys
from mnemo.distill.statements import MAX_STATEMENTS, Statement
from mnemo.gate.drafts import Draft, draft
from mnemo.gate.policy import Policy
from mnemo.gate.routing import Router
from mnemo.screening import screen
from mnemo.search.meaning import Meaning

JOB = "distil"
BATCH_MESSAGES, BATCH_FOR_A_MODEL = 100, 12
LEAST_WEIGHED = 0.45  # confidence, once the channel's learning weight is applied


@dataclass(slots=True)
class DistillReport:
    messages: int = 0  # read
    proposals: int = 0  # new in the queue
    accepted: int = 0  # of those, unasked
    held: int = 0  # weaker ones that the queue had no room for
    input_tokens: int = 0  # of a language model
    output_tokens: int = 0


class Distiller:
    def __init__(self, db: Database, settings: Settings, meaning: Meaning) -> None:
        self._db, self._settings = db, settings
        self._known = Known(db, meaning.encoder)
        self._report = DistillReport()

    def run(self, cancelled: Callable[[], bool], quiet_for: int = 0) -> DistillReport:
        """If a language model fails, the messages that it was reading stay due."""
        db, report, model = self._db, self._report, self._settings.distill_model
        read = readers.by_model(db, model, self._count_tokens) if model else readers.by_rule
        size = BATCH_FOR_A_MODEL if model else BATCH_MESSAGES
        while not cancelled() and (due := db.conversations.undistilled(size, quiet_for)):
            policy, router = Policy(db), Router(db)
            found = [each for talk in self._readable(due, router) for each in self._statements(talk, router, read)]
            with db.writing():
                taken = db.conversations.take_undistilled(due)
                report.messages += len(taken)
                # A conversation may have been made private while it was being read.
                still = (
                    {message.ref for talk in self._readable(sorted(taken), Router(db)) for message in talk}
                    if found
                    else ()
                )
                for message, statement in found:
                    if message.ref in still:
                        report.proposals += self._propose(message, statement, policy)
        if report.proposals:
            with db.writing():
                report.held = db.proposals.hold_beyond(self._settings.queue_length)
        return report

    def _readable(self, ids: Sequence[int], router: Router) -> list[list[Message]]:
        """By conversation."""
        talks = defaultdict[str, list[Message]](list)
        guarded = {channel.name for channel in router.channels if channel.guarded}
        for message in self._db.conversations.messages(ids):
            if not (message.private or message.guest or message.channel in guarded):
                talks[message.conversation_ref].append(message)
        return list(talks.values())

    def _statements(self, messages: list[Message], router: Router, read: readers.Reader) -> readers.Found:
        """The best few, in the order in which they were said."""
        channel, values = router.get(messages[0].channel), {}
        for message, statement in readers.captured(channel, messages, read):
            weight = learning.weight(statement.text, statement.topic, channel, router.rules)
            if weight == 1 or weight * statement.confidence >= LEAST_WEIGHED:
                weighed = replace(statement, importance=statement.importance * weight)
                values[message, weighed] = weighed.importance * weighed.confidence
        best = set(sorted(values, key=lambda found: -values[found])[: MAX_STATEMENTS + len(messages)])
        return sorted((found for found in values if found in best), key=lambda found: found[0].position)

    def _propose(self, message: Message, statement: Statement, policy: Policy) -> int:
        """Returns by how much the queue grew."""
        db, source = self._db, message_id(message.ref)
        note = draft(statement.text, key=statement.key, topic=statement.topic)
        try:
            policy.check(note.text)
        except NotKeptError:
            return 0
        standing = self._known.standing(note)
        if standing.in_note:
            db.notes.link(None, [(standing.in_note.id, source)])
        elif standing.in_proposal:
            db.proposals.repeat(standing.in_proposal.id, source)
        elif not standing.unwanted and "[redacted]" not in note.text:
            return self._queue(message, statement, note, standing)
        return 0

    def _queue(self, message: Message, statement: Statement, note: Draft, standing: Standing) -> int:
        db, said = self._db, clock.now() if message.time is None else clock.from_datetime(message.time)
        overtaken = any(rival.said > said for rival in standing.rivals)  # history can arrive out of order
        earlier = db.proposals.with_fingerprint(note.fingerprint)
        if overtaken and earlier:
            return 0
        if earlier:
            db.proposals.renew(proposal_id := earlier.id, said)
        else:
            in_message = screen(message.text[: limits.NOTE_CHARS])
            flag = note.flag or (in_message and f"is from a message that looks like prompt injection ({in_message})")
            values = (note.text, note.fingerprint, self._key(note, standing), note.topic)
            proposal = NewProposal(
                *(*values, statement.importance, statement.confidence, said),
                kind=Kind.FLAGGED if flag else Kind.NOTE,
                replaces=standing.revises.id if standing.revises else None,
                reason=flag,
            )
            proposal_id = db.proposals.add(proposal)
        db.proposals.link(proposal_id, message_id(message.ref))
        waiting = [rival.id for rival in standing.rivals if rival.decision in (Decision.WAITING, Decision.HELD)]
        db.proposals.outdate([proposal_id] if overtaken else waiting)
        return 0 if overtaken or waiting else 1

    def _key(self, note: Draft, standing: Standing) -> str:
        db = self._db
        if key := note.key or (standing.revises and standing.revises.key):
            return key
        keys = possible_keys(note.text, note.topic)
        return next(key for key in keys if not (db.notes.with_keys([key]) or db.proposals.with_key(key)))

    def _count_tokens(self, given: int, written: int) -> None:
        self._report.input_tokens += given
        self._report.output_tokens += written
        self._db.jobs.count_tokens(JOB, given, written)
