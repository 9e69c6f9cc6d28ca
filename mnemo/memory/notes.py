"""Reading, saving and changing notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mnemo.core.choices import choose
from mnemo.core.errors import EditedMeanwhileError, HeldForReviewError, MnemoError
from mnemo.core.model import Author, Change, Message, Note, Outcome, Revision, State, Tier, View
from mnemo.core.refs import Id, Ids, listed, message_id, parse_ids, unknown
from mnemo.core.retention import SOON_DAYS, spell_retention
from mnemo.core.text import counted, shorten
from mnemo.db.database import Database
from mnemo.db.notes import Outline
from mnemo.gate import clean
from mnemo.gate.policy import Policy
from mnemo.gate.projects import find_project
from mnemo.gate.routing import Origin, Router
from mnemo.gate.topics import guess_topic
from mnemo.memory.published import publications, what_stays

if TYPE_CHECKING:  # the gate loads with the first write, which keeps commands that only read quick
    from mnemo.db.publications import Publication
    from mnemo.gate.drafts import Draft

HISTORY_LENGTH = 20
SOURCES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class NoteDetail:
    note: Note
    sources: list[Message]  # the newest few that still exist
    sources_gone: int
    revisions: list[Revision]
    changes: list[Change]
    onchain: list["Publication"]


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, note_id: Id) -> Note:
        return self._db.notes.get([find_notes(self._db, [note_id])[0].id])[0]

    def many(self, ids: Sequence[int]) -> list[Note]:
        """Those that still exist, in the order given."""
        return self._db.notes.get(ids)

    def ids(self, view: View, offset: int = 0, limit: int | None = None) -> list[int]:
        return self._db.notes.ids(view, offset, limit)

    def page(self, view: View, offset: int = 0, limit: int | None = None) -> list[Note]:
        with self._db.reading():
            return self._db.notes.get(self.ids(view, offset, limit))

    def all(self, view: View) -> list[Note]:
        """Unlike a page, refuses a channel that does not exist."""
        if view.channel is not None:
            Router(self._db).get(view.channel)
        return self.page(view)

    def count_by_topic(self, state: State = State.ACTIVE, channel: str | None = None) -> dict[str, int]:
        return self._db.notes.count_by_topic(state, channel)

    def count(self, state: State = State.ACTIVE, channel: str | None = None) -> int:
        return sum(self.count_by_topic(state, channel).values())

    def detail(self, note_id: Id) -> NoteDetail:
        with self._db.reading():
            note = self.get(note_id)
            present = self._db.conversations.existing([message_id(ref) for ref in note.sources])
            return NoteDetail(
                note=note,
                sources=self._db.conversations.messages(present[-SOURCES_SHOWN:]),
                sources_gone=len(note.sources) - len(present),
                revisions=self._db.notes.revisions(note.id),
                changes=self._db.journal.of_note(note.id, HISTORY_LENGTH),
                onchain=publications(self._db, [note.id]),
            )

    def save(
        self,
        text: str,
        *,
        channel: str | None = None,
        key: str | None = None,
        topic: str | None = None,
        tier: str | None = None,
        pin: bool = False,
        sources: Ids = (),
        app: str | None = None,
        folder: str | None = None,
    ) -> Outcome:
        """`sources` are the refs of the messages that it rests on. `app` and `folder` say where it was written."""
        from mnemo.gate.drafts import draft

        note = draft(text, key=key, topic=topic, channel=channel, tier=choose(Tier, tier) if tier else None, pinned=pin)
        return save_note(self._db, note, Author.PERSON, sources, Origin(app, find_project(folder)))

    def edit(
        self,
        note_id: Id,
        text: str | None = None,
        *,
        key: str | None = None,
        topic: str | None = None,
        revision: int | None = None,
    ) -> Outcome:
        """Changes what is given. An empty key removes the key, and an empty topic lets mnemo pick one.

        With `revision`, a new text is refused if the note has been reworded since that revision was read.
        """
        from mnemo.gate.notes import NoteGate

        with self._db.journal.record() as change:
            note = self.get(note_id)
            require_active(note.id, note.state)
            new_text = note.text if text is None else clean.note(text)
            new_key = note.key if key is None else clean.label(key, "a key")
            new_topic = note.topic if topic is None else clean.topic(topic) or guess_topic(new_text, new_key)
            if new_text != note.text:
                if revision not in (None, note.revision):
                    raise EditedMeanwhileError(f'note {note.id} was changed meanwhile, to "{shorten(note.text, 120)}"')
                NoteGate(self._db, change).revise(note, new_text)
            if (new_key, new_topic) != (note.key, note.topic):
                Policy(self._db).check(f"{new_key or ''}\n{new_topic}")
            self._db.notes.update(change, [note.id], key=new_key, topic=new_topic)
            self._db.notes.update(change, [note.id] if change.id else [], vouched=True)
            return change.finish(f"Edited note {note.id}" if change.id else "Nothing changed", [note.id])

    def pin(self, ids: Ids, pinned: bool = True) -> Outcome:
        with self._db.journal.record() as change:
            chosen = [note.id for note in self._active(ids) if note.pinned != pinned]
            # The clock restarts, or a note that was pinned for long would expire the moment it is unpinned.
            self._db.notes.update(change, chosen, pinned=pinned, touched=change.time, vouched=True)
            return change.finish(f"{'Pinned' if pinned else 'Unpinned'} {name_notes(chosen)}", chosen)

    def promote(self, ids: Ids, tier: str | None = None) -> Outcome:
        """To the given tier, or else to the next: ephemeral, mutable, permanent. A permanent note stays so."""
        with self._db.journal.record() as change:
            notes = self._active(ids)
            lasting = all(note.tier != Tier.EPHEMERAL for note in notes)
            wanted = choose(Tier, tier) if tier else Tier.PERMANENT if lasting else Tier.MUTABLE
            chosen = [note for note in notes if note.tier != wanted]
            if fixed := [note.id for note in chosen if note.tier == Tier.PERMANENT]:
                raise MnemoError(f"note {fixed[0]} is permanent, and stays so; it can still be forgotten or erased")
            self._db.notes.set_tier(change, changed := [note.id for note in chosen], wanted)
            self._db.notes.update(change, changed, vouched=True, retention_days=None)
            return change.finish(f"Made {name_notes(changed)} {wanted}", changed)

    def renew(self, ids: Ids) -> Outcome:
        """Starts their retention afresh."""
        with self._db.journal.record() as change:
            chosen = [note.id for note in self._active(ids)]
            self._db.notes.update(change, chosen, touched=change.time, vouched=True)
            return change.finish(f"Renewed {name_notes(chosen)}", chosen)

    def expiring(self, days: int = SOON_DAYS) -> list[int]:
        """The ids of the notes that expire within so many days, the soonest first."""
        return self._db.notes.expiring(days)

    def key_families(self) -> dict[str, int]:
        """How many active notes each family has: `user` for `user-leif-1`."""
        return self._db.notes.count_by_family()

    def move(self, ids: Ids, channel: str) -> Outcome:
        with self._db.journal.record() as change:
            notes = self._active(ids)
            router = Router(self._db)
            is_new = router.find(channel) is None
            target = router.chosen(change, channel).channel
            chosen = [note.id for note in notes if note.channel != target.id]
            self._db.notes.update(change, chosen, channel=target.id, touched=change.time, vouched=True)
            self._db.notes.update(change, chosen, routed="moved by hand")
            made = f", a new channel that keeps notes {spell_retention(target.retention_days)}" if is_new else ""
            return change.finish(f"Moved {name_notes(chosen)} to {target.name}{made}", chosen)

    def forget(self, ids: Ids, by_agent: bool = False) -> Outcome:
        with self._db.journal.record() as change:
            notes = find_notes(self._db, ids)
            chosen = [note.id for note in notes if note.state != State.FORGOTTEN]
            if notes and not chosen:
                return change.finish(f"Had already forgotten {name_notes([note.id for note in notes])}")
            self._db.notes.update(change, chosen, state=State.FORGOTTEN, state_reason=None)
            summary = f"Forgot {name_notes(chosen)}{' for an agent' * by_agent}"
            return change.finish(summary + what_stays(self._db, chosen), chosen)

    def restore(self, ids: Ids) -> Outcome:
        """Brings back forgotten or archived notes with a fresh clock, and reopens their channels if need be."""
        with self._db.journal.record() as change:
            notes = [note for note in find_notes(self._db, ids) if note.state != State.ACTIVE]
            chosen = [note.id for note in notes]
            self._db.notes.update(
                change, chosen, state=State.ACTIVE, state_reason=None, touched=change.time, vouched=True
            )
            self._db.channels.update(change, {note.channel for note in notes}, archived=False, merged_into=None)
            return change.finish(f"Restored {name_notes(chosen)}", chosen)

    def archive_expired(self) -> Outcome:
        if not self._db.notes.expired():  # the usual case takes no lock
            return Outcome("No note had expired", None)
        with self._db.journal.record(automatic=True) as change:
            expired = self._db.notes.expired()
            self._db.notes.update(change, expired, state=State.ARCHIVED, state_reason="its retention ran out")
            return change.finish(f"Archived {counted(len(expired), 'expired note')}", expired)

    def keep_to_cap(self, cap: int) -> Outcome:
        """Archives the least important and least used of the notes that were saved with no person's say."""
        if len(self._db.notes.unvouched()) <= cap:
            return Outcome("Within the cap", None)
        with self._db.journal.record(automatic=True) as change:
            weakest = self._db.notes.unvouched()[: -cap or None]
            self._db.notes.update(change, weakest, state=State.ARCHIVED, state_reason="it made room under the cap")
            return change.finish(f"Archived {counted(len(weakest), 'note')} over the cap of {cap:,}", weakest)

    def _active(self, ids: Ids) -> list[Outline]:
        notes = find_notes(self._db, ids)
        for note in notes:
            require_active(note.id, note.state)
        return notes


