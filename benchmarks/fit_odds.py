"""Fits the distiller's weights by logistic regression: python benchmarks/fit_odds.py

Run it after a change to the rules, the features or the examples. The examples, data/lasting.txt and data/passing.txt,
have a clause a line. They are model-written and model-labelled, and none comes from the held-out statements.jsonl.
"""

import json
import random
from pathlib import Path

import numpy as np

from mnemo.distill import odds
from mnemo.distill.grammar import plain_form, read
from mnemo.distill.statements import rule_of

DATA = Path(__file__).with_name("data")
STEPS, STEP_SIZE, MOMENTUM = 600, 1.0, 0.9
SHRINKAGE = 0.7  # pulls every weight towards zero, so that one example proves little
NOISE = 1000  # examples
SMALLEST = 0.1  # of the weights worth keeping


def features(clause: str) -> set[str]:
    plain = plain_form(clause)
    return odds.features(plain, read(plain)) | ({odds.RULED} if rule_of(plain, read(plain)) else set())


def noise(examples: list[str]) -> list[str]:
    """Words at random. With these as counter-examples, text unlike any example gets low odds instead of even ones."""
    chance, words = random.Random(0), sorted({word for each in examples for word in each.split()})
    return [" ".join(chance.choices(words, k=chance.randint(2, 16))) for _ in range(NOISE)]


def fit(lasting: list[str], passing: list[str]) -> dict[str, float]:
    examples = [sorted(features(clause)) for clause in lasting + passing + noise(lasting + passing)]
    labels = np.arange(len(examples)) < len(lasting)
    rows = np.repeat(np.arange(len(examples)), list(map(len, examples)))
    names, columns = np.unique(np.concatenate(examples), return_inverse=True)
    weights, velocity = np.zeros(len(names)), np.zeros(len(names))
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-np.bincount(rows, weights[columns]))) - labels
        velocity = MOMENTUM * velocity + np.bincount(columns, errors[rows]) + SHRINKAGE * weights
        weights -= STEP_SIZE * velocity / len(examples)
    fitted = zip(names.tolist(), weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in fitted if abs(weight) >= SMALLEST}


if __name__ == "__main__":
    fitted = fit(*((DATA / name).read_text(encoding="utf-8").splitlines() for name in ("lasting.txt", "passing.txt")))
    Path(str(odds.WEIGHTS)).write_text(json.dumps(fitted, indent=0) + "\n", encoding="utf-8")
    print(f"{len(fitted):,} weights")
