"""Measures recall@10 on LoCoMo through the public API: python benchmarks/locomo.py PATH/locomo10.json [--tuning]

LoCoMo is by Maharana et al. (ACL 2024, snap-research/locomo), CC BY-NC 4.0; its evidence labels are its authors'.
Only the raw turns, photo captions, speakers and times are stored. --tuning leaves the last five dialogues unseen.
"""

import json
import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import corpus

from mnemo import Store

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


def turns(dialogue: dict[str, Any]) -> Iterator[dict[str, str]]:
    sessions = dialogue["conversation"]
    for name, said in sessions.items():
        if re.fullmatch(r"session_\d+", name):
            time = datetime.strptime(sessions[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            for turn in said:
                yield {
                    "conversation": f"{dialogue['sample_id']}-{name}",
                    "id": turn["dia_id"],
                    "speaker": turn["speaker"],
                    "time": time.isoformat(),
                    "text": f"{turn['text']} {turn.get('blip_caption', '')}".strip(),
                }


def questions(dialogue: dict[str, Any]) -> Iterator[tuple[str, int, set[str]]]:
    """A few labels are misspelt ("D:11:26") or run together; those are read as meant."""
    for asked in dialogue["qa"]:
        evidence = {f"D{int(a)}:{int(b)}" for a, b in re.findall(r"D:?(\d+):(\d+)", " ".join(asked["evidence"]))}
        if asked["category"] in CATEGORIES and evidence:
            yield asked["question"], asked["category"], evidence


def recalls(dialogue: dict[str, Any], with_model: bool) -> list[tuple[int, float]]:
    with tempfile.TemporaryDirectory() as folder, Store.open(folder) as store:
        if not with_model:
            store.settings.save(embedding_model="off")
        store.import_files(corpus.write(Path(folder, "turns.jsonl"), turns(dialogue)))
        store.maintain()
        if store.meaning.status().on != with_model:
            sys.exit(store.meaning.status().summary)
        return [
            (category, len(evidence & {hit.id for hit in store.search(question).messages}) / len(evidence))
            for question, category, evidence in questions(dialogue)
        ]


def main(path: str, *flags: str) -> None:
    dialogues = json.loads(Path(path).read_text(encoding="utf-8"))[: 5 if "--tuning" in flags else None]
    print(f"{'':<28}{'n':>6}{'all':>8}" + "".join(f"{name:>13}" for name in CATEGORIES.values()))
    for with_model in (True, False):
        results = [recalls(dialogue, with_model) for dialogue in dialogues]
        for name, some in {"first five": results[:5], "last five": results[5:], "all": results}.items():
            if scores := [score for each in some for score in each]:
                means = [statistics.mean(share for kind, share in scores if kind == wanted) for wanted in CATEGORIES]
                line = f"{name + (', model' if with_model else ', no model'):<28}{len(scores):>6}"
                print(
                    f"{line}{statistics.mean(share for _, share in scores):>8.3f}"
                    + "".join(f"{mean:>13.3f}" for mean in means)
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
