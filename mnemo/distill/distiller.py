"""Reads the user's messages that have not been read yet, and queues what they state for review."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from mnemo.config.settings import Settings
from mnemo.core import learning
from mnemo.core.errors import MnemoError, NotKeptError, StorageError
from mnemo.core.model import Message
from mnemo.core.refs import message_id
from mnemo.db.database import Database
from mnemo.distill import readers
from mnemo.distill.proposer import Proposer
from mnemo.distill.statements import MAX_STATEMENTS
from mnemo.gate.policy import Policy
from mnemo.gate.routing import Router
from mnemo.search.meaning import Meaning

JOB = "distil"
BATCH_MESSAGES, BATCH_FOR_A_MODEL = 250, 12
STATEMENTS_A_TURN = 100
LEAST_WEIGHED = 0.45  # confidence, once the channel's learning weight is applied


@dataclass(slots=True)
class DistillReport:
    messages: int = 0  # read
    proposals: int = 0  # new, held ones included
    accepted: int = 0  # of those, unasked
    held: int = 0  # weaker ones that the queue had no room for
    input_tokens: int = 0  # of a language model
    output_tokens: int = 0


class _Permission:
    """A snapshot of what may be read. Making one is refused while memory is paused or off."""

    def __init__(self, db: Database) -> None:
        self._policy, self.router = Policy(db), Router(db)
        self._guarded = {channel.name for channel in self.router.channels if channel.guarded}

    def to_read(self, message: Message) -> bool:
        hidden = message.private or message.guest or message.channel in self._guarded
        return not hidden and self.to_keep(message.text)  # a condition may be newer than the message

    def to_keep(self, text: str) -> bool:
        try:
            self._policy.check(text)
        except NotKeptError:
            return False
        return True


class Distiller:
    def __init__(self, db: Database, settings: Settings, meaning: Meaning) -> None:
        self._db, self._settings = db, settings
        self._proposer = Proposer(db, meaning.encoder)
        self._report = DistillReport()

    def run(self, cancelled: Callable[[], bool], quiet_for: int = 0) -> DistillReport:
        db, report, model = self._db, self._report, self._settings.distill_model
        held = db.proposals.count_held()
        size = BATCH_FOR_A_MODEL if model else BATCH_MESSAGES
        while not cancelled() and (due := db.conversations.undistilled(size, quiet_for)):
            if model:  # one conversation at a time, so that each is sent by the latest rules
                talks = db.conversations.messages(due)
                ids = [message_id(each.ref) for each in talks if each.conversation_ref == talks[0].conversation_ref]
                self._by_model(ids)
            else:
                self._distil(due, _Permission(db), readers.by_rule)
        report.proposals = len(self._proposer.queued)
        report.held = max(db.proposals.count_held() - held, 0)
        if report.messages and JOB in (jobs := db.jobs.all()) and jobs[JOB].failure:
            db.jobs.note_finished(JOB)
        return report

    def _by_model(self, ids: Sequence[int]) -> None:
        """If the model fails, the messages stay due."""
        db, allowed = self._db, _Permission(self._db)
        try:
            read = readers.by_model(db, self._settings.distill_model, allowed.to_read, self._count_tokens)
            self._distil(ids, allowed, read)
        except MnemoError as error:
            if not isinstance(error, StorageError | NotKeptError):
                db.jobs.note_failure(JOB, str(error))
            raise

    def _distil(self, ids: Sequence[int], allowed: _Permission, read: readers.Reader) -> None:
        db, talks = self._db, defaultdict[str, list[Message]](list)
        for message in filter(allowed.to_read, db.conversations.messages(ids)):
            talks[message.conversation_ref].append(message)
        found = [each for talk in talks.values() for each in _best(talk, allowed.router, read)]
        for some in _in_turns(found):
            self._propose(some)
        with db.writing():
            self._report.messages += len(db.conversations.take_undistilled(ids))
            if found:
                db.proposals.hold_beyond(self._settings.queue_length)

    def _propose(self, found: readers.Found) -> None:
        """The write lock is never held during a search."""
        db, candidates = self._db, self._proposer.prepare(found)
        with db.writing():
            taken = db.conversations.take_undistilled({message_id(message.ref) for message, _ in found})
            self._report.messages += len(taken)
            # Another process may have taken one, or its conversation been made private, while it was being read.
            allowed = _Permission(db)
            still = {message.ref for message in db.conversations.messages(list(taken)) if allowed.to_read(message)}
            kept = [each for each in candidates if each.message.ref in still and allowed.to_keep(each.note.text)]
            self._proposer.propose(kept, allowed.router)

    def _count_tokens(self, given: int, written: int) -> None:
        self._report.input_tokens += given
        self._report.output_tokens += written
        self._db.jobs.count_tokens(JOB, given, written)


def _in_turns(found: readers.Found) -> Iterator[readers.Found]:
    """As much as one transaction takes. A message's statements stay together."""
    turn: readers.Found = []
    for message, statement in found:
        if len(turn) >= STATEMENTS_A_TURN and message is not turn[-1][0]:
            yield turn
            turn = []
        turn.append((message, statement))
    if turn:
        yield turn


def _best(talk: list[Message], router: Router, read: readers.Reader) -> readers.Found:
    """The best few of a conversation's statements, in the order in which they were said."""
    channel, values = router.get(talk[0].channel), {}
    for message, statement in readers.captured(channel, talk, read):
        weight = learning.weight(statement.text, statement.topic, channel, router.rules)
        if weight == 1 or weight * statement.confidence >= LEAST_WEIGHED:
            weighed = replace(statement, importance=statement.importance * weight)
            values[message, weighed] = weighed.importance * weighed.confidence
    best = set(sorted(values, key=lambda found: -values[found])[: MAX_STATEMENTS + len(talk)])
    return sorted((found for found in values if found in best), key=lambda found: found[0].position)
