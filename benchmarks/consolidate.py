"""Times consolidation of embedded notes, all in one channel: python benchmarks/consolidate.py [NOTES]

Every note is really embedded, which takes minutes. To the model the made-up words all sound alike, so each note has its
full share of close neighbours to be compared with. One note in 40 repeats another in other words.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import sleep

import corpus
import stores
from measure import MNEMO, finish, seconds

from mnemo import Store


def notes(count: int, seed: int) -> Iterator[dict[str, str]]:
    words, text = corpus.Words(seed), ""
    for number in range(count):
        text = text.replace("don't", "do not") if number % 40 == 1 else words.sentence(6, 30)
        text = f"We don't {text.lower()}" if number % 40 == 0 else text
        yield {"text": text, "channel": "work"}


def night(home: Path, name: str) -> None:
    """Another process's writes are timed all the while."""
    with Store.open(home) as store, ThreadPoolExecutor() as pool:
        store.meaning.download(lambda *_: None)
        store.meaning.fill(lambda: False, lambda _: None)
        running, waits = pool.submit(finish, MNEMO, "--home", str(home), "consolidate", "--json"), []
        while not running.done():
            waits.append(seconds(lambda: store.remember(f"{name} {len(waits)}", tier="ephemeral")))
            sleep(0.05)
    done = running.result()
    print(
        f"{name:<24} {done.seconds:6.1f} s {done.mebibytes:5.0f} MiB   longest other write {max(waits):.2f} s", end=""
    )
    print(f"   {json.loads(done.output)['summary']}", flush=True)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        stores.load(home, notes(count, seed=1))
        night(home, f"first, {count:,} notes")
        stores.load(home, notes(100, seed=2))
        night(home, "next, 100 new")
        night(home, "next, none new")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
