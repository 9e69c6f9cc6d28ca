"""The review queue: what the distiller proposed, and the person's decisions on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import Author, Decision, Message, Note, Outcome, Privacy, Proposal
from mnemo.core.refs import Id, Ids, message_id, parse_ids
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.gate.notes import NoteGate, draft
from mnemo.gate.routing import Route, Router
from mnemo.search.nearest import nearest_note

if TYPE_CHECKING:
    from mnemo.search.finder import Finder

DIALOGUE_RADIUS = 2


@dataclass(frozen=True, slots=True)
class ProposalDetail:
    proposal: Proposal
    dialogue: list[Message]  # around its latest source
    nearest: Note | None  # the note that it would replace, or else the one most like it
    channel: str  # where accepting it would put it


class Review:
    def __init__(self, db: Database, finder: Callable[[], "Finder"]) -> None:
        self._db, self._finder = db, finder

    def count(self) -> int:
        return self._db.proposals.count_waiting()

    def ids(self) -> list[int]:
        return self._db.proposals.waiting_ids()

    def waiting(self, offset: int = 0, limit: int | None = None) -> list[Proposal]:
        """The most valuable first, and the skipped last."""
        with self._db.reading():
            return self._db.proposals.waiting(self._db.proposals.waiting_ids(offset, limit))

    def detail(self, proposal_id: Id) -> ProposalDetail:
        db = self._db
        with db.reading():
            [proposal] = self._find([proposal_id])
            dialogue = db.conversations.around(message_id(proposal.sources[-1]), DIALOGUE_RADIUS)
            route = _route(Router(db), proposal, proposal.text, dialogue[0])
            if proposal.replaces is not None and route.channel.privacy != Privacy.PRIVATE:
                [old] = db.notes.get([proposal.replaces])
                return ProposalDetail(proposal, dialogue, old, old.channel)
        return ProposalDetail(proposal, dialogue, nearest_note(db, self._finder(), proposal.text), route.channel.name)

    def accept(self, ids: Ids, *, text: str | None = None, channel: str | None = None) -> Outcome:
        """Saves each as a note with its sources: in other words if `text` is given, elsewhere if `channel` is."""
        db = self._db
        with db.journal.record() as change:
            proposals = self._find(ids)
            if text is not None and len(proposals) != 1:
                raise MnemoError("a new text can be given to one proposal at a time")
            sources = db.conversations.messages([message_id(proposal.sources[-1]) for proposal in proposals])
            gate = NoteGate(db, change)
            notes: list[int] = []
            links: list[tuple[int, int]] = []
            for proposal, source in zip(proposals, sources, strict=True):
                words = proposal.text if text is None else text
                route = gate.router.chosen(change, channel) if channel else _route(gate.router, proposal, words, source)
                note = draft(
                    words, key=proposal.key, topic=proposal.topic, channel=channel, importance=proposal.importance
                )
                notes.append(gate.save(note, route, Author.DISTILLER)[0])
                links += [(notes[-1], message_id(ref)) for ref in proposal.sources]
                db.proposals.decide(change, [proposal.id], Decision.ACCEPTED, notes[-1])
            db.notes.link(change, links)
            where = "".join(
                f" as note {note.id} in {note.channel}" for note in db.notes.get(notes[:1]) if len(notes) == 1
            )
            return change.finish(f"Accepted {_name(proposals)}{where}", notes)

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

    def _find(self, ids: Ids) -> list[Proposal]:
        wanted = parse_ids(ids, "proposal")
        found = self._db.proposals.waiting(wanted)
        if missing := set(wanted) - {proposal.id for proposal in found}:
            raise NotFoundError(f"no waiting proposal has the id {min(missing)}")
        return found


def _route(router: Router, proposal: Proposal, text: str, source: Message) -> Route:
    return router.from_conversation(text, proposal.topic, source.channel)


def _name(proposals: Sequence[Proposal]) -> str:
    return f"proposal {proposals[0].id}" if len(proposals) == 1 else counted(len(proposals), "proposal")
