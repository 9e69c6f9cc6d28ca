"""The hook's latest failures. It cannot show them itself, and the database may be what failed, so a file has them."""

from datetime import datetime, timedelta
from pathlib import Path

from mnemo.config.files import read_text, replace_text
from mnemo.config.home import Home
from mnemo.core import clock, phrases
from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten, storable

MOST, CHARS = 10, 300
SHOWN_FOR = timedelta(days=3)


def recent(home: Home) -> list[str]:
    return [f"hook, {phrases.local_time(time)}: {cause}" for cause, time in _read(home).items()]


def add(home: Home, redacted_cause: str) -> None:
    failures, cause = _read(home), shorten(storable(redacted_cause), CHARS)
    failures.pop(cause, None)
    failures[cause] = clock.local_now()
    home.create()
    replace_text(_file(home), "".join(f"{time.isoformat()} {each}\n" for each, time in list(failures.items())[-MOST:]))


def _read(home: Home) -> dict[str, datetime]:
    """When each last happened."""
    try:
        lines = [line.partition(" ") for line in read_text(_file(home)).splitlines()]
        times = {cause: datetime.fromisoformat(time).astimezone() for time, _, cause in lines}
    except (MnemoError, ValueError):
        return {}
    return {cause: time for cause, time in times.items() if clock.local_now() - time < SHOWN_FOR}


def _file(home: Home) -> Path:
    return home.path / "hook-failures.log"
