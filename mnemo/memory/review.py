"""The review queue: what waits for a person, and their decisions on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotFoundError, NotKeptError
from mnemo.core.model import Author, Decision, Kind, Message, Note, Outcome, Proposal, Tier
from mnemo.core.refs import Id, Ids, message_id, parse_ids
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.turns import Turns
from mnemo.gate.drafts import draft
from mnemo.gate.notes import NoteGate
from mnemo.gate.policy import why_off
from mnemo.gate.routing import Route, Router
from mnemo.memory import sharing
from mnemo.memory.supersede import DUPLICATE, REPLACED, is_protected, supersede
from mnemo.search.nearest import nearest_note

if TYPE_CHECKING:
    from mnemo.search.finder import Finder

DIALOGUE_RADIUS = 2
CONFIDENT = 0.8
_ACCEPTED_A_TURN, _HELD_ACCEPTED = 100, 1_000  # unasked: in one transaction, and in one run
_OF_DOCUMENTS = (Kind.PROFILE, Kind.TRAIT)
_OF_PAIRS = {Kind.DUPLICATE: DUPLICATE, Kind.REPLACEMENT: REPLACED}


class DocumentProposals(Protocol):
    def preview(self, proposal: Proposal) -> tuple[str, str]:
        """The file's name, and a unified diff of what accepting would do to it as it is now."""

    def apply(self, change: Recorder, proposal: Proposal, text: str | None) -> None: ...


@dataclass(frozen=True, slots=True)
class ProposalDetail:
    proposal: Proposal
    dialogue: list[Message]  # around its latest source, if it has one
    nearest: Note | None  # the note that it would replace, or else the one most like it
    channel: str  # where accepting it would put it: a channel, a file, or shared memory
    diff: str | None = None  # of a file


