"""Times each operation on memory files of 100 kB and of the size limit: python benchmarks/documents.py"""

import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from measure import report, seconds

from mnemo.documents.folder import MAX_BYTES, Folder
from mnemo.documents.merge import merge_edit
from mnemo.documents.modes import Mode
from mnemo.documents.profile import parse_profile, remove_rows, upsert_rows
from mnemo.documents.protection import check_agent_edit, protected_spans
from mnemo.documents.soul import add_trait, edit_trait, parse_soul, remove_trait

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


def memory_parts() -> Iterator[str]:
    for number in count():
        yield f"## Week {number}\n\n<permanent_instruction>\nRule {number}\n</permanent_instruction>\n\n- Ran 5 km\n\n"


def fill(parts: Iterator[str], size: int) -> str:
    taken = []
    while (size := size - len(part := next(parts))) >= ROOM:
        taken.append(part)
    return "".join(taken)


def time_operations(folder: Folder, size: int, runs: int) -> None:
    soul, profile, memory = (fill(parts(), size) for parts in (soul_parts, profile_parts, memory_parts))
    key = parse_soul(soul).traits[0].key
    edited = memory.replace("Ran", "Walked", 1)

    def run(name: str, text: str, operation: Callable[[str], object], *, saves: bool = True) -> None:
        samples = []
        for _ in range(runs):
            (folder.root / "file.md").write_text(text, encoding="utf-8", newline="")
            if saves:
                samples.append(seconds(lambda: folder.update("file.md", operation)))
            else:
                samples.append(seconds(lambda: operation(folder.read("file.md"))))
        report(f"{size // 1000:,} kB: {name}", samples)

    def checked(text: str) -> str:
        check_agent_edit(text, edited)
        return edited

    def upsert(row: str) -> Callable[[str], str]:
        return lambda text: upsert_rows(text, Mode.OWNER, "Profile", [{"Key": row, "Value": "new"}], NOW)

    run("list traits", soul, parse_soul, saves=False)
    run("add a trait", soul, lambda text: add_trait(text, "Hums", NOW, cap=size))
    run("edit a trait", soul, lambda text: edit_trait(text, key, "Hums", NOW))
    run("remove a trait", soul, lambda text: remove_trait(text, key, NOW))
    run("read a profile", profile, lambda text: parse_profile(text, Mode.OWNER, NOW), saves=False)
    run("add a row", profile, upsert("new"))
    run("change a row", profile, upsert("key 0"))
    # The worst row to remove, because all the others are renumbered.
    run("remove the first row", profile, lambda text: remove_rows(text, Mode.OWNER, "Profile", NOW, indices=[0])[0])
    run("find protected blocks", memory, protected_spans, saves=False)
    run("check and save an agent's edit", memory, checked)
    run("merge two edits", memory + "- Swam\n", lambda text: merge_edit(memory, edited, text))
    run("save every line reordered", memory, lambda text: "".join(reversed(text.splitlines(keepends=True))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        time_operations(Folder(Path(root)), 100_000, runs=20)
        time_operations(Folder(Path(root)), MAX_BYTES, runs=3)
