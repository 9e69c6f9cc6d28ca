"""Records on their way through the write gate, a batch to a transaction. A batch may hold many small files."""

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotKeptError, StorageError
from mnemo.core.incoming import BadRecord, Incoming, IncomingMessage, IncomingNote
from mnemo.core.model import Author
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.gate.drafts import Draft, draft
from mnemo.gate.messages import Admitted, MessageGate
from mnemo.gate.notes import NoteGate
from mnemo.gate.policy import Policy
from mnemo.gate.routing import Route
from mnemo.importers.report import ImportReport
from mnemo.importers.skips import Skips

# Other writers get the lock between batches, so these bound how long they wait.
BATCH_RECORDS = 16_000
BATCH_CHARS = 4_000_000
_FIRST_RECORDS = 3_000
_SECONDS = 0.35  # that storing one should take
_TENTATIVE = "may since have been deleted where it came from"


class Batch:
    def __init__(self, db: Database, channel: str | None, report: ImportReport) -> None:
        self._db, self._channel, self._report = db, channel, report
        self._gate = MessageGate(db, Policy(db), channel)
        self._messages: list[Admitted] = []
        self._notes: list[tuple[IncomingNote, Draft, Skips]] = []
        self._chars = 0
        self._skips = Skips()
        self._room, self._stored = _FIRST_RECORDS, 0

    @property
    def is_full(self) -> bool:
        return self._records >= min(self._room, BATCH_RECORDS) or self._chars >= BATCH_CHARS

    @property
    def _records(self) -> int:
        return len(self._messages) + 2 * len(self._notes)  # a note has twice as many indexes

    @property
    def unmoved(self) -> list[str]:
        return [f"{ref} stays in its private or encrypted channel" for ref in sorted(self._gate.unmoved)]

    def pace(self, seconds: float) -> None:
        """Sizes the next batch by how long the last took to store. Larger ones write each index page less often."""
        self._room = max(_FIRST_RECORDS // 4, int(self._stored * min(2, _SECONDS / max(seconds, 1e-3))))

    def begin_file(self) -> Skips:
        """The skips are complete once the file's last record has been stored."""
        self._gate.begin_file()
        self._skips = Skips()
        return self._skips

    def take(self, record: Incoming) -> None:
        """The slow part, which needs no lock."""
        if isinstance(record, BadRecord):
            self._skips.add(record)
            return
        try:
            if not isinstance(record, IncomingMessage):
                self._notes.append((record, self._draft(record), self._skips))
            elif message := self._gate.admit(record):
                self._messages.append(message)
            self._chars += len(record.text)
        except MnemoError as error:
            self._skips.refuse(record.line, error)

    def store(self, change: Recorder, last: bool) -> None:
        gate = NoteGate(self._db, change)
        notes, proposals = self._store_notes(gate) if self._notes else (0, 0)
        conversations, messages, moved = self._gate.store(change, gate.router, self._messages)
        if last:
            self._gate.store_titles(change)
        report = self._report  # only now, as a refusal above takes back the whole batch
        report.notes += notes
        report.proposals += proposals
        report.conversations += conversations
        report.messages += messages
        report.moved += moved
        self._stored = self._records
        self._messages, self._notes, self._chars = [], [], 0

    def skipped(self, source: object) -> list[str]:
        """Of the latest file."""
        return self._skips.lines(source)

    def _draft(self, note: IncomingNote) -> Draft:
        written = None if note.time is None else clock.from_datetime(note.time)
        return draft(note.text, key=note.key, topic=note.topic, channel=self._channel or note.channel, written=written)

    def _store_notes(self, gate: NoteGate) -> tuple[int, int]:
        """Returns how many were added, and how many were left for a person to review."""
        routed: list[tuple[Draft, Route]] = []
        doubts: dict[Draft, tuple[int, Skips]] = {}
        for record, note, skips in self._notes:
            try:
                routed.append((note, gate.route(note)))
            except MnemoError as error:
                if isinstance(error, StorageError) or not (self._channel is None or isinstance(error, NotKeptError)):
                    raise
                skips.refuse(record.line, error)
            if record.tentative or gate.needs_review(note):
                doubts[note] = (record.line, skips)
        sure, queued = [], 0
        for note, route in gate.unknown(routed):
            if not (doubts and note in doubts):
                sure.append((note, route))
                continue
            try:
                queued += gate.queue(note, route, Author.IMPORT, note.flag or _TENTATIVE)[1]
            except NotKeptError as error:
                line, skips = doubts[note]
                skips.refuse(line, error)
        return len(gate.add_imported(sure)), queued
