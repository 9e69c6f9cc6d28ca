"""Wording that the command line and the app share."""

from datetime import datetime

from mnemo.core import clock
from mnemo.core.model import Message, Note
from mnemo.core.text import shorten

_UNITS = [("y", 365 * clock.DAY), ("d", clock.DAY), ("h", 3_600_000), ("m", 60_000)]


def age(moment: datetime) -> str:
    return _span(clock.now() - clock.from_datetime(moment)) or "now"


def time_left(moment: datetime | None) -> str:
    if moment is None:
        return "never"
    left = clock.from_datetime(moment) - clock.now()
    return f"{round(left / clock.DAY):,}d" if left >= clock.DAY else _span(left) or "due"


def local_time(moment: datetime) -> str:
    try:
        moment = moment.astimezone()
    except (OverflowError, OSError, ValueError):  # outside the years that the platform's time zones cover
        return moment.date().isoformat()
    return moment.strftime("%Y-%m-%d %H:%M")


def lifetime(note: Note) -> str:
    return "never expires" if note.expires is None else f"expires {local_time(note.expires)[:10]}"


def speaker(message: Message) -> str:
    return message.speaker or message.role


def conversation_name(message: Message) -> str:
    return shorten(message.title or message.conversation, 40)


def when(message: Message) -> str:
    return local_time(message.time) if message.time else ""


def excerpt(text: str, about: str, length: int) -> str:
    """The part of a long text where `about`, or else its longest word, first appears."""
    if len(text) <= length:
        return text
    lowered, words = text.lower(), about.lower().split()
    clues = [" ".join(words[:4]), *sorted(words, key=len, reverse=True)[:8]]
    found = next((place for clue in clues if (place := lowered.find(clue)) >= 0), 0)
    start = max(0, min(found - length // 4, len(text) - length))
    return ("…" if start else "") + text[start : start + length].strip() + ("…" if start + length < len(text) else "")


def _span(milliseconds: int) -> str:
    return next((f"{milliseconds // size}{unit}" for unit, size in _UNITS if milliseconds >= size), "")
