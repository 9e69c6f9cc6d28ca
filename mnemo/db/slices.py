"""Cuts the rows of a long import into a few standard lengths.

The driver keeps its last 128 statements, and an INSERT of thousands of rows takes megabytes. With a new length for
each batch, they would take hundreds.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
_LENGTHS = (1_500, 300, 60)


def slices(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    start = 0
    while left := len(items) - start:
        length = next((each for each in _LENGTHS if each <= left), left)
        yield items[start : start + length]
        start += length
