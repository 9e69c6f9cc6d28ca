"""Times the figures, an export and a restore: python benchmarks/analytics.py [NOTES] [MESSAGES]"""

import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import corpus
from measure import MNEMO, Finished, cold, finish, report, seconds
from stores import load

from mnemo import Store
from mnemo.analytics.periods import Period

SPAN = timedelta(days=3 * 365)  # evenly, day and night: the most slots that three years can fill


def spread(records: Iterable[dict[str, str]], count: int) -> Iterator[dict[str, str]]:
    start = datetime.now(UTC) - SPAN
    for number, record in enumerate(records):
        yield record | {"time": (start + SPAN * (number / count)).isoformat()}


def tell(name: str, count: int, run: Finished) -> None:
    print(
        f"{name:<44} {run.seconds:8.1f} s   {count / run.seconds:,.0f} a second   {run.mebibytes:.0f} MiB", flush=True
    )


def time_figures(home: Path) -> None:
    with closing(sqlite3.connect(home / "mnemo.db", isolation_level=None)) as db:
        db.execute("UPDATE note SET uses = 1 + id % 50, recalled = touched WHERE id % 3 = 0")
    with Store.open(home) as store:
        for period in Period:
            report(f"api: figures, {period}", [seconds(partial(store.analytics.figures, period)) for _ in range(9)])
        report("api: the notes of an hour", [seconds(partial(store.analytics.notes_at, 2, 14)) for _ in range(3)])
    report("cli: stats --json", [cold(home, "stats", "--json") for _ in range(5)])


def main(notes: int = 100_000, messages: int = 1_000_000) -> None:
    os.environ["TZ"] = "Europe/Lisbon"  # one with daylight saving
    time.tzset()
    with tempfile.TemporaryDirectory() as folder:
        home, other, archive = (Path(folder, name) for name in ("home", "other", "memory.zip"))
        tell(f"cli: import {notes:,} notes", notes, load(home, spread(corpus.notes(notes), notes)))
        tell(f"cli: import {messages:,} messages", messages, load(home, spread(corpus.messages(messages), messages)))
        time_figures(home)
        tell("cli: export an archive", notes + messages, finish(MNEMO, "--home", str(home), "export", str(archive)))
        tell("cli: restore it", notes + messages, finish(MNEMO, "--home", str(other), "import", str(archive)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
