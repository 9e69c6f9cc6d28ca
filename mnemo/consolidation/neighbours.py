"""Finds the pairs of notes that are alike enough to be worth comparing, without comparing all with all."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from mnemo.core.words import query_terms
from mnemo.search.arrays import Array
from mnemo.search.query import telling

NEIGHBOURS = 3
_ALL_WITH_ALL = 200_000_000  # pairs, which take a few seconds
_BUCKET_ROWS = 1_000
_BLOCK_CELLS = 8_000_000
_WORD_DIMENSIONS = 256
_NEGATIONS = {"don", "doesn", "t", "not", "never"}  # a note is compared with its opposite too


def word_vectors(texts: Sequence[str]) -> Array:
    """Stands in for a model: texts are alike when they share the starts of their words."""
    vectors = np.zeros((len(texts), _WORD_DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        words = query_terms(text)
        stems = {word[:5] if word.isalpha() else word for word in telling(words) or words} - _NEGATIONS
        for code in (crc32(stem.encode(errors="replace")) for stem in stems):
            for part in (code, code >> 16):  # two places, so that two words rarely look like one
                vectors[row, part % _WORD_DIMENSIONS] += 1 if part & 0x8000 else -1
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)
    return vectors


def close_pairs(vectors: Array, changed: Array, least: float) -> dict[tuple[int, int], float]:
    """Rows, the lower first, with their similarity. One of each pair is a row for which `changed` is true."""
    pairs = {}
    for rows in _buckets(vectors, int(changed.sum())):
        for one, other, similarity in _nearest(vectors, rows[changed[rows]], rows, least):
            pairs[min(one, other), max(one, other)] = similarity
    return pairs


def _buckets(vectors: Array, changed: int) -> Iterator[Array]:
    """Each row goes with its two nearest centres, so that a pair near a border still meets."""
    if changed * len(vectors) <= _ALL_WITH_ALL:
        yield np.arange(len(vectors))
        return
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[:20_000]]
    centres = sample[: len(vectors) // _BUCKET_ROWS]
    for _ in range(4):
        nearest = (sample @ centres.T).argmax(axis=1)
        centres = np.stack([sample[nearest == each].sum(axis=0) for each in range(len(centres))])
        centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9)
    step = _BLOCK_CELLS // len(centres) // 4
    blocks = (vectors[start : start + step] @ centres.T for start in range(0, len(vectors), step))
    homes = np.concatenate([np.argpartition(block, -2)[:, -2:] for block in blocks])
    for centre in range(len(centres)):
        yield np.flatnonzero((homes == centre).any(axis=1))


def _nearest(vectors: Array, asking: Array, rows: Array, least: float) -> Iterator[tuple[int, int, float]]:
    among = vectors if len(rows) == len(vectors) else vectors[rows]
    step = max(1, _BLOCK_CELLS // max(len(rows), 1))
    for start in range(0, len(asking), step):
        some = asking[start : start + step]
        alike, places = vectors[some] @ among.T, np.arange(len(some))
        alike[places, np.searchsorted(rows, some)] = -1  # itself
        for _ in range(NEIGHBOURS):
            best = alike.argmax(axis=1)
            close = alike[places, best] >= least
            yield from zip(
                some[close].tolist(), rows[best[close]].tolist(), alike[places, best][close].tolist(), strict=True
            )
            alike[places, best] = -1
