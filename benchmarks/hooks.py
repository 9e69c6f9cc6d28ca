"""Times `mnemo hook` from process start to exit. Usage: python benchmarks/hooks.py [MESSAGES]"""

import json
import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import corpus
import stores
from measure import MNEMO, Finished, finish, report

from mnemo import Store

RUNS = 20


def hook(home: Path, name: str, transcript: Path, **fields: object) -> Finished:
    event = {"hook_event_name": name, "session_id": transcript.stem, "transcript_path": str(transcript), **fields}
    return finish(MNEMO, "--home", str(home), "hook", stdin=json.dumps(event))


def turn(session: str, words: corpus.Words) -> Iterator[str]:
    """Two messages, and the tool output that is most of a real transcript."""
    output = [{"type": "tool_result", "tool_use_id": "t", "content": "line of output\n" * 1200}]
    for role, content in [("user", words.sentence(8, 40)), ("user", output), ("assistant", words.sentence(40, 200))]:
        record = {"type": role, "uuid": str(uuid4()), "sessionId": session, "message": {"content": content}}
        yield json.dumps(record) + "\n"


def add_turns(transcript: Path, count: int, words: corpus.Words) -> Path:
    with transcript.open("a", encoding="utf-8") as file:
        for _ in range(count):
            file.writelines(turn(transcript.stem, words))
    return transcript


def time_prompts(home: Path, name: str, prompts: list[str]) -> None:
    runs = [hook(home, "UserPromptSubmit", home / f"{uuid4()}.jsonl", prompt=prompt) for prompt in prompts]
    report(name, [each.seconds for each in runs])
    print(
        f"  {sum(bool(each.output) for each in runs)} gave context; peak {max(each.mebibytes for each in runs):.0f} MiB"
    )


def time_tool_calls(home: Path, transcript: Path) -> None:
    words, times = corpus.Words(seed=uuid4().int), {"recall": [], "remember": []}
    for _ in range(RUNS):
        for tool, arguments in [("recall", {}), ("remember", {"note": words.sentence(6, 30)})]:
            call = {"tool_name": f"mcp__mnemo__{tool}", "tool_input": arguments}
            times[tool].append(hook(home, "PreToolUse", add_turns(transcript, 1, words), **call).seconds)
    for tool, samples in times.items():
        report(f"before the tool {tool}", samples)


def time_stops(home: Path, transcript: Path) -> None:
    words = corpus.Words(seed=uuid4().int)
    add_turns(transcript, 5_200, words)
    report(f"stop, {transcript.stat().st_size / 1e6:.0f} MB unread", [hook(home, "Stop", transcript).seconds])
    with Store.open(home) as store:
        print(f"  the job then stored {store.live.catch_up():,} messages")
        report("stop, one more turn", [hook(home, "Stop", add_turns(transcript, 1, words)).seconds for _ in range(5)])
        with closing(sqlite3.connect(home / "mnemo.db", isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            report("stop, store locked", [hook(home, "Stop", add_turns(transcript, 1, words)).seconds])
        print(f"  the job then stored {store.live.catch_up():,} messages")


def main(count: int, folder: Path) -> None:
    os.environ["MNEMO_NO_BACKGROUND"] = "1"
    os.environ["MNEMO_HOOK_SECONDS"] = "60"  # or a slow recall would be cut short, and look quicker than it is
    home = folder / "home"
    stores.load(home, corpus.messages(count))
    stores.load(home, corpus.notes(stores.EMBEDDED))
    stores.reuse_vectors(home)
    prompts = [" ".join(message["text"].split()[:12]) + "?" for message in corpus.messages(RUNS)]
    report("start", [hook(home, "SessionStart", folder / f"{uuid4()}.jsonl").seconds for _ in range(RUNS)])
    with Store.open(home) as store:
        model = store.settings.current.embedding_model
        time_prompts(home, f"prompt, {store.stats().messages:,} messages, with meaning", prompts)
        store.settings.save(embedding_model="off")
        time_prompts(home, "prompt, words only", prompts)
        store.settings.save(embedding_model=model)
    time_tool_calls(home, folder / f"{uuid4()}.jsonl")
    del os.environ["MNEMO_HOOK_SECONDS"]
    time_stops(home, folder / f"{uuid4()}.jsonl")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, Path(temporary))