class Review:
    def __init__(
        self, db: Database, finder: Callable[[], "Finder"], documents: Callable[[], DocumentProposals]
    ) -> None:
        self._db, self._finder, self._documents = db, finder, documents

    def count(self) -> int:
        return self._db.proposals.count_waiting()

    def ids(self, kind: Kind | None = None) -> list[int]:
        return self._db.proposals.waiting_ids(kind=kind)

    def waiting(self, offset: int = 0, limit: int | None = None) -> list[Proposal]:
        """The most valuable first, and the skipped last."""
        with self._db.reading():
            return self._db.proposals.waiting(self._db.proposals.waiting_ids(offset, limit))

    def count_held(self) -> int:
        """The weaker proposals that the queue had no room for."""
        return self._db.proposals.count_held()

    def more(self, count: int = 100) -> Outcome:
        """Brings the best of the held proposals into the queue."""
        with self._db.journal.record() as change:
            self._db.proposals.decide(change, ids := self._db.proposals.best_held(count), Decision.WAITING)
            return change.finish(f"Added {counted(len(ids), 'held proposal')} to the queue")

    def detail(self, proposal_id: Id) -> ProposalDetail:
        db = self._db
        with db.reading():
            [proposal] = self._find([proposal_id])
            latest = proposal.sources[-1:]
            dialogue = [each for ref in latest for each in db.conversations.around(message_id(ref), DIALOGUE_RADIUS)]
            if proposal.kind in _OF_DOCUMENTS:
                return ProposalDetail(proposal, dialogue, None, *self._documents().preview(proposal))
            if proposal.kind == Kind.SHARE:
                return ProposalDetail(proposal, dialogue, None, "shared memory")
            route = self._route(Router(db), proposal, proposal.text)
            if old := self._replaced(proposal, route):
                return ProposalDetail(proposal, dialogue, old, old.channel)
        return ProposalDetail(proposal, dialogue, nearest_note(db, self._finder(), proposal.text), route.channel.name)

    def accept(self, ids: Ids, *, text: str | None = None, channel: str | None = None) -> Outcome:
        """Does what each proposes: in other words if `text` is given, and elsewhere if `channel` is."""
        db = self._db
        with db.journal.record() as change:
            proposals = self._find(ids)
            if text is not None and len(proposals) != 1:
                raise MnemoError("a new text can be given to one proposal at a time")
            notes = []
            if of_notes := list(filter(_makes_a_note, proposals)):
                gate = NoteGate(db, change)
                notes = [self._save(gate, change, each, text, channel) for each in of_notes]
            where = "".join(f" as note {each.id} in {each.channel}" for each in db.notes.get(notes[:1]))
            self._share([each for each in proposals if each.kind == Kind.SHARE], change, text)
            for proposal in proposals:
                if proposal.kind in _OF_PAIRS:
                    self._settle(proposal, change, text)
            # Files come last, since a refusal cannot roll them back.
            for proposal in proposals:
                if proposal.kind in _OF_DOCUMENTS:
                    self._documents().apply(change, proposal, text)
            db.proposals.decide(change, [each.id for each in proposals if not _makes_a_note(each)], Decision.ACCEPTED)
            return change.finish(f"Accepted {_name(proposals)}{where * (len(proposals) == 1)}", notes)

    def accept_all(self, *, text: str | None = None, channel: str | None = None) -> Outcome:
        """All but flagged text and suggestions to share, which each need a look."""
        with self._db.writing():
            ids = [each.id for each in self.waiting() if not each.needs_a_look]
            return self.accept(ids, text=text, channel=channel)

    def accept_confident(self) -> Outcome:
        """New distilled facts, where the agent's or the channel's `auto_accept` allows. Revisions always wait."""
        db, notes, turns = self._db, list[int](), Turns(self._db)
        outcome = Outcome("Nothing is accepted unasked", None)
        ids = self._confident()
        for start in range(0, len(ids), _ACCEPTED_A_TURN):
            with turns.writing(), db.journal.record(automatic=True) as change:
                gate, saved = NoteGate(db, change), list[int]()
                for proposal in db.proposals.undecided(ids[start : start + _ACCEPTED_A_TURN]):
                    if self._may_go_unasked(proposal, gate.router):  # it was chosen without the lock
                        with suppress(NotKeptError):
                            saved.append(self._save(gate, change, proposal, vouched=False))
                outcome = change.finish(f"Accepted {counted(len(saved), 'confident proposal')} unasked", saved)
            notes += saved
        return replace(outcome, notes=tuple(notes))

    def reject(self, ids: Ids) -> Outcome:
        """The same statement is never proposed again."""
        with self._db.journal.record() as change:
            proposals = self._find(ids)
            self._db.proposals.decide(change, [proposal.id for proposal in proposals], Decision.REJECTED)
            return change.finish(f"Rejected {_name(proposals)}")

    def skip(self, ids: Ids) -> Outcome:
        """Sends them to the back of the queue."""
        with self._db.journal.record() as change:
            proposals = self._find(ids)
            self._db.proposals.send_to_back(change, [proposal.id for proposal in proposals])
            return change.finish(f"Skipped {_name(proposals)}")

    def _confident(self) -> list[int]:
        """A full queue does not keep back what would not have stayed in it, so the best of the held count too."""
        db, router = self._db, Router(self._db)
        if why_off(db) or not (db.scope.agent().auto_accept or any(each.auto_accept for each in router.channels)):
            return []
        undecided = db.proposals.undecided(db.proposals.waiting_ids() + db.proposals.best_held(_HELD_ACCEPTED))
        return [each.id for each in undecided if self._may_go_unasked(each, router)]

    def _may_go_unasked(self, proposal: Proposal, router: Router) -> bool:
        is_plain = (proposal.kind, proposal.author, proposal.skipped) == (Kind.NOTE, Author.DISTILLER, False)
        if not is_plain or proposal.confidence < CONFIDENT:
            return False
        db, channel = self._db, self._route(router, proposal, proposal.text).channel
        return (channel.auto_accept or db.scope.agent().auto_accept) and (db.unlocked or not channel.encrypted)

    def _save(
        self,
        gate: NoteGate,
        change: Recorder,
        proposal: Proposal,
        text: str | None = None,
        channel: str | None = None,
        vouched: bool = True,
    ) -> int:
        db, words, tier = self._db, proposal.text if text is None else text, proposal.details.get("tier")
        route = gate.router.chosen(change, channel) if channel else self._route(gate.router, proposal, words)
        note = draft(words, key=proposal.key, topic=proposal.topic, channel=channel, tier=tier and Tier(tier))
        # Dated by when it was said, so that the order of accepting never decides which of two facts is the newer.
        note = replace(
            note, importance=proposal.importance, written=min(clock.from_datetime(proposal.said), change.time)
        )
        old = None if channel else self._replaced(proposal, route)
        if old and old.tier != Tier.PERMANENT:
            if old.text != note.text:
                gate.revise(old, note.text)
            db.notes.update(change, [note_id := old.id], vouched=True)
        else:
            fresh = replace(note, key=None, own_key=None) if old else note  # a permanent note keeps its key
            note_id = gate.save(fresh, route, proposal.author, vouched)[0]
        db.notes.link(change, [(note_id, message_id(ref)) for ref in proposal.sources])
        db.proposals.decide(change, [proposal.id], Decision.ACCEPTED, note_id)
        return note_id

    def _share(self, proposals: Sequence[Proposal], change: Recorder, text: str | None) -> None:
        if proposals:
            with self._db.shared.journal.record() as other_half:
                notes = [sharing.share(self._db, other_half, text or each.text, each.topic) for each in proposals]
                other_half.finish(f"A user shared {counted(len(notes), 'note')}")
            self._db.proposals.decide(change, [each.id for each in proposals], Decision.ACCEPTED)
            change.link(other_half)

    def _settle(self, proposal: Proposal, change: Recorder, text: str | None) -> None:
        db = self._db
        if not db.proposals.waiting([proposal.id]):  # an earlier one of this batch has archived one of its notes
            return
        dropped, kept = db.notes.get([proposal.replaces or 0, proposal.about or 0])
        if is_protected(dropped):
            raise MnemoError(f"note {dropped.id} is pinned or permanent now; reject proposal {proposal.id} instead")
        supersede(db, change, [(dropped, kept)], _OF_PAIRS[proposal.kind])
        if text is not None and text != kept.text:
            NoteGate(db, change).revise(kept, draft(text).text)

    def _route(self, router: Router, proposal: Proposal, text: str) -> Route:
        meant = [each for each in router.channels if each.id == proposal.details.get("channel")]
        if meant and (router.follow(meant[0]).guarded or not router.follow(meant[0]).archived):
            return Route(router.follow(meant[0]), "as it was meant to")
        for source in self._db.conversations.messages([message_id(ref) for ref in proposal.sources[-1:]]):
            return router.from_conversation(text, proposal.topic, source.channel)
        return router.by_content(text, proposal.topic)

    def _replaced(self, proposal: Proposal, route: Route) -> Note | None:
        """What is meant for a guarded channel must not revise a note outside it."""
        for old in self._db.notes.get([proposal.replaces] if proposal.replaces else []):
            if proposal.kind in _OF_PAIRS or not route.channel.guarded or old.channel == route.channel.name:
                return old
        return None

    def _find(self, ids: Ids) -> list[Proposal]:
        wanted = parse_ids(ids, "proposal")
        found = self._db.proposals.waiting(wanted)
        if missing := set(wanted) - {proposal.id for proposal in found}:
            raise NotFoundError(f"no waiting proposal has the id {min(missing)}")
        return found


def _makes_a_note(proposal: Proposal) -> bool:
    return proposal.kind in (Kind.NOTE, Kind.REVISION, Kind.FLAGGED)


def _name(proposals: Sequence[Proposal]) -> str:
    return f"proposal {proposals[0].id}" if len(proposals) == 1 else counted(len(proposals), "proposal")
