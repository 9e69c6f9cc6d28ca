"""The one search behind every front end."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache

from mnemo.core.errors import MnemoError
from mnemo.core.model import Message, Note, View, Where
from mnemo.core.refs import ref_of
from mnemo.db.database import Database
from mnemo.db.selection import Selection
from mnemo.db.vectors import KINDS
from mnemo.embedding.encoder import Encoder, Vector
from mnemo.search.evidence import Hit
from mnemo.search.meaning import Meaning
from mnemo.search.message_ranker import MessageRanker
from mnemo.search.note_ranker import NoteRanker
from mnemo.search.periods import find_periods
from mnemo.search.query import Query
from mnemo.search.scope import select
from mnemo.search.vectors import Meant


@dataclass(frozen=True, slots=True)
class Found:
    notes: list[Note] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    hits: dict[str, Hit] = field(default_factory=dict)  # by ref

    def explain(self, item: Note | Message) -> Hit:
        return self.hits[ref_of(item)]


class Finder:
    def __init__(self, db: Database, meaning: Meaning) -> None:
        self._db, self._meaning = db, meaning
        self._notes, self._messages = NoteRanker(db), MessageRanker(db)
        self._lock = threading.Lock()  # the rankers keep what they have loaded
        self._is_warm = False

    def search(self, text: str, where: Where, notes: int, messages: int, typing: bool = False) -> Found:
        """At most so many of each. With `typing`, the last word may be unfinished."""
        if min(notes, messages) < 0:
            raise MnemoError("the limit cannot be negative")
        db, query = self._db, Query.parse(text, typing)
        selection = select(db, where)
        if not query.text:
            return Found()
        if messages and not self._is_warm:
            self._warm_up()
        encoder = self._encoder(query)
        with self._lock, db.reading():
            note_hits = self._rank_notes(query, encoder, selection, notes) if notes else []
            message_hits = []
            if messages:
                asked = self._messages.understand(query)
                message_hits = self._messages.rank(asked, _meant(encoder, asked.about), selection, messages)
            found_notes = db.notes.get([hit.id for hit in note_hits])
            found_messages = db.conversations.messages([hit.id for hit in message_hits])
        refs = [*map(ref_of, found_notes), *map(ref_of, found_messages)]
        return Found(found_notes, found_messages, dict(zip(refs, note_hits + message_hits, strict=True)))

    def in_view(self, text: str, view: View, limit: int, typing: bool = False) -> list[Hit]:
        """The matches among the notes of a view, private or not."""
        query = Query.parse(text, typing)
        encoder = self._encoder(query)
        with self._lock, self._db.reading():
            return self._rank_notes(query, encoder, view, limit) if query.text else []

    def _warm_up(self) -> None:
        """The model and the store load side by side; both spend much of that time outside Python."""
        loading = threading.Thread(target=self._meaning.encoder, daemon=True)
        loading.start()
        with self._lock, self._db.reading():
            self._messages.load(self._meaning.identity())
        loading.join()
        self._is_warm = True

    def _rank_notes(self, query: Query, encoder: Encoder | None, among: Selection | View, limit: int) -> list[Hit]:
        if not self._notes.cover(among):
            return []
        return self._notes.rank(query, find_periods(query.text)[0], _meant(encoder, query), limit)

    def _encoder(self, query: Query) -> Encoder | None:
        """A letter or two means nothing yet."""
        encoder = self._meaning.encoder() if query.words and not (query.unfinished and len(query.text) < 3) else None
        if encoder:
            for kind in KINDS:
                self._meaning.catch_up(encoder, kind)
        return encoder


def _meant(encoder: Encoder | None, query: Query) -> Meant | None:
    return None if encoder is None else (encoder, _embed(encoder, query.text))


@lru_cache(1)  # notes and messages are mostly asked the same thing
def _embed(encoder: Encoder, text: str) -> Vector:
    return encoder.embed(text)
