"""Times mnemo beside mem0 on LoCoMo's turns: python benchmarks/peer.py locomo10.json PEER_PYTHON PEER_SCRIPT

The script drives mem0 with the verbs `model DIR`, `load DIR FILE` and `search DIR QUERY...`; the last prints JSON with
`median_s`. Both sides use MiniLM, and no language model. Each figure is from a process of its own.
"""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

import corpus
import locomo
from measure import MNEMO, Finished, finish, seconds

from mnemo import Store


def warm(home: str, *queries: str) -> None:
    with Store.open(home) as store:
        times = [seconds(lambda query=query: store.search(query)) for query in queries]
    print(json.dumps({"median_s": statistics.median(times)}))


def compare(name: str, ours: float, theirs: float, unit: str) -> None:
    print(f"{name:<28} mnemo {ours:9.1f} {unit}   mem0 {theirs:9.1f} {unit}   {theirs / ours:5.1f}x", flush=True)


def main(data: str, *peer: str) -> None:
    dialogues = json.loads(Path(data).read_text(encoding="utf-8"))
    asked = [question for dialogue in dialogues for question, _, _ in locomo.questions(dialogue)]
    queries = random.Random(1).sample(asked, 200)
    with tempfile.TemporaryDirectory() as folder:
        home, theirs = f"{folder}/mnemo", f"{folder}/mem0"
        file = corpus.write(Path(folder, "turns.jsonl"), (turn for each in dialogues for turn in locomo.turns(each)))
        mnemo = [MNEMO, "--home", home]
        finish(*peer, "model", theirs)
        with Store.open(home) as store:
            store.meaning.download(lambda *_: None)

        steps = [finish(*mnemo, "import", str(file)), finish(*mnemo, "maintain")]
        load = finish(*peer, "load", theirs, str(file))
        compare("load, with embeddings", sum(step.seconds for step in steps), load.seconds, "s")
        compare("peak memory, loading", max(step.mebibytes for step in steps), load.mebibytes, "MiB")

        def median(run: Finished) -> float:
            return json.loads(run.output.splitlines()[-1])["median_s"] * 1000

        one, other = (
            finish(sys.executable, __file__, "--warm", home, *queries),
            finish(*peer, "search", theirs, *queries),
        )
        compare("warm search, median", median(one), median(other), "ms")
        compare("peak memory, searching", one.mebibytes, other.mebibytes, "MiB")
        cold = [(finish(*mnemo, "search", query), finish(*peer, "search", theirs, query)) for query in queries[:9]]
        compare(
            "cold search, median",
            *(statistics.median(run.seconds * 1000 for run in runs) for runs in zip(*cold, strict=True)),
            "ms",
        )


if __name__ == "__main__":
    warm(*sys.argv[2:]) if sys.argv[1] == "--warm" else main(*sys.argv[1:])
