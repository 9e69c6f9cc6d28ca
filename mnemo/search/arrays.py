"""Small array helpers that the rankers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_SAMPLED = 16


def numbers(joined: str) -> Array:
    return np.fromstring(joined, dtype=np.int64, sep=",")


def largest(values: Array, count: int, above: float = 0) -> Array:
    """The places of the largest values, in no order. Among equals, the last ones."""
    sample = values[::_SAMPLED]
    floor = np.partition(sample, -count)[-count] if len(sample) > count else above  # none of the largest is below it
    places = np.flatnonzero(values >= floor if floor > above else values > above)
    if len(places) <= count:
        return places
    chosen = values[places]
    least = np.partition(chosen, -count)[-count]
    return np.concatenate([places[chosen == least], places[chosen > least]])[-count:]


def distinct(values: Array) -> Array:
    """In order. NumPy's own `unique` is several times slower, and loads its masked arrays."""
    values = np.sort(values, axis=None)
    return values[np.flatnonzero(np.diff(values, prepend=values[:1] - 1))]


def scaled(values: Array) -> Array:
    """As a share of the largest."""
    return values / max(float(values.max(initial=0)), 1e-9)


class RowFinder:
    """From ids to their places in an array of ids."""

    def __init__(self, ids: Array) -> None:
        self._rows = np.full(int(ids.max(initial=0)) + 2, -1, np.int32)
        self._rows[ids] = np.arange(len(ids))

    def __call__(self, ids: Array) -> Array:
        """-1 for an id that is not there."""
        return self._rows.take(ids, mode="clip")
