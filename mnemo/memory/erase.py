"""Erasing for good. Unlike forgetting, it cannot be undone."""

from dataclasses import dataclass

from mnemo.core.model import EVERYONE, LOCKED, Note
from mnemo.core.refs import Ids, conversation_id, kind_of, listed, message_id, message_ref, unknown
from mnemo.core.text import counted, fingerprint
from mnemo.core.words import query_terms
from mnemo.db.database import Database
from mnemo.db.vectors import KINDS
from mnemo.facts import gist
from mnemo.memory.conversations import find_conversation
from mnemo.memory.notes import find_notes
from mnemo.memory.published import what_stays

_CHECKED = 100  # notes whose text is looked for elsewhere afterwards


@dataclass(frozen=True, slots=True)
class ErasePlan:
    notes: list[int]  # those asked for, and any other note with the same text
    messages: list[int]  # those asked for by ref
    sources: list[int]  # the notes' source messages, and those that repeat a note in the same conversations
    shared: list[int]  # the copies that this user put in shared memory
    stays: str  # what no erase reaches, as the end of a sentence

    def describe(self, with_sources: bool) -> str:
        counts = {
            "note": len(self.notes),
            "shared note": len(self.shared),
            "message": len(self.messages) + with_sources * len(self.sources),
        }
        return " and ".join(counted(number, noun) for noun, number in counts.items() if number) or "nothing"


@dataclass(frozen=True, slots=True)
class Erased:
    summary: str
    notes: list[int]
    messages: list[str]
    still_in: list[str]  # other notes and messages that hold an erased note's text


class Eraser:
    def __init__(self, db: Database) -> None:
        self._db = db

    def plan(self, ids: Ids) -> ErasePlan:
        """`ids` are note ids, or refs of messages or whole conversations."""
        db, asked = self._db, listed(ids)
        chosen = {message_id(each) for each in asked if kind_of(each) == "message"}
        if missing := chosen - set(db.conversations.existing(chosen)):
            raise unknown("message", min(missing))
        conversations = [find_conversation(db, each).ref for each in asked if kind_of(each) == "conversation"]
        messages = sorted(chosen.union(db.conversations.message_ids(map(conversation_id, conversations))))
        named = find_notes(db, [each for each in asked if kind_of(each) == "note"])
        twins = db.notes.with_fingerprints({note.fingerprint for note in named})
        notes = sorted({note.id for note in (*named, *twins)})  # a locked note has no fingerprint to be found by

        sources: set[int] = set()
        for note in db.notes.get(sorted({note for note, _ in db.notes.sources(notes)})):
            linked = db.conversations.existing(map(message_id, note.sources))
            sources.update(linked, db.conversations.beside(linked, _wording(note)))
        shared = db.shared.notes.with_fingerprints(map(fingerprint, db.proposals.shared_wordings(notes)))
        copies = sorted(note.id for note in shared)
        return ErasePlan(notes, messages, sorted(sources - set(messages)), copies, what_stays(db, notes))

    def erase(self, ids: Ids, with_sources: bool = False) -> Erased:
        db = self._db
        with db.writing():
            plan = self.plan(ids)
            texts = {_wording(note) for note in db.notes.get(plan.notes[:_CHECKED]) if note.text != LOCKED}
            messages = plan.messages + plan.sources if with_sources else plan.messages
            summary = f"Erased {plan.describe(with_sources)}{plan.stays}"
            sealed = {channel.name for channel in db.channels.all() if channel.encrypted}
            db.erasure.bury(gist(note.text) for note in db.notes.get(plan.notes) if note.channel not in sealed)
            db.erasure.erase_notes(plan.notes)
            db.shared.erasure.erase_notes(plan.shared)
            db.erasure.erase_messages(messages)
            db.erasure.drop_emptied_changes()
            db.journal.note_final(summary)
            summary += db.purge_after_commit()
        still_in = [] if with_sources else [message_ref(source) for source in plan.sources]
        still_in += [holder for text in sorted(texts) for holder in self._holders(text)]
        return Erased(summary, plan.notes, [message_ref(each) for each in messages], list(dict.fromkeys(still_in)))

    def _holders(self, text: str) -> list[str]:
        db, terms = self._db, query_terms(text)[:8]
        notes, messages = (db.words.holding(kind, text, terms)[:_CHECKED] for kind in KINDS)
        shared = [] if db.user == EVERYONE else db.shared.words.holding("note", text, terms)[:_CHECKED]
        return [*map(str, notes), *(f"shared note {each}" for each in shared), *map(message_ref, messages)]


def _wording(note: Note) -> str:
    return note.text.rstrip(".!") or note.text
