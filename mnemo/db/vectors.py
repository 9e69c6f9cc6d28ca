"""Vectors, and the texts that still lack theirs. One model serves the whole store, so the work list has no scope."""

import json
from collections.abc import Mapping, Sequence

from mnemo.db.blocks import Run
from mnemo.db.connection import SharingTables
from mnemo.db.words import Kind

KINDS: tuple[Kind, ...] = ("note", "message")


class VectorTable(SharingTables):
    def model(self) -> str | None:
        model: str | None = self._sql.value("SELECT value FROM fact WHERE name = 'embedding_model'")
        return model

    def epoch(self) -> int:
        return int(self._sql.value("SELECT value FROM fact WHERE name = 'restore_epoch'"))

    def use_model(self, model: str) -> None:
        """Vectors of two models cannot be compared, so those of another one go. Call it inside a transaction."""
        if self.model() != model:
            self._sql.run("UPDATE fact SET value = ? WHERE name = 'embedding_model'", model)
            for kind in KINDS:
                self._sql.run(f"INSERT OR IGNORE INTO {kind}_unembedded SELECT owner FROM {kind}_vector")
                self._sql.run(f"DELETE FROM {kind}_vector")

    def count_due(self) -> int:
        return sum(self._sql.value(f"SELECT count(*) FROM {kind}_unembedded") for kind in KINDS)

    def due(self, kind: Kind, limit: int) -> list[tuple[int, int]]:
        """The id and length of the newest texts that have no vectors."""
        length = "length" if kind == "message" else "length(text)"
        query = (
            f"SELECT id, {length} FROM {kind}_unembedded CROSS JOIN {kind} ON id = owner ORDER BY owner DESC LIMIT ?"
        )
        return self._sql.rows(query, limit)

    def texts(self, kind: Kind, ids: Sequence[int]) -> dict[int, str]:
        query = f"SELECT id, text FROM {kind} WHERE id IN (SELECT value FROM json_each(?)) AND typeof(text) = 'text'"
        return dict(self._sql.rows(query, json.dumps(ids)))

    def save(self, kind: Kind, model: str, texts: Mapping[int, str], vectors: Sequence[Sequence[bytes]]) -> int:
        """Leaves out what was changed, removed or embedded meanwhile. Call it inside a transaction."""
        taken = f"DELETE FROM {kind}_unembedded WHERE owner = ?1 AND (SELECT text FROM {kind} WHERE id = ?1) = ?2"
        insert = f"INSERT INTO {kind}_vector (scope, owner, vector) SELECT scope, id, ? FROM {kind} WHERE id = ?"
        saved = 0
        if self.model() == model:
            for (owner, text), pieces in zip(texts.items(), vectors, strict=True):
                if self._sql.run(taken, owner, text).rowcount:
                    saved += 1
                    for piece in pieces:
                        self._sql.run(insert, piece, owner)
        return saved

    def newest(self, kind: Kind) -> int:
        return int(self._sql.value(f"SELECT max(id) FROM {kind}_vector") or 0)

    def in_run(self, kind: Kind, run: Run) -> tuple[str, bytes]:
        return self._joined(kind, "id > ? AND id <= ?", *run)

    def of(self, kind: Kind, owners: Sequence[int]) -> tuple[str, bytes]:
        return self._joined(kind, "owner IN (SELECT value FROM json_each(?))", json.dumps(owners))

    def _joined(self, kind: Kind, condition: str, *parameters: object) -> tuple[str, bytes]:
        """The owners joined by commas, and the vectors end to end. A row for each would be slower, and would keep
        the model from loading meanwhile."""
        query = f"""
            SELECT group_concat(owner), CAST(group_concat(vector, '') AS BLOB) FROM {kind}_vector
            WHERE {condition} AND scope IN (?, ?)
        """
        owners, vectors = self._sql.rows(query, *parameters, self._scope, self._shared)[0]
        return owners or "", vectors or b""
