"""Time. The store keeps whole milliseconds since the epoch; everything above it sees aware datetimes."""

import time
from datetime import UTC, datetime, timedelta

DAY = 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def now() -> int:
    return time.time_ns() // 1_000_000


def to_datetime(moment: int) -> datetime:
    return _EPOCH + moment * _MILLISECOND


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def optional_datetime(moment: int | None) -> datetime | None:
    return None if moment is None else to_datetime(moment)


def local_now() -> datetime:
    return to_datetime(now()).astimezone()
