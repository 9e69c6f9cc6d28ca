"""Reads a time in the spellings that people and programs use, and refuses to guess."""

import re
import unicodedata
from datetime import UTC, datetime

from mnemo.importers.formats.source import UnreadableError

_FIX = "write it like 2024-03-15 or 2024-03-15T10:30:00+01:00"
_LONGEST = 80
_YEARS = range(1900, 3000)
# 1979 to 2128: narrow enough to tell seconds from milliseconds, and both from digits such as 202403151030.
_EPOCH_SECONDS = (3e8, 5e9)

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_NUMERIC_DATE = re.compile(r"(?<![\d:])\d{1,2}([-./ ]+)\d{1,2}\1\d{2,4}")
# dateutil reads GMT+1 the POSIX way, as an hour behind. JavaScript adds the zone's name in brackets.
_ZONE_NOISE = re.compile(r"(?:GMT|UTC)(?=[-+]\d)|(?<=[-+]\d{4}) \(.*\)$")
_EAST_ASIAN_MARKS = str.maketrans("年月日", "-- ")


def parse_time(value: object) -> datetime | None:
    """A time with an offset (the local one if it had none), or None for a blank. Raises UnreadableError."""
    text = "" if value is None else str(value).strip()
    if not text:
        return None
    try:
        time = _from_number(text) if _NUMBER.fullmatch(text) else _from_text(text)
        if time.year in _YEARS:
            return time if time.tzinfo else time.astimezone()
    except (ValueError, ArithmeticError, OSError):
        pass
    # The value is left out: in a row whose cells have slipped it could be anything, even a secret.
    raise UnreadableError(f"the time is not a whole date that can be read; {_FIX}")


def time_if_readable(value: object) -> datetime | None:
    """For other programs' records, whose words matter more than their time."""
    try:
        return parse_time(value)
    except UnreadableError:
        return None


def _from_number(text: str) -> datetime:
    if len(text) == len("20240315") and text.isdigit():
        return datetime.fromisoformat(text)
    number = float(text.replace(",", "."))
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] <= number / per_second < _EPOCH_SECONDS[1]:
            return datetime.fromtimestamp(number / per_second, UTC)
    if number < 100_000:
        raise UnreadableError(f"the time {number:g} is ambiguous (a spreadsheet's day number?); {_FIX}")
    raise ValueError("not an epoch time")


def _from_text(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if len(text) > _LONGEST:
            raise
    text = _ZONE_NOISE.sub("", unicodedata.normalize("NFKC", text).translate(_EAST_ASIAN_MARKS))
    time = _with_dateutil(text)
    if time != _with_dateutil(text, default=datetime(2004, 3, 3)):
        raise ValueError("the year, month or day came from the default")
    date = None if _YEAR_FIRST.match(text) else _NUMERIC_DATE.search(text)
    if date and not time == _with_dateutil(text, day_first=True) == _with_dateutil(text, year_first=True):
        raise UnreadableError(f"the date {date[0]} is ambiguous; {_FIX}")
    return time


def _with_dateutil(
    text: str, default: datetime = datetime(2000, 1, 1), day_first: bool = False, year_first: bool = False
) -> datetime:
    from dateutil import parser  # slow to import, and most files never need it

    return parser.parse(text, default=default, dayfirst=day_first, yearfirst=year_first, tzinfos=_zone)


def _zone(name: str | None, offset: int | None) -> int | None:
    """Without this, dateutil drops a name such as CST, which several zones share, and gives the wrong hour."""
    if name and offset is None:
        raise UnreadableError(f"the time has a zone name in place of an offset; {_FIX}")
    if offset is not None and abs(offset) >= 24 * 3600:
        raise ValueError("not an offset")
    return offset
