"""The ends of a span of time, as people and agents write them."""

from datetime import date, datetime, timedelta

from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten

Moment = datetime | date | str | None


def parse_moment(moment: Moment, end: bool = False) -> datetime | None:
    """With no offset it is local time. A day alone means its start, or with `end` its last moment."""
    if not moment:
        return None
    spelling = str(moment).strip()
    try:
        parsed = datetime.fromisoformat(spelling.upper())
        if end and len(spelling) <= len("2026-05-08"):
            parsed += timedelta(days=1, milliseconds=-1)
        return parsed if parsed.tzinfo else parsed.astimezone()
    except (ValueError, OverflowError, OSError):
        raise MnemoError(f'"{shorten(spelling, 40)}" is not a time like 2026-05-08 or 2026-05-08T13:56Z') from None
