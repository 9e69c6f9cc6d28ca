"""Times each operation on memory files of 100 kB and of the size limit: python benchmarks/documents.py

Each goes through the store, so reading, the gate, saving and the journal are included.
"""

import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count

from measure import report, seconds

from mnemo import Store
from mnemo.documents.folder import MAX_BYTES
from mnemo.memory.document_places import Document

NOW = datetime(2026, 5, 8, 12, tzinfo=UTC)
ROOM = 200  # bytes left for an addition


def soul_parts() -> Iterator[str]:
    yield "# SOUL\n\n## Evolved Traits\n"
    for number in count():
        if number % 5 == 0:
            yield f"\n### {NOW.date() - timedelta(days=20_000 - number // 5)}\n"
        yield f"- States tradeoff {number} before the recommendation\n"


def profile_parts() -> Iterator[str]:
    yield "# USER\n\n## Profile\n\n| # | Key | Value | Since |\n|---|---|---|---|\n"
    for number in count():
        yield f"| {number} | key {number} | prefers short answers | 2026-05-01 09:30 |\n"


def tiny_rows() -> Iterator[str]:
    """The most rows that a file can hold."""
    yield "## Profile\n|Key|Value|\n|-|-|\n|key 0|b\n"
    while True:
        yield "|a|b\n"


def memory_parts() -> Iterator[str]:
    for number in count():
        yield f"## Week {number}\n\n<permanent_instruction>\nRule {number}\n</permanent_instruction>\n\n- Ran 5 km\n\n"


def fill(parts: Iterator[str], size: int) -> str:
    taken = []
    while (size := size - len(part := next(parts))) >= ROOM:
        taken.append(part)
    return "".join(taken)


def time_operations(store: Store, size: int, runs: int) -> None:
    documents, agent = store.documents, store.assistant().documents

    def run(name: str, document: Document, text: str, operation: Callable[[], object], undo: bool = False) -> None:
        samples = []
        for _ in range(runs):
            document.path.parent.mkdir(exist_ok=True)
            document.path.write_text(text, encoding="utf-8", newline="")
            taken = seconds(operation)
            samples.append(seconds(store.undo) if undo else taken)
        report(f"{size // 1000:,} kB: {name}", samples)

    soul = documents.places.soul(), fill(soul_parts(), size)
    run("list traits", *soul, documents.soul)
    key = documents.soul().traits[0].key
    run("add a trait", *soul, lambda: documents.add_trait("Hums"))
    run("edit a trait", *soul, lambda: documents.edit_trait(key, "Hums"))
    run("remove a trait", *soul, lambda: documents.remove_trait(key))
    run("an agent proposes a trait", *soul, lambda: agent.add_trait("Hums"))
    soul[0].path.unlink()

    for kind, parts in (("", profile_parts), (" (tiny rows)", tiny_rows)):
        profile = documents.places.profile(), fill(parts(), size)
        run(f"read a profile{kind}", *profile, documents.profile)
        # The worst row to remove, because all the others are renumbered.
        remove = partial(documents.remove_rows, "Profile", documents.find_rows("Profile", indexes=[0]))
        run(f"add a row{kind}", *profile, lambda: documents.set_row("Profile", "new", "new"))
        run(f"change a row{kind}", *profile, lambda: documents.set_row("Profile", "key 0", "new"))
        run(f"remove the first row{kind}", *profile, remove)
        run(f"undo that{kind}", *profile, remove, undo=True)
        run(f"an agent proposes a row{kind}", *profile, lambda: agent.upsert_rows("Profile", [{"Key": "new"}]))
        run(f"the opening{kind}", *profile, agent.opening)

    file, text = documents.places.find("agent.md"), fill(memory_parts(), size)
    edited, reordered = text.replace("Ran", "Walked", 1), "".join(reversed(text.splitlines(keepends=True)))
    run("an agent's edit", file, text, lambda: agent.edit_file("agent.md", "Week 0", "First week"))
    run("merge and save two edits", file, text + "- Swam\n", lambda: documents.write(file, edited, text))
    run("save every line reordered", file, text, lambda: documents.write(file, reordered))
    file.path.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Store.open(home) as opened:
        opened.settings.save(trait_cap=MAX_BYTES)
        time_operations(opened, 100_000, runs=20)
        time_operations(opened, MAX_BYTES, runs=3)
