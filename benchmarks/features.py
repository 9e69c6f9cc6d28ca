"""Times each feature through the API and the command line: python benchmarks/features.py [MESSAGES]

The store has a tenth as many notes as messages. One message in 50 is a long coding turn.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import corpus
import stores
from measure import MNEMO, finish, report, seconds

from mnemo import Store, View

QUERIES, CALLS, LAUNCHES = 200, 20, 5
DISTIL_SECONDS = 10


def messages(count: int) -> Iterator[dict[str, str]]:
    words = corpus.Words(seed=4)
    for number, message in enumerate(corpus.messages(count)):
        if number % 50 == 49:
            code = "".join(
                f"    {words.sentence(2, 4)[:-1].lower().replace(' ', '_')} = call({line})\n" for line in range(60)
            )
            message["text"] += f"\n```python\n{code}```\n{words.sentence(30, 90)}"
        yield message


def queries(count: int) -> list[str]:
    words = corpus.Words(seed=5)
    return [words.sentence(3, 12) for _ in range(count)]


def time_search(home: str) -> None:
    """In a process of its own, so that its peak memory is that of searching."""
    with Store.open(home) as store:
        store.search("warm up")
        for name, call in {"search": store.search, "recall": store.recall, "sources": store.sources.query}.items():
            report(f"api: {name}", [seconds(partial(call, query)) for query in queries(QUERIES)])


def time_api(store: Store) -> None:
    ids, texts = store.notes.ids(View(), 0, CALLS), queries(CALLS)
    features: dict[str, Callable[[int], object]] = {
        "remember": lambda turn: store.remember(texts[turn]),
        "edit": lambda turn: store.notes.edit(ids[turn], f"Edited {turn}"),
        "move": lambda turn: store.notes.move(ids[turn], "work"),
        "promote": lambda turn: store.notes.promote(ids[turn]),
        "forget": lambda turn: store.forget(ids[turn]),
        "undo": lambda _: store.undo(),
        "a note's details": lambda turn: store.notes.detail(ids[turn]),
        "list by key": lambda turn: store.list(key=f"note-{turn * 3}"),
        "expiring soon": lambda _: store.notes.expiring(),
        "test a route": lambda turn: store.routing.test(texts[turn]),
        "edit a channel": lambda turn: store.channels.edit("work", priority=turn + 1),
        "browse conversations": lambda _: store.sources.query(),
        "recent changes": lambda _: store.history.recent(),
        "add a trait": lambda turn: store.documents.add_trait(texts[turn]),
        "set a profile row": lambda turn: store.documents.set_row("Profile", f"key{turn}", texts[turn]),
        "list agents": lambda _: store.agents.all(),
        "what is due": lambda _: store.jobs.due(),
    }
    for name, feature in features.items():
        report(f"api: {name}", [seconds(partial(feature, turn)) for turn in range(CALLS)])
    started = time.perf_counter()
    read = store.distill(lambda: time.perf_counter() - started > DISTIL_SECONDS).messages
    print(f"api: distil {read / (time.perf_counter() - started):,.0f} of the user's messages a second")


def time_commands(home: Path) -> None:
    def run(name: str, *commands: list[str]) -> None:
        runs = [finish(MNEMO, "--home", str(home), *command) for command in commands]
        report(f"cli: {name} ({max(each.mebibytes for each in runs):.0f} MiB)", [each.seconds for each in runs])

    for verb in ("search", "recall", "remember"):
        run(verb, *([verb, f"{query} {verb}"] for query in queries(LAUNCHES)))
    for command in (
        "list --key note-30",
        "channels list",
        "review list",
        "history",
        "sources",
        "stats",
        "profile show",
    ):
        run(command, *[command.split()] * LAUNCHES)
    export = f"export {home.with_name('notes.csv')}"
    for command in (
        "consolidate",
        "doctor",
        "backups --now",
        export,
        "forget 77 --erase --yes",
        "restore --yes",
    ):
        run(command.replace(str(home.parent), "."), command.split())
    run("encrypt a channel", ["channels", "edit", "channel3", "--encryption"])


def time_recheck(home: Path) -> None:
    folder = home.with_name("history")
    folder.mkdir()
    for number, text in enumerate(queries(2_000)):
        record = {"type": "user", "uuid": f"u{number}", "sessionId": f"s{number}", "message": {"content": text}}
        (folder / f"s{number}.jsonl").write_text(json.dumps(record) + "\n", encoding="utf-8")
    for name, times in (("import 2,000 transcripts", 1), ("recheck them, unchanged", 3)):
        report(
            f"cli: {name}", [finish(MNEMO, "--home", str(home), "import", str(folder)).seconds for _ in range(times)]
        )


def main(count: int) -> None:
    os.environ["MNEMO_PASSPHRASE"] = "a benchmark's passphrase"
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        loaded = stores.load(home, messages(count))
        print(f"cli: import {count:,} messages: {count / loaded.seconds:,.0f} a second, {loaded.mebibytes:.0f} MiB")
        stores.load(home, corpus.notes(count // 10))
        stores.reuse_vectors(home)
        searching = finish(sys.executable, __file__, "--search", str(home))
        print(f"{searching.output}api: peak memory of searching: {searching.mebibytes:.0f} MiB")
        with Store.open(home) as store:
            time_api(store)
        time_recheck(home)
        time_commands(home)


if __name__ == "__main__":
    time_search(sys.argv[2]) if "--search" in sys.argv else main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
