"""Vectors cut down to one bit for each dimension: enough to tell which of them are worth reading in full."""

import numpy as np

from mnemo.db.blocks import Block
from mnemo.embedding.encoder import Vector
from mnemo.search.arrays import Array

_TELLING = 0.6  # standard deviations; a query's smaller dimensions would add more noise than they tell


class Sketches:
    """A model's vectors lean one common way. How far each does is kept as a number, and the rest as signs."""

    def __init__(self, block: Block) -> None:
        self._common = np.frombuffer(block.head, "<f4")
        rows = np.frombuffer(block.body, _row(len(self._common)))
        self.owners = rows["owner"].copy()
        self._along, self._spread = rows["along"].astype(np.float32), rows["spread"].astype(np.float32)
        self._signs = rows["signs"].T.copy()

    def cosines(self, query: Vector) -> Array:
        """Estimates."""
        along = query @ self._common
        rest = query - along * self._common
        telling = np.abs(rest) >= _TELLING * rest.std()
        differing = self._signs ^ _bits(rest > 0)[:, None]
        differing &= _bits(telling)[:, None]
        agreement = np.float32(telling.sum()) - 2 * np.bitwise_count(differing).sum(axis=0, dtype=np.int16)
        return along * self._along + np.abs(rest[telling]).mean() * agreement * self._spread  # type: ignore[no-any-return]


def sketch(owners: Array, vectors: Array) -> Block:
    common = vectors.mean(axis=0)
    common /= np.linalg.norm(common) or 1
    rows = np.zeros(len(owners), _row(len(common)))
    along = vectors @ common
    rest = vectors - np.outer(along, common)
    rows["owner"], rows["along"] = owners, along
    rows["spread"], rows["signs"] = np.abs(rest).mean(axis=1), _bits(rest > 0)
    return Block(common.astype("<f4").tobytes(), rows.tobytes())


def _row(dimensions: int) -> np.dtype[np.void]:
    return np.dtype([("owner", "<i8"), ("along", "<f2"), ("spread", "<f2"), ("signs", "<u8", (-(-dimensions // 64),))])


def _bits(flags: Array) -> Array:
    """The last axis, packed 64 to a number."""
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 64), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1).view("<u8")
