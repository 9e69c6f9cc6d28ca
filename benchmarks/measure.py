"""Timing and reporting."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

MNEMO = str(Path(sys.executable).with_name("mnemo"))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cold(home: Path, *arguments: str) -> float:
    """One run of the installed command, from process start to exit."""
    environment = {**os.environ, "MNEMO_HOME": str(home)}
    return seconds(lambda: subprocess.run([MNEMO, *arguments], env=environment, check=True, capture_output=True))


def report(name: str, samples: Sequence[float]) -> None:
    line = f"{name:<44} median {statistics.median(samples) * 1000:8.1f} ms"
    if len(samples) >= 20:
        line += f"   p95 {statistics.quantiles(samples, n=20)[-1] * 1000:8.1f} ms"
    elif len(samples) > 1:
        line += f"   max {max(samples) * 1000:8.1f} ms"
    print(f"{line}   n={len(samples)}", flush=True)
