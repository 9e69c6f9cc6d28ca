"""The word indexes. Terms only ever reach FTS5 quoted, so no query is read as its syntax.

Lists of ids come joined by commas, and cover every scope: the ranker keeps those that it may return.
"""

import json
from collections.abc import Sequence
from typing import Literal

from mnemo.db.connection import Connection, Row, ScopedTables
from mnemo.db.sealed_words import SealedWords

Kind = Literal["note", "message"]
_SEARCHED = {"note": "text || ' ' || coalesce(key, '')", "message": "text"}


class WordIndex(ScopedTables):
    def __init__(self, sql: Connection, scope: int) -> None:
        super().__init__(sql, scope)
        self.forget_sealed()

    def forget_sealed(self) -> None:
        self._sealed = SealedWords(self._sql, self._scope)

    def with_any(self, kind: Kind, terms: Sequence[str]) -> str:
        return self._matching(kind, " OR ".join(map(quoted, terms)))

    def starting(self, kind: Kind, unfinished: str) -> str:
        """Rows with a word that starts so."""
        if not unfinished.isascii() or len(unfinished) < 4:
            return self._matching(kind, f"{quoted(unfinished)}* OR {quoted(unfinished.rstrip('y') or 'y')}*")
        # The index holds stems, and "runn" is longer than the stem of "running". So look up less, then check.
        start = unfinished[: max(3, len(unfinished) - 4)].rstrip("y") or unfinished
        query = f"""
            SELECT group_concat(id) FROM {kind}
            WHERE id IN (SELECT rowid FROM {kind}_words(?)) AND instr(lower({_SEARCHED[kind]}), ?)
        """
        return self._joined(query, f"{quoted(start)}*", unfinished)

    def quoting(self, kind: Kind, text: str, ids: Sequence[int]) -> dict[int, bool]:
        """Which of these rows hold `text` in any letter case, and whether each holds it in the very same."""
        query = f"""
            SELECT id, instr({_SEARCHED[kind]}, ?1) > 0 FROM {kind}
            WHERE id IN (SELECT value FROM json_each(?2)) AND typeof(text) = 'text'
                AND instr(lower({_SEARCHED[kind]}), lower(?1))
        """
        return dict(self._rows(query, text, json.dumps(ids)))

    def holding(self, kind: Kind, text: str, terms: Sequence[str]) -> list[int]:
        """This scope's rows that hold `text` letter for letter. Its `terms`, if it has any, spare a scan."""
        query = f"SELECT id FROM {kind} WHERE scope + 0 = ? AND typeof(text) = 'text' AND instr({_SEARCHED[kind]}, ?)"
        if not terms:
            return [row[0] for row in self._rows(query, self._scope, text)]
        narrowed = f"{query} AND id IN (SELECT rowid FROM {kind}_words(?))"
        return [row[0] for row in self._rows(narrowed, self._scope, text, " ".join(map(quoted, terms)))]

    def _matching(self, kind: Kind, match: str) -> str:
        return self._joined(f"SELECT group_concat(rowid) FROM {kind}_words(?)", match)

    def _joined(self, query: str, *parameters: object) -> str:
        return ",".join(ids for (ids,) in self._rows(query, *parameters) if ids)

    def _rows(self, query: str, *parameters: object) -> list[Row]:
        return self._sql.rows(query, *parameters) + self._sealed.rows(query, *parameters)


def quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
