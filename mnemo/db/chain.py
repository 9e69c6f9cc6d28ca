"""The hash chain over permanent notes. It shows an edit made behind mnemo's back, unless the editor rebuilt it too."""

import hashlib
import json
import secrets
from collections.abc import Iterable

from mnemo.db.connection import ScopedTables

_REMOVED = ""  # the content of a link that records an erase or an undo
_PERMANENT = "SELECT id, unseal(salt), unseal(text) FROM note WHERE scope = ? AND tier = 'permanent'"


def new_salt() -> str:
    return secrets.token_hex(16)


class Chain(ScopedTables):
    def settle(self, notes: Iterable[int]) -> None:
        """Records those of the notes that have become permanent, or are permanent no more."""
        chosen = json.dumps(list(notes))
        rows = self._sql.rows(f"{_PERMANENT} AND id IN (SELECT value FROM json_each(?))", self._scope, chosen)
        query = (
            "SELECT note, content FROM link WHERE scope = ? AND note IN (SELECT value FROM json_each(?)) ORDER BY id"
        )
        latest: dict[int, str] = dict(self._sql.rows(query, self._scope, chosen))
        linked = {note for note, content in latest.items() if content}
        for note in sorted(linked - {row[0] for row in rows}):
            self._append(note, _REMOVED)
        for note, salt, text in rows:
            if note not in linked:
                self._append(note, hash_of(salt, text))

    def faults(self) -> list[str]:
        found, previous, contents = [], "", {}
        query = "SELECT id, note, content, hash FROM link WHERE scope = ? ORDER BY id"
        for link, note, content, stored in self._sql.rows(query, self._scope):
            if stored != hash_of(previous, note, content):
                found.append(f"the chain of permanent notes is broken at link {link} (note {note})")
            previous, contents[note] = stored, content
        if previous != self._head():
            found.append("the chain of permanent notes has lost its end")
        for note, salt, text in self._sql.rows(_PERMANENT, self._scope):
            content = contents.pop(note, _REMOVED)
            if content == _REMOVED:
                found.append(f"permanent note {note} is not in the chain")
            elif (text is not None or self._sql.cipher) and content != hash_of(salt, text):  # a locked one has to wait
                found.append(f"permanent note {note} has been altered")
        return found + [f"permanent note {note} is missing" for note, content in contents.items() if content]

    def _append(self, note: int, content: str) -> None:
        head = hash_of(self._head(), note, content)
        self._sql.run(
            "INSERT INTO link (scope, note, content, hash) VALUES (?, ?, ?, ?)", self._scope, note, content, head
        )
        self._sql.run("UPDATE scope SET chain_head = ? WHERE id = ?", head, self._scope)

    def _head(self) -> str:
        return str(self._sql.value("SELECT chain_head FROM scope WHERE id = ?", self._scope))


def hash_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
