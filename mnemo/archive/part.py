"""One memory of an archive, and the memory that it is restored into."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mnemo.archive.container import parse
from mnemo.archive.keys import Keys
from mnemo.archive.records import FIELDS, check_proposal, checked
from mnemo.archive.run import MOST_FAULTS, Run
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.model import Channel, Tier
from mnemo.core.text import fingerprint
from mnemo.db.archive import Record
from mnemo.db.database import Database
from mnemo.db.restoring import WORDING, RestoredRows, proof_of
from mnemo.gate.policy import Policy

# Other writers get the lock between batches, so these bound how long they wait.
BATCH_RECORDS = 2_000
BATCH_BYTES = 2_000_000


class Part:
    def __init__(self, run: Run, folder: str, memory: Record, db: Database) -> None:
        """Refuses a memory that takes nothing just now. Make it before the archive's own rules are restored."""
        self.run, self.folder, self.memory, self.db = run, folder, memory, db
        is_own = (db.agent, db.user) == (run.db.agent, run.db.user)
        self.policy = Policy(db)
        # Another agent's copy of the home's conditions is only as new as its last use.
        self._policies = [self.policy] if is_own else [self.policy, Policy(run.db)]
        self.rows = db.tables(RestoredRows)
        self.is_empty = self.rows.is_empty()
        with run.record(db) as change:
            self.keys = Keys(db, change, memory, self.is_empty, db.cipher if is_own else None)
        # From the archive's ids to what stands for them here.
        self.channels: dict[int, Channel] = {}
        self.messages: dict[int, int | None] = {}  # only those that are someone's source
        self.notes: dict[int, int] = {}

    def batches(self, kind: str) -> Iterator[list[Record]]:
        """The slow part, which needs no lock."""
        name, batch, size = f"{self.folder}/{kind}s.jsonl", [], 0
        for number, line in enumerate(self.run.reader.lines(name), start=1):
            try:
                batch.append(self._read(kind, parse(line)))
            except MnemoError as error:
                self.run.pass_over(f"{name}, line {number}", error)
            size += len(line)
            if number % BATCH_RECORDS == 0 or size >= BATCH_BYTES:
                self.run.advance(size)
                yield batch
                batch, size = [], 0
        self.run.advance(size)
        yield batch

    def glance(self, kind: str) -> Iterator[Record]:
        """Unchecked records, for looking ahead."""
        faults = 0
        for line in self.run.reader.lines(f"{self.folder}/{kind}s.jsonl"):
            try:
                record = parse(line)
            except MnemoError:
                if (faults := faults + 1) > MOST_FAULTS:  # `batches` names each, and stops here too
                    return
                continue
            if isinstance(record, dict):
                yield record

    def admitted(self, records: Iterable[Record], admit: Callable[[Record], Record | None]) -> list[Record]:
        found = []
        for record in records:
            try:
                if kept := admit(record):
                    found.append(kept)
            except NotKeptError as error:
                self.run.pass_over(self.folder, error)
        return found

    def check(self, *texts: object, app: str | None = None) -> None:
        """Refuses what a condition of this home forbids."""
        for policy in self._policies:
            policy.check("\n".join(text for text in texts if isinstance(text, str)), app)

    def channel(self, old: int) -> Channel:
        if old not in self.channels:
            raise NotKeptError("its channel is not in the archive")
        return self.channels[old]

    def _read(self, kind: str, found: Any) -> Record:
        found = self.keys.opened(kind, found)
        record = checked(found, FIELDS[kind]) | {"sealed": found["sealed"]}
        if kind == "proposal":
            check_proposal(record)
        elif isinstance(text := record.get("text"), str):
            record |= WORDING[kind](text) if kind in WORDING else {"fingerprint": fingerprint(text)}
        if kind == "note":
            record["revisions"] = [self._read("revision", each) for each in record["revisions"]]
            record["proof"] = _proof(record, found["text"]) if record["tier"] == Tier.PERMANENT else None
        return record


def _proof(note: Record, text_as_found: object) -> str:
    """Redaction may have changed the text. Any other change is what the chain is there to show."""
    is_clear = isinstance(note["text"], str) and not isinstance(note["salt"], bytes)
    if note["proof"] is None or (is_clear and note["proof"] != proof_of(note["salt"], text_as_found)):
        raise MnemoError("this permanent note has been altered")
    return proof_of(note["salt"], note["text"]) if is_clear else str(note["proof"])
