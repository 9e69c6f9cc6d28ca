"""Chooses what an agent is told: the pins, and what bears on its prompt."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mnemo.config.settings import SettingsFile
from mnemo.core import frame
from mnemo.core.errors import MnemoError
from mnemo.core.model import Decision, Message, Note, State, View, Where
from mnemo.core.refs import message_id, ref_of
from mnemo.db.database import Database
from mnemo.gate.policy import why_off
from mnemo.gate.routing import NOWHERE, Origin
from mnemo.recall.context import Context
from mnemo.recall.situation import KEPT_TO_ITS_CHANNEL, Situation
from mnemo.search.english import CHATTER
from mnemo.search.query import Query, telling
from mnemo.search.scope import select

if TYPE_CHECKING:
    from mnemo.search.evidence import Hit
    from mnemo.search.finder import Finder

MOST_NOTES, MOST_MESSAGES = 8, 4
_CONSIDERED = 24
_FEW_NOTES = 500
_MOST_LISTED = 500  # pins, or notes of a key family
_PINS_FIRST = 0.6  # of the budget, when relevant notes want room too


@dataclass(frozen=True, slots=True)
class Recalled:
    context: str  # empty when there is nothing to say
    tokens: int
    notes: list[Note]
    messages: list[Message]
    why: dict[str, str]  # by ref: why each was given
    left_out: dict[str, str]  # and why the closest of the others were not
    off: str | None = None  # why nothing is recalled at all


@dataclass(slots=True)
class _Choice:
    wanted: list[Note | Message] = field(default_factory=list)
    why: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    extras: list[str] = field(default_factory=list)  # what is in the context besides notes and messages


class Recall:
    def __init__(self, db: Database, settings: SettingsFile, finder: Callable[[], "Finder"]) -> None:
        self._db, self._settings, self._finder = db, settings, finder

    def recall(
        self,
        query: str,
        where: Where,
        *,
        key: str | None = None,
        prefix: str | None = None,
        budget: int | None = None,
        given: Collection[str] = (),
        preview: bool = False,
        origin: Origin = NOWHERE,
        context: Context | None = None,
    ) -> Recalled:
        """A key goes before a prefix, and a prefix before the query. What is in `given` is not repeated.

        A note that is recalled counts as used, which restarts its retention, unless this is a preview. A `context`
        that already holds something takes the place of the budget.
        """
        budget = self._settings.current.recall_budget if budget is None else budget
        if budget < 0:
            raise MnemoError("the budget cannot be negative")
        db, selection, context = self._db, select(self._db, where), context or Context(budget)
        if off := why_off(db):
            return Recalled("", 0, [], [], {}, {}, off)
        situation = Situation(db, query, where, origin)
        if key or prefix:
            ids = db.selector.page_of_notes(selection, 0, _MOST_LISTED, View(key=key or None, prefix=prefix))
            choice, pins = _Choice([note for note in db.notes.get(ids) if not situation.is_over(note)]), []
            choice.why = {ref_of(note): "its key" for note in choice.wanted}
        else:
            choice = self._relevant(query, where, situation, given)
            pins = db.notes.get(db.selector.pinned(selection, _MOST_LISTED))
            pins = [pin for pin in pins if not situation.is_over(pin)]
            style = f"style:{situation.channel.name}"
            if situation.style and style not in given and context.add("Preferred style", situation.style):
                choice.why[style] = "the channel in force"
                choice.extras.append(style)
        for pin in pins:
            choice.why[ref_of(pin)] = "pinned"
            choice.left_out.pop(ref_of(pin), None)
        recalled = _pack(context, choice, [pin for pin in pins if ref_of(pin) not in given], query, given)
        if recalled.notes and not preview:
            db.notes.count_use([note.id for note in recalled.notes])
        return recalled

    def _relevant(self, query: str, where: Where, situation: Situation, given: Collection[str]) -> _Choice:
        choice = _Choice()
        if CHATTER.issuperset(telling(Query.parse(query).words)):
            return choice
        found = self._finder().search(query, where, _CONSIDERED, _CONSIDERED)
        has_few_notes = self._db.notes.count_active() < _FEW_NOTES

        def choose(items: Sequence[Note | Message], most: int, barred: dict[str, str]) -> None:
            for item in items:
                ref, hit = ref_of(item), found.hits[ref_of(item)]
                if not _is_relevant(hit, isinstance(item, Note), has_few_notes):
                    choice.left_out[ref] = "too little in common with the prompt"
                elif reason := barred.get(ref) or (situation.bars(item) if most else "better ones came first"):
                    choice.left_out[ref] = reason
                else:
                    most -= ref not in given
                    choice.wanted.append(item)
                    choice.why[ref] = hit.summary

        choose(found.notes, MOST_NOTES, {})
        choose(found.messages, MOST_MESSAGES, self._barred(found.messages, query, choice, situation))
        return choice

    def _barred(self, messages: Sequence[Message], query: str, choice: _Choice, situation: Situation) -> dict[str, str]:
        """A message must not bring back what was forgotten or corrected as a note."""
        db, refs = self._db, {message_id(message.ref): message.ref for message in messages}
        barred, seen = {}, {query.strip().casefold()}
        for message in messages:
            if message.text.casefold() in seen:
                barred[message.ref] = "it only repeats the prompt, or another message"
            elif message.text.endswith("?") and not re.search(r"[.!\n]\s", message.text):
                barred[message.ref] = "it only asks"
            seen.add(message.text.casefold())
        for _, source in db.proposals.drawn_from(refs, [Decision.OUTDATED]):
            barred[refs[source]] = "something newer was said"
        citing = db.notes.citing(refs)
        notes = {note.id: note for note in db.notes.get([note_id for note_id, _ in citing])}
        for note_id, source in citing:
            note = notes[note_id]
            if note.state != State.ACTIVE or note.revision > 1:
                fate = "revised" if note.state == State.ACTIVE else note.state
                barred[refs[source]] = f"note {note.id}, which came from it, was {fate}"
            elif situation.is_guarded(note):
                barred[refs[source]] = "a note that came from it is private or encrypted"
            elif ref_of(note) in choice.why or note.pinned:
                barred[refs[source]] = f"note {note.id} says it"
            elif choice.left_out.get(ref_of(note)) == KEPT_TO_ITS_CHANNEL:
                barred[refs[source]] = KEPT_TO_ITS_CHANNEL
        return barred


def _is_relevant(hit: "Hit", is_note: bool, has_few_notes: bool) -> bool:
    """Search returns its best, however poor. Recall is unasked for, so it needs enough in common with the prompt.

    The more texts there are, the more of them match by chance, and there are far more messages than notes.
    """
    if hit.similarity is None:
        return hit.coverage >= (0.25 if is_note else 0.45)
    return hit.similarity + hit.coverage / 2 >= (0.5 if not is_note else 0.36 if has_few_notes else 0.4)


def _pack(context: Context, choice: _Choice, pins: list[Note], query: str, given: Collection[str]) -> Recalled:
    taken: dict[str, Note | Message] = {}

    def take(items: Sequence[Note | Message], reserve: int = 0) -> None:
        for item in items:
            heading = "Messages" if isinstance(item, Message) else "Pinned notes" if item.pinned else "Notes"
            ref = ref_of(item)
            if ref not in taken and ref not in given and context.add_item(heading, item, query, reserve):
                taken[ref] = item

    notes = [item for item in choice.wanted if isinstance(item, Note)]
    take(pins, int(context.room * (1 - _PINS_FIRST)) if notes else 0)
    take([*notes, *pins, *choice.wanted])
    unfitted = {
        ref: "given before" if ref in given else "no room in the budget"
        for ref in choice.why
        if ref not in (*taken, *choice.extras)
    }
    return Recalled(
        context=context.text,
        tokens=frame.tokens(context.text),
        notes=[item for item in taken.values() if isinstance(item, Note)],
        messages=[item for item in taken.values() if isinstance(item, Message)],
        why={ref: choice.why[ref] for ref in (*choice.extras, *taken)},
        left_out=unfitted | choice.left_out,
    )
