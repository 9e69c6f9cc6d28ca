"""Times the app, the command line and a merge on a store of synthetic notes: python benchmarks/browse.py [NOTES]"""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import corpus
from measure import cold, report, seconds
from stores import load, reuse_vectors
from terminal import Terminal

from mnemo import MergeRequest, Store

PAGE_DOWN, PAGE_UP, END = "\x1b[6~", "\x1b[5~", "\x1b[F"
FIRST_ROWS = ("Forget", 15)  # each row ends in this button


def time_app(home: Path, name: str, thorough: bool) -> None:
    paints = []
    for _ in range(5):
        terminal = Terminal(home)
        paints.append(terminal.wait_for(*FIRST_ROWS))
        terminal.close()
    report(f"{name}: launch to the first rows", paints)

    terminal = Terminal(home)
    terminal.wait_for(*FIRST_ROWS)
    terminal.settle(2.5)  # any background work has begun by then

    def time_keys(what: str, keys: Iterable[str]) -> None:
        report(f"{name}: {what}", [terminal.press(key) for key in keys])

    time_keys("scroll one row", "j" * 40)
    time_keys("Forget", "d" * 40)
    if thorough:
        time_keys("undo", "u" * 20)
        time_keys("scroll one page", [PAGE_DOWN, PAGE_DOWN, PAGE_DOWN, PAGE_UP] * 5)
        terminal.press(END)
        time_keys("scroll one page, at the far end", [PAGE_UP, PAGE_UP, PAGE_UP, PAGE_DOWN] * 5)
        time_keys("Forget, at the far end", "d" * 20)
        time_keys("sort or group", "ooootoooot" * 2)
    time_keys("switch channel", "]" * 40)
    print(f"{f'{name}: peak memory, browsing':<44} {terminal.peak_mebibytes():.0f} MiB")
    if thorough:
        terminal.press("\x1b")  # back to all notes
        terminal.press("/")
        words = corpus.Words(seed=3).sentence(8, 8)
        time_keys("a letter of a search", words[:20])
        terminal.settle(1.5)
        print(f"{f'{name}: peak memory, after searching':<44} {terminal.peak_mebibytes():.0f} MiB")
    terminal.close()


def time_commands(home: Path) -> None:
    report("cli: list --key --json", [cold(home, "list", "--key", "note-30", "--json") for _ in range(20)])
    report("cli: list --key, piped", [cold(home, "list", "--key", "note-30") for _ in range(20)])
    tables = []
    for _ in range(20):
        terminal = Terminal(home, "list", "--key", "note-30")
        tables.append(terminal.wait_for("note-30"))
        terminal.close()
    report("cli: list --key, as a table", tables)
    report("cli: remember", [cold(home, "remember", f"Fact number {number}") for number in range(20)])
    report("cli: list --json, every note", [cold(home, "list", "--json")])


def time_merge(store: Store) -> None:
    notes = sum(store.channels.get(name).notes for name in ("alpha", "beta"))
    for strategy in ("keep-all", "drop-duplicates", "newest-wins"):
        merges, undos = [], []
        for _ in range(3 if notes <= 100_000 else 1):
            merges.append(seconds(partial(store.merge.apply, MergeRequest(["alpha", "beta"], "both", strategy))))
            undos.append(seconds(store.undo))
        report(f"api: merge {notes:,} notes, {strategy}", merges)
        report("api: undo it", undos)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, file = Path(folder, "home"), corpus.write(Path(folder, "notes.jsonl"), corpus.notes(count))
        with Store.open(home) as store:
            report(f"api: import {count:,} notes", [seconds(partial(store.import_files, file))])
            time_merge(store)
        time_commands(home)
        time_app(home, "app, embedding", thorough=False)  # no note has a vector yet, so its child is at work
        reuse_vectors(home)
        with Store.open(home) as store:
            store.settings.save(consolidate=False)  # consolidate.py times that
            store.maintain()
        time_app(home, "app", thorough=True)
        load(home, corpus.messages(count))
        subprocess.run([sys.executable, Path(__file__).with_name("freezes.py"), home], check=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
