"""Suggests notes that would help every user of an agent, and copies them to its shared memory on the user's word."""

import re

from mnemo.core import clock, topics
from mnemo.core.errors import NotKeptError
from mnemo.core.model import PERSONAL, Author, Kind, Note, Tier, View
from mnemo.core.text import digest, fingerprint
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.proposals import NewProposal
from mnemo.gate.drafts import draft
from mnemo.gate.notes import NoteGate
from mnemo.gate.policy import why_off
from mnemo.gate.routing import Router

MOST_SUGGESTIONS = 5
_LOOKED_AT = 200  # the newest notes
_FOR_ALL = (topics.CONVENTIONS, topics.DECISIONS, topics.PROJECTS, topics.OTHER)
_ABOUT_ONE_PERSON = r"(?i)\b(?:i|i'm|me|my|mine|(?:the )?user|he|she|his|her)\b"


def due_suggestions(db: Database) -> list[Note]:
    """None on an agent that only one person uses."""
    if len(db.scope.users(db.agent)) < 2 or why_off(db) or why_off(db.shared):
        return []
    room = MOST_SUGGESTIONS - len(db.proposals.waiting_ids(kind=Kind.SHARE))
    unguarded = {each.name for each in Router(db).channels if not each.guarded and each.purpose != PERSONAL}
    notes = [
        note
        for note in (db.notes.get(db.notes.ids(View(), 0, _LOOKED_AT)) if room > 0 else [])
        if note.channel in unguarded and note.topic in _FOR_ALL and note.tier != Tier.EPHEMERAL
        if not re.search(_ABOUT_ONE_PERSON, note.text) and not db.proposals.with_fingerprint(_identity(note))
    ]
    return [note for note in notes if not db.shared.notes.with_fingerprints([fingerprint(note.text)])][:room]


def suggest(db: Database) -> int:
    if not due_suggestions(db):  # the usual case takes no lock
        return 0
    with db.writing():
        notes = {_identity(note): note for note in due_suggestions(db)}
        for identity, note in notes.items():
            values = (note.text, identity, None, note.topic, 0.9, 0.9, clock.now(), Kind.SHARE)
            db.proposals.add(NewProposal(*values, about=note.id, reason="may be worth remembering for everyone"))
    return len(notes)


def share(db: Database, change: Recorder, text: str, topic: str) -> int:
    """The copy names neither the user nor their conversation."""
    note, gate = draft(text, topic=topic), NoteGate(db.shared, change)
    if note.flag:
        raise NotKeptError(f"it cannot be shared, since it {note.flag}")
    return gate.save(note, gate.route(note), Author.PERSON)[0]


def _identity(note: Note) -> int:
    return digest(Kind.SHARE, fingerprint(note.text))