def save_note(
    db: Database, note: "Draft", author: Author, sources: Ids, origin: Origin, revises: Note | None = None
) -> Outcome:
    """Raises HeldForReviewError once a note that needs a person is safely in the queue."""
    from mnemo.gate.notes import NoteGate

    with db.journal.record() as change:
        cited, gate = find_messages(db, sources), NoteGate(db, change, origin)
        route = gate.route(replace(note, channel=revises.channel) if revises else note, cited)
        pin = gate.pin_at_stake(note, route, revises) if author == Author.AGENT else None
        doubt = note.flag if gate.needs_review(note) else f"would change note {pin}, which is pinned" * bool(pin)
        if not doubt:
            note_id, saved = gate.save(note, route, author, vouched=author == Author.PERSON, revises=revises)
            db.notes.link(change, [(note_id, message_id(message.ref)) for message in cited])
            by = " for an agent" * (author == Author.AGENT)
            return change.finish(f"{saved.value} note {note_id} in {db.notes.get([note_id])[0].channel}{by}", [note_id])
        proposal, _ = gate.queue(note, route, author, doubt, cited, pin)
        change.finish(f"Held a note for review as proposal {proposal}")
    raise HeldForReviewError(f"it waits in Review as proposal {proposal}, since it {doubt}")


def find_notes(db: Database, ids: Ids) -> list[Outline]:
    """All of the notes, or an error that names the first unknown id."""
    wanted = parse_ids(ids, "note")
    found = {note.id: note for note in db.notes.outlines(wanted)}
    for note_id in wanted:
        if note_id not in found:
            raise unknown("note", note_id)
    return [found[note_id] for note_id in wanted]


def find_messages(db: Database, refs: Ids) -> list[Message]:
    wanted = list(dict.fromkeys(map(message_id, listed(refs))))
    found = db.conversations.messages(wanted) if wanted else []
    if missing := set(wanted) - {message_id(message.ref) for message in found}:
        raise unknown("message", min(missing))
    return found


def require_active(note_id: int, state: str) -> None:
    if state != State.ACTIVE:
        raise MnemoError(f"note {note_id} is {state}: restore it first")


def name_notes(ids: Sequence[int]) -> str:
    return f"note {ids[0]}" if len(ids) == 1 else counted(len(ids), "note")
