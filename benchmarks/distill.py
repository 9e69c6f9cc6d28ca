"""Measures the distiller through the public API with default settings.

    python benchmarks/distill.py FILE               precision and recall
    python benchmarks/distill.py --show PATH...     what it proposes from transcripts, or from locomo10.json
    python benchmarks/distill.py --speed [COUNT]    100,000 messages, without and with as many notes

Each line of FILE has a `text`, a `domain` and whether it is `durable`. Each becomes a conversation of its own, and is
picked when a waiting proposal cites it. Only totals are printed, so that a held-out file stays unseen.
"""

import json
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import corpus
import locomo

from mnemo import Store

OPENINGS = ["I prefer", "We use", "Always run", "We decided on", "I'm allergic to", "My sister works at", "I like"]


def picked(texts: list[str]) -> set[int]:
    records = ({"conversation": str(number), "text": text} for number, text in enumerate(texts))
    with tempfile.TemporaryDirectory() as folder, Store.open(folder) as store:
        store.import_files(corpus.write(Path(folder, "said.jsonl"), records))
        store.distill()
        cited = {ref for proposal in store.review.waiting() for ref in proposal.sources}
        return {int(store.conversations.get(ref).name) for ref in cited}


def quality(path: Path) -> None:
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    chosen = picked([line["text"] for line in lines])
    print(f"{'':<12}{'n':>6}{'durable':>9}{'picked':>8}{'right':>7}{'precision':>11}{'recall':>8}")
    for domain in [*sorted({line["domain"] for line in lines}), "all"]:
        some = {number for number, line in enumerate(lines) if domain in (line["domain"], "all")}
        durable = {number for number in some if lines[number]["durable"]}
        taken, right = len(some & chosen), len(durable & chosen)
        counts = f"{domain:<12}{len(some):>6}{len(durable):>9}{taken:>8}{right:>7}"
        print(f"{counts}{right / max(taken, 1):>11.3f}{right / max(len(durable), 1):>8.3f}")


def show(*paths: str) -> None:
    with tempfile.TemporaryDirectory() as folder, Store.open(folder) as store:
        for path in map(Path, paths):
            if path.name == "locomo10.json":
                turns = (turn for each in json.loads(path.read_text(encoding="utf-8")) for turn in locomo.turns(each))
                path = corpus.write(Path(folder, "turns.jsonl"), turns)
            store.import_files(path)
        report = store.distill()
        for proposal in store.review.waiting():
            print(f"{proposal.confidence:.2f}  {proposal.topic:<12} {proposal.text}")
        print(f"{report.proposals:,} proposals from {report.messages:,} messages of the user's")


def with_statements(count: int) -> Iterator[dict[str, str]]:
    """Half of the messages are the user's, and one in five of those states something."""
    words = corpus.Words(seed=3)
    for number, message in enumerate(corpus.messages(count)):
        if number % 10 == 0:
            message["text"] += f" {words.random.choice(OPENINGS)} {words.sentence(2, 6).lower()}"
        yield message


def speed(count: str = "100000") -> None:
    """Another writer asks for the lock twenty times a second meanwhile."""
    for notes in (0, int(count)):
        with tempfile.TemporaryDirectory() as folder, Store.open(folder) as store, ThreadPoolExecutor(1) as pool:
            records = [*corpus.notes(notes), *with_statements(int(count))]
            store.import_files(corpus.write(Path(folder, "records.jsonl"), records))
            started, longest, run = time.perf_counter(), 0.0, pool.submit(store.distill)
            with closing(sqlite3.connect(store.home.database, timeout=60, isolation_level=None)) as other:
                while not run.done():
                    asked = time.perf_counter()
                    other.executescript("BEGIN IMMEDIATE; COMMIT")
                    longest = max(longest, time.perf_counter() - asked)
                    time.sleep(0.05)
            took = f"{time.perf_counter() - started:.1f} s, {run.result().proposals:,} proposals"
            print(f"{int(count):,} messages, {notes:,} notes: {took}; longest wait {longest:.2f} s", flush=True)


if __name__ == "__main__":
    mode = {"--show": show, "--speed": speed}.get(sys.argv[1])
    mode(*sys.argv[2:]) if mode else quality(Path(sys.argv[1]))
