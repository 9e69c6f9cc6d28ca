"""Long sequences that fetch only the rows that are looked at."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Generic, TypeVar

from mnemo.tui.widgets.row_list import Heading

Item = TypeVar("Item")
PAGE_ROWS = 64
PAGES_KEPT = 8


class Paged(Generic[Item]):
    """Rows in groups, each under an optional heading. A row is None if it has gone since the groups were counted."""

    def __init__(
        self, groups: Sequence[tuple[Heading | None, int]], fetch: Callable[[int, int], Sequence[Item]]
    ) -> None:
        """Each group is a heading and a count; `fetch` takes an offset and a limit, over all groups."""
        self._headings = [heading for heading, _ in groups]
        self._first_item = [0, *accumulate(count for _, count in groups)]
        self._first_row = [0, *accumulate(count + (heading is not None) for heading, count in groups)]
        self._page = lru_cache(PAGES_KEPT)(lambda number: fetch(number * PAGE_ROWS, PAGE_ROWS))

    def __len__(self) -> int:
        return self._first_row[-1]

    def __getitem__(self, row: int) -> Item | Heading | None:
        if not 0 <= row < len(self):
            raise IndexError(row)
        group = bisect_right(self._first_row, row) - 1
        if row == self._first_row[group] and self._headings[group]:
            return self._headings[group]
        number, place = divmod(self._first_item[group + 1] - (self._first_row[group + 1] - row), PAGE_ROWS)
        page = self._page(number)
        return page[place] if place < len(page) else None

    def row_of(self, position: int) -> int:
        """The row that shows the item at this position."""
        group = min(bisect_right(self._first_item, position), len(self._headings))
        return self._first_row[group] - (self._first_item[group] - position)
