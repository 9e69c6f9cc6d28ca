"""Retention periods, as people write them. None means forever."""

import re
from collections.abc import Iterable

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.text import counted, shorten

DEFAULT_DAYS = 30
EPHEMERAL_DAYS = 7
FOREVER = 0  # where None already means "not set"
SOON_DAYS = 7
_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}


def parse_retention(spelling: str) -> int | None:
    wanted = str(spelling).strip().lower()
    if wanted == "forever":
        return None
    match = re.fullmatch(r"([0-9]{1,9}) *(d|days?|w|weeks?|m|months?|y|years?)?", wanted)
    days = int(match[1]) * _DAYS_IN[(match[2] or "d")[0]] if match else 0
    if not 1 <= days <= limits.RETENTION_DAYS:
        raise MnemoError(f'retention must be like 7d, 12w, 1y or forever, not "{shorten(wanted, 40)}"')
    return days


def spell_retention(days: int | None) -> str:
    return "forever" if days is None else counted(days, "day")


def longest(periods: Iterable[int | None]) -> int | None:
    return max(periods, key=lambda days: float("inf") if days is None else days)
