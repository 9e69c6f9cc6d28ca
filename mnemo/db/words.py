"""The word indexes. Terms only ever reach FTS5 quoted, so no query is read as its syntax."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from peewee import JOIN, SQL, Table, fn

from mnemo.core.model import Privacy, View
from mnemo.db.connection import ScopedTables
from mnemo.db.notes import view_conditions
from mnemo.db.tables import Channel, Conversation, Message, Note


@dataclass(frozen=True, slots=True)
class Corpus:
    """The rows that a search may return."""

    index: str
    table: Any
    conditions: list[Any]
    texts: list[Any]


class WordIndex(ScopedTables):
    def notes(self, view: View, include_private: bool) -> Corpus:
        conditions = [Note.scope == self._scope, *view_conditions(view, self._scope)]
        if not include_private:
            conditions.append(Note.channel.not_in(_private_channels()))
        return Corpus("note_words", Note, conditions, [Note.text, Note.key])

    def messages(self, channel: int | None, include_private: bool) -> Corpus:
        conditions = [Message.scope == self._scope]
        conversations = Conversation.select(Conversation.id)
        if channel is not None:
            conditions.append((Message.conversation + 0).in_(conversations.where(Conversation.channel == channel)))
        if not include_private:
            hidden = conversations.where(Conversation.channel.in_(_private_channels()))
            conditions.append(Message.conversation.not_in(hidden))
        return Corpus("message_words", Message, conditions, [Message.text])

    def best(self, corpus: Corpus, terms: Sequence[str], limit: int) -> list[int]:
        """Rows with any of the terms, by BM25."""
        return self._ranked(corpus, " OR ".join(map(_quoted, terms)), limit) if terms else []

    def completing(self, corpus: Corpus, terms: Sequence[str], unfinished: str, limit: int) -> list[int]:
        """Rows with all of the terms, and a word that starts with `unfinished`."""
        start, conditions = unfinished, []
        if unfinished.isascii() and len(unfinished) > 2:
            # The index holds stems, and "runn" is longer than the stem of "running". So look up less, then check.
            start = unfinished[: max(3, len(unfinished) - 4)].rstrip("y") or unfinished
            conditions = [reduce(or_, (field.contains(unfinished) for field in corpus.texts))]
        return self._ranked(corpus, " ".join(map(_quoted, [*terms, start])) + "*", limit, *conditions)

    def holding(self, corpus: Corpus, text: str, terms: Sequence[str], limit: int | None) -> list[int]:
        """Rows that hold `text` letter for letter. Its `terms`, if it has any, spare a scan of every row."""
        holds = reduce(or_, (fn.instr(field, text) > 0 for field in corpus.texts))
        if terms:
            return self._ranked(corpus, " ".join(map(_quoted, terms)), limit, holds)
        query = corpus.table.select(corpus.table.id).where(*corpus.conditions, holds)
        return self._sql.column(query.order_by(corpus.table.id.desc()).limit(limit))

    def _ranked(self, corpus: Corpus, match: str, limit: int | None, *conditions: Any) -> list[int]:
        index = Table(corpus.index, alias=corpus.index)
        query = (
            index.select(index.c.rowid)
            .join(corpus.table, JOIN.CROSS)  # CROSS makes SQLite start from the index
            .where(SQL(f"{corpus.index} MATCH ?", [match]), corpus.table.id == index.c.rowid)
            .where(*corpus.conditions, *conditions)
            .order_by(SQL(f"bm25({corpus.index})"), index.c.rowid.desc())
            .limit(limit)
        )
        return self._sql.column(query)


def _private_channels() -> Any:
    return Channel.select(Channel.id).where(Channel.privacy == Privacy.PRIVATE)


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
