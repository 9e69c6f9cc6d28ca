"""The word indexes. Terms only ever reach FTS5 quoted, so no query is read as its syntax.

Lists of ids come joined by commas, and cover every scope: the ranker keeps those that it may return.
"""

import json
from collections.abc import Sequence
from typing import Literal

from mnemo.db.connection import ScopedTables

Kind = Literal["note", "message"]
_SEARCHED = {"note": "text || ' ' || coalesce(key, '')", "message": "text"}


class WordIndex(ScopedTables):
    def with_any(self, kind: Kind, terms: Sequence[str]) -> str:
        return self._matching(kind, " OR ".join(map(_quoted, terms)))

    def starting(self, kind: Kind, unfinished: str) -> str:
        """Rows with a word that starts so."""
        if not unfinished.isascii() or len(unfinished) < 4:
            return self._matching(kind, f"{_quoted(unfinished)}* OR {_quoted(unfinished.rstrip('y') or 'y')}*")
        # The index holds stems, and "runn" is longer than the stem of "running". So look up less, then check.
        start = unfinished[: max(3, len(unfinished) - 4)].rstrip("y") or unfinished
        query = f"""
            SELECT group_concat(id) FROM {kind}
            WHERE id IN (SELECT rowid FROM {kind}_words(?)) AND instr(lower({_SEARCHED[kind]}), ?)
        """
        return str(self._sql.value(query, f"{_quoted(start)}*", unfinished) or "")

    def quoting(self, kind: Kind, text: str, ids: Sequence[int]) -> dict[int, bool]:
        """Which of these rows hold `text` in any letter case, and whether each holds it in the very same."""
        query = f"""
            SELECT id, instr({_SEARCHED[kind]}, ?1) > 0 FROM {kind}
            WHERE id IN (SELECT value FROM json_each(?2)) AND instr(lower({_SEARCHED[kind]}), lower(?1))
        """
        return dict(self._sql.rows(query, text, json.dumps(ids)))

    def holding(self, kind: Kind, text: str, terms: Sequence[str]) -> list[int]:
        """This scope's rows that hold `text` letter for letter. Its `terms`, if it has any, spare a scan."""
        query = f"SELECT id FROM {kind} WHERE scope + 0 = ? AND instr({_SEARCHED[kind]}, ?)"
        if not terms:
            return self._sql.column(query, self._scope, text)
        narrowed = f"{query} AND id IN (SELECT rowid FROM {kind}_words(?))"
        return self._sql.column(narrowed, self._scope, text, " ".join(map(_quoted, terms)))

    def _matching(self, kind: Kind, match: str) -> str:
        return str(self._sql.value(f"SELECT group_concat(rowid) FROM {kind}_words(?)", match) or "")


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
