"""Local time: the periods on offer, the steps that each is cut into, and where the clocks change."""

import time
from datetime import date, datetime, timedelta
from enum import StrEnum

from mnemo.core import clock
from mnemo.db.analytics import SLOT

ALWAYS, NEVER = -(2**50), 2**50  # before and after any time
MOST_STEPS = 36
_WEEK = 7 * clock.DAY


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"
    ALL = "all"


_STEPS = {Period.WEEK: ("day", 7), Period.MONTH: ("day", 30), Period.QUARTER: ("week", 13), Period.YEAR: ("month", 12)}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_FEWEST_STEPS = 7


def steps(period: Period, first: int | None) -> tuple[str, list[date]]:
    """The unit, and the day on which each step starts. The last holds today. `first` is the earliest activity."""
    today = clock.local_now().date()
    if period != Period.ALL:
        unit, count = _STEPS[period]
        return unit, _starts(today, unit, count)
    for unit in ("day", "week", *_MONTHS):
        days = _starts(today, unit, MOST_STEPS)
        if reaching := [index for index, day in enumerate(days) if first is None or midnight(day) <= first]:
            return unit, days[min(reaching[-1], MOST_STEPS - _FEWEST_STEPS) :]
    return unit, days


def midnight(day: date) -> int:
    return clock.from_datetime(datetime(day.year, day.month, day.day).astimezone())


def offset_at(moment: int) -> int:
    """How many milliseconds local time is ahead of UTC."""
    try:
        return time.localtime(moment // 1000).tm_gmtoff * 1000
    except (OverflowError, OSError):  # outside the years that the platform's time zones cover
        return time.localtime().tm_gmtoff * 1000


def steady_until(start: int) -> int:
    """The end of the stretch, of a year at most, in which the clocks do not change. Both are on quarter hours."""
    offset, low = offset_at(start), start
    while offset_at(high := low + _WEEK) == offset:
        if (low := high) - start >= 52 * _WEEK:
            return low
    while high - low > SLOT:
        middle = low + (high - low) // SLOT // 2 * SLOT
        low, high = (middle, high) if offset_at(middle) == offset else (low, middle)
    return high


def _starts(today: date, unit: str, count: int) -> list[date]:
    back = range(count - 1, -1, -1)
    if unit == "day":
        return [today - timedelta(days=each) for each in back]
    if unit == "week":
        return [today - timedelta(days=today.weekday(), weeks=each) for each in back]
    months = [((today.year * 12 + today.month - 1) // _MONTHS[unit] - each) * _MONTHS[unit] for each in back]
    return [date(month // 12, month % 12 + 1, 1) for month in months]
