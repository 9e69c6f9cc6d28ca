"""Seeded, synthetic notes and messages whose words follow Zipf's law, as real text does."""

import itertools
import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

COMMON = ["the", "to", "and", "a", "of", "in", "is", "we", "for", "that", "it", "on", "with", "this", "be"]
TOPICS = ["decisions", "conventions", "projects", "preferences", "releases", "other"]
START = datetime(2024, 1, 1, tzinfo=UTC)


class Words:
    def __init__(self, seed: int) -> None:
        spelling = random.Random(0)
        syllables = ["".join(pair) for pair in itertools.product("bdfgklmnprstvz", "aeiou")]
        rare = ("".join(spelling.choices(syllables, k=spelling.randint(2, 4))) for _ in range(30_000))
        self._words = [*COMMON, *rare]
        self._weights = list(itertools.accumulate(1 / (rank + 2.7) for rank in range(len(self._words))))
        self.random = random.Random(seed)

    def sentence(self, fewest: int, most: int) -> str:
        chosen = self.random.choices(self._words, cum_weights=self._weights, k=self.random.randint(fewest, most))
        return " ".join(chosen).capitalize() + "."


def notes(count: int) -> Iterator[dict[str, str]]:
    """Half of them are in `alpha` and `beta`. A tenth of beta's repeat a text of alpha's, and a tenth a key."""
    words = Words(seed=1)
    small = [f"channel{number}" for number in range(12)]
    previous: dict[str, str] = {}
    for number in range(count):
        note = {
            "text": words.sentence(6, 30),
            "channel": ["alpha", "beta"][number % 4] if number % 4 < 2 else words.random.choice(small),
            "topic": words.random.choice(TOPICS),
            "time": (START + timedelta(minutes=words.random.randrange(500_000))).isoformat(),
            "key": f"note-{number}" if number % 3 == 0 or number % 40 == 20 else "",
        }
        if number % 40 == 1:
            note |= {"text": previous["text"], "key": previous["key"]}
        if number % 40 == 21:
            note["key"] = previous["key"]
        yield (previous := note)


def messages(count: int) -> Iterator[dict[str, str]]:
    words = Words(seed=2)
    for number in range(count):
        yield {
            "conversation": f"talk-{number // 40}",
            "id": f"m{number}",
            "role": ["user", "assistant"][number % 2],
            "speaker": ["Kim", "Alex"][number % 2],
            "time": (START + timedelta(minutes=number)).isoformat(),
            "text": words.sentence(4, 45),
        }


def write(path: Path, records: Iterable[dict[str, str]]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path
