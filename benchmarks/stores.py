"""Large stores to time things on."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import corpus
from measure import MNEMO, Finished, finish

from mnemo import Store
from mnemo.search import packing

EMBEDDED = 2_000


def load(home: Path, records: Iterable[dict[str, str]]) -> Finished:
    file = corpus.write(home.with_suffix(".jsonl"), records)
    imported = finish(MNEMO, "--home", str(home), "import", str(file))
    file.unlink()
    return imported


def reuse_vectors(home: Path) -> None:
    """Embeds a few thousand texts, and gives each other text a mix of three of their vectors, so that none repeats."""
    import numpy as np

    from mnemo.embedding.encoder import pack, unpack

    with closing(sqlite3.connect(home / "mnemo.db", isolation_level=None)) as db, Store.open(home) as store:
        store.meaning.download(lambda *_: None)
        chance = np.random.default_rng(1)
        for kind in ("note", "message"):
            enough = f"SELECT count(*) >= {EMBEDDED} OR NOT EXISTS (SELECT 1 FROM {kind}_unembedded) FROM {kind}_vector"
            store.meaning.fill(lambda enough=enough: db.execute(enough).fetchone()[0], lambda _: None)
            waiting = db.execute(f"SELECT scope, id FROM {kind}_unembedded JOIN {kind} ON id = owner").fetchall()
            if not waiting:
                continue
            stored = [vector for (vector,) in db.execute(f"SELECT vector FROM {kind}_vector")]
            rows, scales = unpack(b"".join(stored), len(stored))
            real = rows * scales[:, None]
            real -= real.mean(axis=0) * 0.8  # made-up words all sound alike to the model; real texts do not
            mixes = (real[chance.integers(len(real), size=3)].sum(axis=0) for _ in waiting)
            values = ((*row, pack(mix / np.linalg.norm(mix))) for row, mix in zip(waiting, mixes, strict=True))
            db.execute("BEGIN")
            db.executemany(f"INSERT INTO {kind}_vector (scope, owner, vector) VALUES (?, ?, ?)", values)
            db.execute(f"DELETE FROM {kind}_unembedded")
            db.execute("COMMIT")
        packing.pack(store._db, lambda: False)  # `maintain` would also distil and consolidate
