"""Does what one statement calls for: a new source, a place in the queue, or nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mnemo.core import clock, limits
from mnemo.core.model import PERSONAL, Kind, Message, Note
from mnemo.core.refs import message_id
from mnemo.db.database import Database
from mnemo.db.proposals import NewProposal
from mnemo.distill.known import OPEN, Exact, Known, Nearby, Standing
from mnemo.distill.naming import possible_keys
from mnemo.distill.statements import Statement
from mnemo.facts import fact_key
from mnemo.gate.drafts import Draft, draft
from mnemo.gate.routing import DEFAULT, Router
from mnemo.screening import screen

if TYPE_CHECKING:
    from mnemo.embedding.encoder import Encoder

_DATED_SOURCES = 50  # of a note's latest


@dataclass(frozen=True, slots=True)
class Candidate:
    message: Message
    statement: Statement
    note: Draft
    said: int
    flag: str | None
    near: Nearby


class Proposer:
    def __init__(self, db: Database, encoder: Callable[[], "Encoder | None"]) -> None:
        self._db, self._known = db, Known(db, encoder)
        self.queued: set[int] = set()  # the proposals that it has added and that still stand

    def prepare(self, found: Sequence[tuple[Message, Statement]]) -> list[Candidate]:
        """The slow part, which needs no lock."""
        notes = [draft(statement.text, key=statement.key, topic=statement.topic) for _, statement in found]
        candidates = []
        for (message, statement), note, near in zip(found, notes, self._known.nearby(notes), strict=True):
            in_message = screen(message.text[: limits.NOTE_CHARS])
            flag = note.flag or (in_message and f"is from a message that looks like prompt injection ({in_message})")
            said = clock.now() if message.time is None else clock.from_datetime(message.time)
            candidates.append(Candidate(message, statement, note, said, flag, near))
        return candidates

    def propose(self, candidates: Sequence[Candidate], router: Router) -> None:
        exact = Exact(self._db, [each.note for each in candidates])
        for each in candidates:
            self._propose(each, self._known.standing(each.note, each.near, exact), router)

    def _propose(self, new: Candidate, standing: Standing, router: Router) -> None:
        db, source = self._db, message_id(new.message.ref)
        if standing.unwanted or "[redacted]" in new.note.text:
            return
        overtaken = any(rival.said > new.said for rival in standing.rivals)  # history can arrive out of order
        if standing.in_note:
            db.notes.link(None, [(standing.in_note.id, source)])
        elif old := standing.in_proposal:
            db.proposals.repeat(old.id, source, new.said)
        elif standing.archived and (overtaken or new.said <= self._last_said(standing.archived)):
            db.notes.link(None, [(standing.archived.id, source)])
        else:
            revised = next((note for note in standing.revisable if _may_revise(new, note, router)), None)
            overtaken = overtaken or bool(revised and revised.sources and self._last_said(revised) > new.said)
            self._queue(new, revised, overtaken)
        if not (overtaken or new.flag):
            self._outdate([rival.id for rival in standing.rivals if rival.decision in OPEN])

    def _queue(self, new: Candidate, revised: Note | None, overtaken: bool) -> None:
        """What is overtaken is recorded too, since its date may overtake something older still."""
        db, note = self._db, new.note
        earlier = db.proposals.with_fingerprint(note.fingerprint)
        if earlier and overtaken:
            return
        if earlier:
            db.proposals.renew(proposal_id := earlier.id, new.said)
        else:
            is_older = revised and not revised.sources and clock.from_datetime(revised.updated) > new.said
            proposal = NewProposal(
                *(note.text, note.fingerprint, self._key(note, revised), note.topic),
                *(new.statement.importance, new.statement.confidence, new.said),
                kind=Kind.FLAGGED if new.flag else Kind.NOTE,
                replaces=revised.id if revised else None,
                reason=new.flag or ("was said before the note that it would revise was written" if is_older else None),
            )
            proposal_id = db.proposals.add(proposal)
        db.proposals.link(proposal_id, message_id(new.message.ref))
        self.queued.add(proposal_id)
        self._outdate([proposal_id] * overtaken)

    def _outdate(self, ids: list[int]) -> None:
        if ids:
            self._db.proposals.outdate(ids)
            self.queued.difference_update(ids)

    def _last_said(self, note: Note) -> int:
        """When the user last said it, or else when it was written."""
        latest = sorted(map(message_id, note.sources))[-_DATED_SOURCES:]
        times = [message.time for message in self._db.conversations.messages(latest) if message.time]
        return clock.from_datetime(max(times, default=note.updated))

    def _key(self, note: Draft, revised: Note | None) -> str:
        key = note.key or (revised and revised.key)
        return key or next(filter(self._db.proposals.is_key_free, possible_keys(note.text, note.topic)))


def _may_revise(new: Candidate, note: Note, router: Router) -> bool:
    """One project's way of working does not replace another's."""
    places = {router.follow(router.get(name)) for name in (note.channel, new.message.channel)}
    common = any(channel.purpose in (DEFAULT, PERSONAL) for channel in places)
    return len(places) == 1 or common or fact_key(note.text) is not None
