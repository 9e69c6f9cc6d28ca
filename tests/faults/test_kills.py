"""Kills a process at random moments. `KILLS=25 pytest tests/faults` does so 25 times in each operation."""

import multiprocessing
import os
import random
import shutil
import time
from types import SimpleNamespace

import operations
import pytest

from mnemo import Store
from mnemo.config.home import Home
from mnemo.db import cipher

KILLS = int(os.environ.get("KILLS", "3"))
NAMES = ["save", "import_messages", "merge", "consolidate", "erase", "encrypt", "upgrade", "edit_documents", "restore"]


def work(name, home, pipe):
    operations.quicken()
    with Store.open(home) as store:
        pipe.send("ready")
        getattr(operations, name)(store, pipe.send)


def attempt(name, home, kill_after=None):
    """Returns how long the operation ran, and what it acknowledged."""
    context = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
    multiprocessing.set_forkserver_preload(
        ["mnemo.consolidation.consolidator", "mnemo.importers.imports", "mnemo.store"]
    )
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(name, home, theirs))
    process.start()
    theirs.close()
    ours.recv()
    started, acknowledged = time.monotonic(), []
    process.join(kill_after)
    process.kill()
    process.join()
    assert kill_after is not None or process.exitcode == 0
    try:
        while True:
            acknowledged.append(ours.recv())
    except EOFError:
        return time.monotonic() - started, acknowledged


@pytest.mark.parametrize("name", NAMES)
def test_a_kill_loses_nothing(name, tmp_path, monkeypatch):
    monkeypatch.setattr(cipher, "_COST", 2**4)
    with Store.open(tmp_path / "template") as store:
        operations.prepare(store)
    chance, duration = random.Random(name), None
    for turn in range(KILLS + 1):  # the first runs to its end, to time it
        home = shutil.copytree(tmp_path / "template", tmp_path / str(turn) / "home")
        ran, acknowledged = attempt(name, home, duration and chance.uniform(0, duration))
        duration = duration or ran
        if name == "upgrade":
            assert operations.upgrade(SimpleNamespace(home=Home(home)), None) == ([], {1}, operations.NOTES + 1)
            continue
        with Store.open(home) as store:
            assert store.damage() == []
            getattr(operations, f"check_{name}")(store, acknowledged)
