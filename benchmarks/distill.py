"""Measures what the distiller picks, through the public API with default settings: python benchmarks/distill.py FILE

Each line of FILE has a `text`, a `domain` and whether it is `durable`. Each becomes a conversation of its own, and is
picked when a waiting proposal cites it. Only totals are printed, so that a held-out file stays unseen.
"""

import json
import sys
import tempfile
from pathlib import Path

import corpus

from mnemo import Store


def picked(texts: list[str]) -> set[int]:
    records = ({"conversation": str(number), "text": text} for number, text in enumerate(texts))
    with tempfile.TemporaryDirectory() as folder, Store.open(folder) as store:
        store.import_files(corpus.write(Path(folder, "said.jsonl"), records))
        store.distill()
        print(f"embedding model: {'present' if store.meaning.encoder() else 'absent'}")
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


if __name__ == "__main__":
    quality(Path(sys.argv[1]))
