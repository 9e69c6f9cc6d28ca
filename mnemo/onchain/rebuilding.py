"""Brings the notes on the chain into the store. Like an import, it never changes a note or revives a forgotten one."""

from dataclasses import dataclass, field

from mnemo.algorand import Account, ChainNote
from mnemo.core import clock
from mnemo.core.errors import LockedError, MnemoError, StorageError
from mnemo.core.model import Author, Note, State, Tier
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.db.publications import Publications
from mnemo.gate import clean
from mnemo.gate.drafts import Draft, draft
from mnemo.gate.notes import NoteGate
from mnemo.gate.policy import Policy


@dataclass(slots=True)
class Rebuilt:
    notes: list[int] = field(default_factory=list)  # the new ones
    known: int = 0
    proposals: int = 0  # wait in Review instead
    skipped: list[str] = field(default_factory=list)  # the reasons
    rounds_behind: int = 0
    change: int | None = None

    @property
    def summary(self) -> str:
        more = {
            f"{self.known:,} already here": self.known,
            f"{self.proposals:,} to review": self.proposals,
            f"{len(self.skipped):,} skipped": self.skipped,
            f"the indexer is {counted(self.rounds_behind, 'round')} behind": self.rounds_behind,
        }
        added = f"Rebuilt {counted(len(self.notes), 'note')} from the chain"
        return "; ".join([added, *(line for line, number in more.items() if number)])


def rebuild(db: Database, account: Account, channel: str | None) -> Rebuilt:
    Policy(db)  # refuses at once if nothing can be taken
    channel = None if channel is None else clean.channel_name(channel)
    if not db.unlocked and any(each.encrypted for each in db.channels.all()):
        raise LockedError  # a locked note would not be recognised, and would come back in the clear
    ledger, found = account.ledger(), account.read_notes()
    report = Rebuilt(skipped=[f"{each.name}: {each.reason}" for each in found.bad], rounds_behind=found.rounds_behind)
    drafts = []
    # Permanent ones first: if a key has both, the asset is what the note was before it was promoted.
    for each in sorted(found.notes, key=lambda each: not each.permanent):
        tier, written = Tier.PERMANENT if each.permanent else Tier.MUTABLE, clock.from_datetime(each.time)
        try:
            drafts.append((each, draft(each.text, key=each.key, channel=channel, tier=tier, written=written)))
        except MnemoError as error:
            report.skipped.append(f"{each.key}: {error}")

    live = account.assets()
    with db.journal.record() as change:
        db.tables(Publications).record_destroyed(ledger, live)
        rebuilder = _Rebuilder(db, NoteGate(db, change), ledger, report)
        for each, note in drafts:
            try:
                rebuilder.take(each, note)
            except StorageError:
                raise
            except MnemoError as error:
                report.skipped.append(f"{each.key}: {error}")
        report.change = change.finish(report.summary).change
    return report


class _Rebuilder:
    def __init__(self, db: Database, gate: NoteGate, ledger: str, report: Rebuilt) -> None:
        self._db, self._gate, self._ledger, self._report = db, gate, ledger, report
        self._table = db.tables(Publications)

    def take(self, found: ChainNote, note: Draft) -> None:
        """Raises the reason if it is skipped."""
        seen = self._table.of_key(found.key, found.permanent)
        seen = seen if seen and seen.ledger == self._ledger else None
        if local := self._local(note, seen.note if seen else None):
            # What this store did itself is newer than what a lagging indexer shows.
            if not (seen and seen.note and self._report.rounds_behind):
                self._link(found, note, local)
            if local.state == State.FORGOTTEN:
                raise MnemoError(f"note {local.id} is forgotten")
            if local.text != note.text:
                raise MnemoError(f"note {local.id} has other words, and was left as it is")
            self._report.known += 1
            return
        route = self._gate.route(note)
        if not self._gate.unknown([(note, route)]):
            raise MnemoError("it was forgotten or erased here, or is here under another key")
        if self._gate.needs_review(note):
            self._report.proposals += self._gate.queue(note, route, Author.IMPORT, note.flag or "")[1]
        else:
            [added] = self._db.notes.get(self._gate.add_imported([(note, route)]))
            self._link(found, note, added)
            self._report.notes.append(added.id)

    def _local(self, note: Draft, linked: int | None) -> Note | None:
        """The note that it was published from, or else the one that has its key."""
        if linked is not None:
            return self._db.notes.get([linked])[0]
        holders = [
            each
            for each in self._db.notes.with_keys([note.key or ""])
            if each.state == State.ACTIVE or each.fingerprint == note.fingerprint
        ]
        holders.sort(key=lambda each: (each.fingerprint != note.fingerprint, each.state != State.ACTIVE))
        return self._db.notes.get([holders[0].id])[0] if holders else None

    def _link(self, found: ChainNote, note: Draft, local: Note) -> None:
        self._table.record(
            *(self._ledger, found.key, found.permanent, local),
            time=clock.from_datetime(found.time),
            asset=found.asset_id,
            transaction=found.transactions[0],
            same_words=local.text == note.text,
        )
