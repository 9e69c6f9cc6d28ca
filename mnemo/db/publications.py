"""Which notes were published to a chain, as far as this store has seen."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from mnemo.core import clock
from mnemo.core.model import Note
from mnemo.core.text import digest
from mnemo.db.connection import ScopedTables


class Standing(StrEnum):
    PUBLISHED = "published"
    CHANGED = "changed"  # the note has other words or another key now
    UNCONFIRMED = "unconfirmed"  # it was sent, and may or may not have arrived
    DESTROYED = "destroyed"


@dataclass(frozen=True, slots=True)
class Publication:
    note: int | None  # None once it is erased
    state: Standing
    permanent: bool
    asset: int | None
    transaction: str | None  # the first, if the text takes several
    time: datetime
    ledger: str


class Publications(ScopedTables):
    def of_notes(self, ids: Iterable[int]) -> list[Publication]:
        """The oldest first. A note has several if it was published under another key or tier before."""
        return self._select("publication.note IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def of_key(self, key: str, permanent: bool) -> Publication | None:
        return next(iter(self._select("key_digest = ? AND permanent = ?", digest(key), permanent)), None)

    def all(self) -> list[Publication]:
        return self._select("1")

    def record(
        self,
        ledger: str,
        key: str,
        permanent: bool,
        note: Note,
        *,
        time: int,
        asset: int | None = None,
        transaction: str | None = None,
        same_words: bool = True,
    ) -> None:
        """With no transaction, it is about to be sent."""
        wording = (note.revision, clock.from_datetime(note.updated)) if same_words else (None, None)
        with self._sql.writing():
            self._sql.run(
                # The note may have been erased while the node was answering.
                "REPLACE INTO publication VALUES (?, ?, ?, ?, (SELECT id FROM note WHERE id = ?), ?, ?, ?, ?, ?, 0)",
                *(self._scope, digest(key), permanent, ledger, note.id, *wording, asset, transaction, time),
            )

    def record_destroyed(self, ledger: str, live_assets: Iterable[int]) -> None:
        """Of every asset but these."""
        with self._sql.writing():
            self._sql.run(
                """UPDATE publication SET destroyed = 1, time = ? WHERE scope = ? AND ledger = ? AND NOT destroyed
                AND asset IS NOT NULL AND asset NOT IN (SELECT value FROM json_each(?))""",
                *(clock.now(), self._scope, ledger, json.dumps(list(live_assets))),
            )

    def _select(self, condition: str, *values: object) -> list[Publication]:
        rows = self._sql.rows(
            f"""SELECT note.id, destroyed, (publication.revision, publication.updated) = (note.revision, note.updated),
                unseal(note.key), note.key IS NOT NULL, key_digest, permanent, asset, transaction_id, time, ledger
            FROM publication LEFT JOIN note ON note.id = publication.note
            WHERE publication.scope = ? AND {condition} ORDER BY time, permanent""",
            *(self._scope, *values),
        )
        found = []
        for note, destroyed, same_words, key, has_key, key_digest, permanent, asset, transaction, time, ledger in rows:
            same_key = has_key if key is None else digest(key) == key_digest  # a locked key cannot be compared
            if destroyed:
                state = Standing.DESTROYED
            elif transaction is None:
                state = Standing.UNCONFIRMED
            else:
                state = Standing.PUBLISHED if note is None or (same_words and same_key) else Standing.CHANGED
            found.append(Publication(note, state, bool(permanent), asset, transaction, clock.to_datetime(time), ledger))
        return found
