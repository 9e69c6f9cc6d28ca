"""What consolidation reads: which notes have changed since it last looked, and their vectors."""

import json
from collections.abc import Sequence

from mnemo.db.connection import Row, ScopedTables

_OPEN_TO_IT = "note.scope = ? AND state = 'active' AND tier != 'ephemeral' AND typeof(text) = 'text'"
_CHOSEN = "(SELECT value FROM json_each(?))"


class Tidying(ScopedTables):
    def changed(self, embedded_only: bool) -> list[tuple[int, int, int]]:
        """(note, revision, channel)."""
        query = f"""
            SELECT id, note.revision, note.channel FROM note NOT INDEXED LEFT JOIN tidied ON tidied.note = id
            WHERE {_OPEN_TO_IT} AND (tidied.revision IS NOT note.revision OR tidied.channel IS NOT note.channel)
                AND NOT (? AND id IN note_unembedded)
        """
        return self._sql.rows(query, self._scope, embedded_only)

    def mark(self, notes: Sequence[tuple[int, int, int]]) -> None:
        query = """
            INSERT OR REPLACE INTO tidied SELECT note.id, json_extract(value, '$[1]'), json_extract(value, '$[2]')
            FROM json_each(?) AS each CROSS JOIN note ON note.id = json_extract(value, '$[0]')
        """
        self._sql.run(query, json.dumps(notes))

    def vectors(self, channel: int) -> list[Row]:
        """(note, the vector of its opening), in order."""
        query = f"""
            SELECT id, (SELECT vector FROM note_vector WHERE owner = note.id ORDER BY id LIMIT 1) AS opening
            FROM note WHERE {_OPEN_TO_IT} AND channel = ? AND opening IS NOT NULL ORDER BY id
        """
        return self._sql.rows(query, self._scope, channel)

    def openings(self, channel: int, length: int) -> list[Row]:
        """(note, the start of its text), in order."""
        query = f"SELECT id, substr(text, 1, ?) FROM note WHERE {_OPEN_TO_IT} AND channel = ? ORDER BY id"
        return self._sql.rows(query, length, self._scope, channel)

    def namesakes(self, notes: Sequence[int]) -> list[tuple[int, int]]:
        """Each note, with the newest other one in its channel that has its key, and the newest that has its text."""
        query = """
            SELECT id, (
                SELECT other.id FROM note AS other INDEXED BY {index}
                WHERE other.scope = note.scope AND other.{field} = note.{field} AND other.state = 'active'
                    AND other.channel = note.channel AND other.id != note.id AND other.tier != 'ephemeral'
                ORDER BY {order} DESC LIMIT 1
            ) AS namesake FROM note WHERE id IN {chosen} AND namesake IS NOT NULL
        """
        ways = [("note_key", "key", "other.updated DESC, other.id"), ("note_fingerprint", "fingerprint", "other.id")]
        return [
            row
            for index, field, order in ways
            for row in self._sql.rows(
                query.format(index=index, field=field, order=order, chosen=_CHOSEN), json.dumps(notes)
            )
        ]

    def wordings(self, notes: Sequence[int]) -> dict[int, tuple[int, str]]:
        """When each was last worded, and how."""
        query = f"SELECT id, updated, text FROM note WHERE id IN {_CHOSEN} AND typeof(text) = 'text'"
        return {note: (updated, text) for note, updated, text in self._sql.rows(query, json.dumps(notes))}
