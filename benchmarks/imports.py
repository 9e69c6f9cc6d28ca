"""Times the import of transcripts, notes and tiny files: python benchmarks/imports.py [MESSAGES]

Each reply in the transcripts follows a tool call, and a third of them quote code from Python's own library.
"""

import json
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import corpus
from measure import MNEMO, finish

TURNS_A_SESSION = 200
TINY_FILES = 2_000


class Turn(NamedTuple):
    time: str
    prompt: str
    tool_output: str
    reply: str


def turns(count: int) -> Iterator[Turn]:
    words = corpus.Words(seed=6)
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    lines = [line for module in modules for line in module.read_text(encoding="utf-8").splitlines(keepends=True)]

    def code(length: int) -> str:
        start = words.random.randrange(len(lines) - length)
        return "".join(lines[start : start + length])

    for number in range(count):
        reply = words.sentence(10, 80) + (f"\n```python\n{code(25)}```" if number % 3 == 0 else "")
        yield Turn((corpus.START + timedelta(minutes=number)).isoformat(), words.sentence(4, 40), code(30), reply)


def claude_code(session: str, said: list[Turn]) -> Iterator[dict[str, Any]]:
    for turn in said:
        for role, block in (
            ("user", {"type": "text", "text": turn.prompt}),
            ("assistant", {"type": "tool_use", "id": "t", "name": "Read", "input": {"file_path": "a.py"}}),
            ("user", {"type": "tool_result", "tool_use_id": "t", "content": turn.tool_output}),
            ("assistant", {"type": "text", "text": turn.reply}),
        ):
            place = {"sessionId": session, "uuid": str(uuid4()), "cwd": "/home/kim/shop", "gitBranch": "main"}
            yield {"type": role, "timestamp": turn.time, **place, "message": {"role": role, "content": [block]}}


def codex(session: str, said: list[Turn]) -> Iterator[dict[str, Any]]:
    yield {"type": "session_meta", "payload": {"id": session, "cwd": "/home/kim/shop", "git": {"branch": "main"}}}
    for turn in said:
        prompt, reply = [{"type": "input_text", "text": turn.prompt}], [{"type": "output_text", "text": turn.reply}]
        for kind, payload in (
            ("response_item", {"type": "message", "role": "user", "content": prompt}),
            ("event_msg", {"type": "user_message", "message": turn.prompt}),
            ("response_item", {"type": "function_call", "name": "shell", "arguments": "{}"}),
            ("response_item", {"type": "function_call_output", "output": turn.tool_output}),
            ("event_msg", {"type": "agent_message", "message": turn.reply}),
            ("response_item", {"type": "message", "role": "assistant", "content": reply}),
        ):
            yield {"timestamp": turn.time, "type": kind, "payload": payload}


def time_import(name: str, files: Iterator[Iterator[dict[str, Any]]]) -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        for number, records in enumerate(files):
            corpus.write(Path(folder, f"{number}.jsonl"), records)
        done = finish(MNEMO, "--home", home, "import", folder, "--json")
    report = json.loads(done.output)
    added = report["messages"] + report["notes"]
    print(f"{name}: {added:,} in {done.seconds:.1f} s, {added / done.seconds:,.0f} a second, {done.mebibytes:.0f} MiB")


def sessions(count: int, length: int) -> Iterator[tuple[str, list[Turn]]]:
    every = turns(count)
    while said := list(islice(every, length)):
        yield str(uuid4()), said


def main(messages: int = 100_000) -> None:
    for name, write in (("Claude Code", claude_code), ("Codex", codex)):
        time_import(name, (write(*each) for each in sessions(messages // 2, TURNS_A_SESSION)))
    time_import("plain messages", iter([corpus.messages(messages)]))
    time_import("plain notes", iter([corpus.notes(messages)]))
    time_import(f"{TINY_FILES:,} transcripts of one turn", (claude_code(*each) for each in sessions(TINY_FILES, 1)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
