"""Timing and reporting."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

MNEMO = str(Path(sys.executable).with_name("mnemo"))
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@dataclass(frozen=True)
class Finished:
    seconds: float
    mebibytes: float  # at its peak
    output: str


def finish(*command: str, stdin: str = "") -> Finished:
    """Runs a process to its end. A small parent starts it, since Linux counts a child's peak from its parent's size."""
    launcher = [sys.executable, "-S", "-E", "-c", _LAUNCHER, *command]
    result = subprocess.run(launcher, input=stdin, capture_output=True, encoding="utf-8", check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)[:200]} failed: {result.stderr}")
    elapsed, kibibytes = result.stderr.split()[-2:]
    return Finished(float(elapsed), int(kibibytes) / 1024, result.stdout)


def cold(home: Path, *arguments: str) -> float:
    """One run of the installed command, from process start to exit."""
    return finish(MNEMO, "--home", str(home), *arguments).seconds


def report(name: str, samples: Sequence[float]) -> None:
    line = f"{name:<44} median {statistics.median(samples) * 1000:8.1f} ms"
    if len(samples) >= 20:
        line += f"   p95 {statistics.quantiles(samples, n=20)[-1] * 1000:8.1f} ms"
    elif len(samples) > 1:
        line += f"   max {max(samples) * 1000:8.1f} ms"
    print(f"{line}   n={len(samples)}", flush=True)
