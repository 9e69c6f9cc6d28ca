"""Word search: rows that hold the query letter for letter come first, then the best matches of its words."""

from dataclasses import dataclass

from mnemo.core.errors import MnemoError
from mnemo.core.model import Message, Note, View
from mnemo.db.database import Database
from mnemo.db.words import Corpus
from mnemo.gate.routing import Router
from mnemo.search.query import Query, telling


@dataclass(frozen=True, slots=True)
class Found:
    notes: list[Note]
    messages: list[Message]


class Finder:
    def __init__(self, db: Database) -> None:
        self._db = db

    def search(self, text: str, limit: int, channel: str | None, include_private: bool) -> Found:
        """Naming a private channel counts as asking for it."""
        if limit < 0:
            raise MnemoError("the limit cannot be negative")
        db, query = self._db, Query.parse(text)
        with db.reading():
            only = None if channel is None else Router(db).get(channel)
            include_private = include_private or only is not None
            notes = db.words.notes(View(channel=channel), include_private)
            messages = db.words.messages(only.id if only else None, include_private)
            return Found(
                db.notes.get(self._rank(notes, query, limit)),
                db.conversations.messages(self._rank(messages, query, limit)),
            )

    def as_typed(self, text: str, view: View, limit: int) -> list[int]:
        """The ids of the view's notes that match, where the last word may be unfinished."""
        query = Query.parse(text)
        corpus = self._db.words.notes(view, include_private=True)
        started = []
        if query.words and text[-1].isalnum():
            started = self._db.words.completing(corpus, telling(query.words[:-1]), query.words[-1], limit)
        return self._rank(corpus, query, limit, started)

    def _rank(self, corpus: Corpus, query: Query, limit: int, started: list[int] | None = None) -> list[int]:
        if not query.text:
            return []
        words = self._db.words
        exact = [] if query.is_one_plain_word else words.holding(corpus, query.text, query.terms, limit)
        first = list(dict.fromkeys([*exact, *(started or [])]))
        rest = words.best(corpus, query.terms, limit) if len(first) < limit else []
        return list(dict.fromkeys([*first, *rest]))[:limit]
