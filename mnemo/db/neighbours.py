"""The notes and proposals that share the most words with new statements. No encrypted one is found."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from mnemo.db.connection import Connection, ScopedTables
from mnemo.db.words import quoted

Kind = Literal["note", "proposal"]
Neighbour = tuple[int, int, str]  # id, fingerprint and text

_COMMON = 200  # rows. Counting all that hold a common word would cost more with every row, and tell little.
_FEW = 3  # terms
_LOOKED_AT = 50  # of the best rows, since some may be of other scopes


class Neighbours(ScopedTables):
    """Make one for each run: it remembers which words are common."""

    def __init__(self, sql: Connection, scope: int) -> None:
        super().__init__(sql, scope)
        self._common: dict[Kind, set[str]] = {"note": set(), "proposal": set()}

    def closest(self, kind: Kind, texts: Sequence[Sequence[str]], limit: int) -> Iterator[list[Neighbour]]:
        """For the terms of each text, rows of this scope in any state."""
        holders = self._holders(kind, set(chain(*texts)) - self._common[kind])
        self._common[kind].update(term for term, ids in holders.items() if len(ids) == _COMMON)
        for terms in texts:
            rare = [holders[term] for term in terms if term not in self._common[kind]]
            least = 1 if len(rare) <= _FEW else 2
            ids = [row for row, shared in Counter(chain(*rare)).most_common(_LOOKED_AT) if shared >= least]
            found = self._among(kind, ids, limit) if ids else []
            if len(rare) < len(terms) and len(rare) <= _FEW:
                found += self._with_all(kind, [term for term in terms if holders.get(term) != []], limit)
            yield found

    def _holders(self, kind: Kind, terms: set[str]) -> dict[str, list[int]]:
        query = f"""
            SELECT term.key, (
                SELECT json_group_array(rowid) FROM (SELECT rowid FROM {kind}_words(term.value) LIMIT {_COMMON}))
            FROM json_each(?) AS term
        """
        rows = self._sql.rows(query, json.dumps({term: quoted(term) for term in terms}))
        return {term: json.loads(ids) for term, ids in rows}

    def _among(self, kind: Kind, ids: list[int], limit: int) -> list[Neighbour]:
        query = f"""
            SELECT found.id, fingerprint, text FROM json_each(?) AS wanted
            CROSS JOIN {kind} AS found ON found.id = wanted.value WHERE scope = ? AND typeof(text) = 'text' LIMIT ?
        """
        return self._sql.rows(query, json.dumps(ids), self._scope, limit)

    def _with_all(self, kind: Kind, terms: Sequence[str], limit: int) -> list[Neighbour]:
        query = f"""
            SELECT id, fingerprint, found.text FROM {kind}_words(?) AS words
            CROSS JOIN {kind} AS found ON id = words.rowid WHERE scope = ? ORDER BY words.rowid DESC LIMIT ?
        """
        return self._sql.rows(query, " ".join(map(quoted, terms)), self._scope, limit)
