"""Times the import of a synthetic one-line ChatGPT export: python benchmarks/chatgpt_export.py [MEGABYTES]"""

import json
import random
import sys
import tempfile
from pathlib import Path
from uuid import UUID

from measure import MNEMO, finish

TURNS = 20
TEXT = "the oven dough proof rye café “crumb” bake steam loaf of and to with `code[0]` 🍞 flour"
WORDS = [*TEXT.split(), "\n"]


def conversation(chance: random.Random) -> dict[str, object]:
    """Short questions and longer answers, each with the fields that a real export gives it."""
    ids = [str(UUID(int=chance.getrandbits(128))) for _ in range(TURNS + 2)]
    mapping: dict[str, object] = {ids[0]: {"id": ids[0], "message": None, "parent": None, "children": [ids[1]]}}
    for turn in range(1, TURNS + 1):
        role, length = ("user", 20) if turn % 2 else ("assistant", 120)
        message = {
            "id": ids[turn],
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": 1.7e9 + turn + chance.random(),
            "update_time": None,
            "content": {"content_type": "text", "parts": [" ".join(chance.choices(WORDS, k=length))]},
            "status": "finished_successfully",
            "end_turn": True,
            "weight": 1.0,
            "metadata": {"model_slug": "gpt-4o", "citations": [], "parent_id": ids[turn - 1]},
            "recipient": "all",
        }
        children = [ids[turn + 1]] if turn < TURNS else []
        mapping[ids[turn]] = {"id": ids[turn], "message": message, "parent": ids[turn - 1], "children": children}
    return {"title": "Baking", "create_time": 1.7e9, "mapping": mapping, "current_node": ids[TURNS], "id": ids[-1]}


def write_export(path: Path, size: int) -> int:
    """Returns the number of messages."""
    chance = random.Random(1)
    conversations = written = 0
    with path.open("w", encoding="utf-8") as file:
        while written < size:
            written += file.write(("," if conversations else "[") + json.dumps(conversation(chance)))
            conversations += 1
        file.write("]")
    return conversations * TURNS


def main(megabytes: int = 1000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "conversations.json")
        written = write_export(path, megabytes * 1_000_000)
        done = finish(MNEMO, "--home", f"{folder}/home", "import", str(path), "--json")
    if (found := json.loads(done.output)["messages"]) != written:
        sys.exit(f"wrote {written:,} messages but imported {found:,}")
    print(f"{megabytes:,} MB, {found:,} messages in {done.seconds:.1f} s")
    print(f"{found / done.seconds:,.0f} messages a second, peak memory {done.mebibytes:.0f} MiB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
