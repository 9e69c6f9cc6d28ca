"""One file's records on their way through the write gate, a batch to a transaction."""

from collections import Counter

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotKeptError, StorageError
from mnemo.core.incoming import NO_LINE, BadRecord, Incoming, IncomingMessage, IncomingNote, LeftOut
from mnemo.core.model import Author
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.gate.drafts import Draft, draft
from mnemo.gate.messages import Admitted, MessageGate
from mnemo.gate.notes import NoteGate
from mnemo.gate.policy import Policy
from mnemo.gate.routing import Route
from mnemo.importers.report import ImportReport

# Other writers get the lock between batches, so these bound how long they wait.
BATCH_RECORDS = 2_000
BATCH_CHARS = 2_000_000
NAMED_PER_FILE = 100
_TENTATIVE = "may since have been deleted where it came from"


class Batch:
    def __init__(self, db: Database, channel: str | None, report: ImportReport) -> None:
        self._db, self._channel, self._report = db, channel, report
        self._gate = MessageGate(db, Policy(db), channel)
        self._messages: list[Admitted] = []
        self._notes: list[tuple[IncomingNote, Draft]] = []
        self._chars = 0
        self._bad: list[BadRecord] = []
        self._unnamed = 0
        self._left_out = Counter[str]()

    @property
    def is_full(self) -> bool:
        return len(self._messages) + len(self._notes) >= BATCH_RECORDS or self._chars >= BATCH_CHARS

    def take(self, record: Incoming) -> None:
        """The slow part, which needs no lock."""
        if isinstance(record, BadRecord):
            self._pass_over(record)
            return
        try:
            if isinstance(record, IncomingMessage):
                self._messages += filter(None, [self._gate.admit(record)])
            else:
                self._notes.append((record, self._draft(record)))
            self._chars += len(record.text)
        except MnemoError as error:
            self._refuse(record.line, error)

    def store(self, change: Recorder, last: bool) -> None:
        report, gate = self._report, NoteGate(self._db, change)
        if self._notes:
            self._store_notes(gate)
        if self._messages:
            conversations, added, moved = self._gate.store(change, gate.router, self._messages)
            report.conversations += conversations
            report.messages += added
            report.moved += moved
        if last:
            self._gate.store_titles(change)
        self._messages, self._notes, self._chars = [], [], 0

    def skipped(self, source: object) -> list[str]:
        lines = [f"{source}{f', line {each.line}' * (each.line != NO_LINE)}: {each.reason}" for each in self._bad]
        lines += [f"{source}: {counted(self._unnamed, 'more bad record')}"] if self._unnamed else []
        lines += [f"{source}: {ref} stays in its private or encrypted channel" for ref in sorted(self._gate.unmoved)]
        return lines + [f"{source}: {counted(count, 'record')}, as {why}" for why, count in self._left_out.items()]

    def _draft(self, note: IncomingNote) -> Draft:
        written = None if note.time is None else clock.from_datetime(note.time)
        return draft(note.text, key=note.key, topic=note.topic, channel=self._channel or note.channel, written=written)

    def _store_notes(self, gate: NoteGate) -> None:
        routed: list[tuple[Draft, Route]] = []
        doubts: dict[Draft, tuple[int, str]] = {}
        for record, note in self._notes:
            try:
                routed.append((note, gate.route(note)))
            except MnemoError as error:
                if isinstance(error, StorageError) or not (self._channel is None or isinstance(error, NotKeptError)):
                    raise
                self._refuse(record.line, error)
            if record.tentative or gate.needs_review(note):
                doubts[note] = (record.line, note.flag or _TENTATIVE)
        new = gate.unknown(routed)
        self._report.notes += len(gate.add_imported([each for each in new if each[0] not in doubts]))
        for note, route in new if doubts else []:
            if note in doubts:
                try:
                    self._report.proposals += gate.queue(note, route, Author.IMPORT, doubts[note][1])[1]
                except NotKeptError as error:
                    self._refuse(doubts[note][0], error)

    def _refuse(self, line: int, error: MnemoError) -> None:
        if isinstance(error, NotKeptError):
            self._left_out[str(error)] += 1
        else:
            self._pass_over(BadRecord(line, str(error)))

    def _pass_over(self, record: BadRecord) -> None:
        self._report.bad_records += not isinstance(record, LeftOut)
        if len(self._bad) < NAMED_PER_FILE:
            self._bad.append(record)
        else:
            self._unnamed += 1
