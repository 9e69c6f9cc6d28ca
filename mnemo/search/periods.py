"""Dates in a query, absolute or relative, as spans of local time."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta

from mnemo.core import clock

Span = tuple[int, int]  # from one moment up to another
_Days = tuple[date, date]  # from one day up to another

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_COUNTS = ["a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_YEARS_BACK = 12  # a date with no year may be in any of these

_MONTH = (
    r"(?P<month>jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|nov(ember)?|dec(ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?[0-9])(st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(19|20)[0-9]{2})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_COUNT = rf"(?P<count>[0-9]{{1,3}}|one|few|{'|'.join(_COUNTS)})"
_WITHIN = r"(in|during|of|since|early|late|mid|last|this)[ -]"


def find_periods(text: str) -> tuple[list[Span], str]:
    """The spans that a text names, and the text without those words."""
    if not re.search(_HINT, text):
        return [], text
    today, days = clock.local_now().date(), []
    for pattern, read in _FORMS:

        def take(match: re.Match[str], read: _Reader = read) -> str:
            found = read({name: value.lower() for name, value in match.groupdict().items() if value}, today)
            days.extend(found)
            return " " if found else match[0]

        text = re.sub(rf"(?i)\b(?:{pattern})\b", take, text)
    return [(_start_of(first), _start_of(after)) for first, after in days if first.year > 1970], text


def _calendar(parts: dict[str, str], today: date) -> list[_Days]:
    """A day, a month or a year."""
    years = [int(parts["year"])] if "year" in parts else range(today.year - _YEARS_BACK, today.year + 1)
    if "month" not in parts:
        return [(date(year, 1, 1), date(year + 1, 1, 1)) for year in years]
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1
    if "day" not in parts:
        return [_months(year, month, 1) for year in years]
    return [span for year in years for span in _day(year, month, int(parts["day"]))]


def _either_way(parts: dict[str, str], _: date) -> list[_Days]:
    year, one, other = int(parts["year"]), int(parts["one"]), int(parts["other"])
    return _day(year, one, other) + _day(year, other, one)


def _season(parts: dict[str, str], today: date) -> list[_Days]:
    """As in the northern hemisphere."""
    month = _SEASONS[parts["season"]]
    if "year" in parts:
        return [_months(int(parts["year"]) - back, month, 3) for back in range(1 + (month == 12))]
    begun = [span for year in range(today.year - 2, today.year + 1) if (span := _months(year, month, 3))[0] <= today]
    return [span for span in begun if span[1] <= today or parts["which"] == "this"][-1:]


def _named_day(parts: dict[str, str], today: date) -> list[_Days]:
    word = parts["word"]
    if word in _WEEKDAYS:
        back = (today.weekday() - _WEEKDAYS.index(word) - 1) % 7 + 1
    else:
        back = 2 if "before" in word else 1 if word in ("yesterday", "last night") else 0
    return [(today - timedelta(back), today - timedelta(back - 1))]


def _last_or_this(parts: dict[str, str], today: date) -> list[_Days]:
    back, monday = int(parts["which"] != "this"), today - timedelta(today.weekday())
    if parts["unit"] == "year":
        return [_months(today.year - back, 1, 12)]
    if parts["unit"] == "month":
        return [_months(today.year, today.month - back, 1)]
    start = monday - timedelta(7 * back)
    return [(start + timedelta(5 * (parts["unit"] == "weekend")), start + timedelta(7))]


def _ago(parts: dict[str, str], today: date) -> list[_Days]:
    unit = _UNIT_DAYS[parts["unit"]]
    middle = today - timedelta(min(_count(parts) * unit, 36_500))
    return [(middle - timedelta(unit // 2), middle + timedelta(unit // 2 + 1))]


def _past(parts: dict[str, str], today: date) -> list[_Days]:
    return [(today - timedelta(min(_count(parts) * _UNIT_DAYS[parts["unit"]], 18_000)), today + timedelta(1))]


def _count(parts: dict[str, str]) -> int:
    word = parts.get("count", "one")
    return int(word) if word.isdigit() else {"one": 1, "few": 3}.get(word) or _COUNTS.index(word) + 1


def _day(year: int, month: int, day: int) -> list[_Days]:
    try:
        return [(date(year, month, day), date(year, month, day) + timedelta(1))]
    except ValueError:
        return []


def _months(year: int, month: int, count: int) -> _Days:
    first, after = (divmod(year * 12 + month - 1 + step, 12) for step in (0, count))
    return date(first[0], first[1] + 1, 1), date(after[0], after[1] + 1, 1)


def _start_of(day: date) -> int:
    return clock.from_datetime(datetime.combine(day, time()).astimezone())


_Reader = Callable[[dict[str, str], date], list[_Days]]
# The longest forms come first, and each takes its words out of the text.
_FORMS: list[tuple[str, _Reader]] = [
    (rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])(-(?P<day>[0-3][0-9]))?", _calendar),
    (rf"(?P<one>[0-3]?[0-9])[./](?P<other>[0-3]?[0-9])[./]{_YEAR}", _either_way),
    (rf"{_DAY} (of )?{_MONTH}(,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH} {_DAY}(,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH},? (of )?{_YEAR}", _calendar),
    (rf"{_WITHIN}{_MONTH}", _calendar),
    (rf"(?P<season>{'|'.join(_SEASONS)}),? (of )?{_YEAR}", _season),
    (rf"(?P<which>last|this) (?P<season>{'|'.join(_SEASONS)})", _season),
    (rf"{_WITHIN}{_YEAR}", _calendar),
    (rf"{_COUNT} {_UNIT} ago", _ago),
    (rf"(last|past) {_COUNT} {_UNIT}", _past),
    (rf"past {_UNIT}", _past),
    (r"(?P<which>last|this|previous) (?P<unit>weekend|week|month|year)", _last_or_this),
    (r"(?P<word>day before yesterday|yesterday|last night|today|this (morning|afternoon|evening))", _named_day),
    (rf"(last|on) (?P<word>{'|'.join(_WEEKDAYS)})", _named_day),
]
# Most queries have none of these, and so never pay for compiling the forms.
_HINT = rf"(?i)(19|20)[0-9][0-9]|day\b|\b(ago|last|past|this|previous|{'|'.join(_MONTHS)})"
