"""Times the app, the command line and a merge on a store of synthetic notes: python benchmarks/browse.py [NOTES]"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import corpus
from measure import cold, report, seconds
from terminal import Terminal

from mnemo import MergeRequest, Store

PAGE_DOWN, PAGE_UP, END = "\x1b[6~", "\x1b[5~", "\x1b[F"
FIRST_ROWS = ("Forget", 15)  # each row ends in this button


def time_app(home: Path) -> None:
    paints = []
    for _ in range(7):
        terminal = Terminal(home)
        paints.append(terminal.wait_for(*FIRST_ROWS))
        terminal.close()
    report("app: launch to the first rows", paints)

    terminal = Terminal(home)
    terminal.wait_for(*FIRST_ROWS)
    terminal.settle(1.5)
    report("app: scroll one row", [terminal.press("j") for _ in range(60)])
    report("app: scroll one page", [terminal.press(PAGE_DOWN if turn % 4 < 3 else PAGE_UP) for turn in range(40)])
    terminal.press(END)
    report(
        "app: scroll one page, at the far end",
        [terminal.press(PAGE_UP if turn % 4 < 3 else PAGE_DOWN) for turn in range(40)],
    )
    report("app: Forget, at the far end", [terminal.press("d") for _ in range(20)])
    terminal.press("g")
    report("app: Forget", [terminal.press("d") for _ in range(40)])
    report("app: undo", [terminal.press("u") for _ in range(60)])
    report("app: switch channel", [terminal.press("]") for _ in range(60)])
    report("app: sort or group", [terminal.press(key) for key in "ooootoooot" * 2])
    terminal.press("/")
    typed = corpus.Words(seed=3).sentence(8, 8)[:40]
    report("app: a letter of a search", [terminal.press(letter) for letter in typed])
    print(f"{'app: peak memory':<44} {terminal.peak_mebibytes():.0f} MiB")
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
    report("cli: list --json, every note", [cold(home, "list", "--json") for _ in range(3)])


def time_merge(store: Store) -> None:
    notes = sum(store.channels.get(name).notes for name in ("alpha", "beta"))
    for strategy in ("keep-all", "drop-duplicates", "newest-wins"):
        merges, undos = [], []
        for _ in range(3):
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
        time_app(home)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
