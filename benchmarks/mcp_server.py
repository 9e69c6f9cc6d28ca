"""MCP on a large store: from launch to the first result, each tool's time, and 50 users at once over HTTP.

python benchmarks/mcp_server.py [MESSAGES [SECONDS]]
"""

import asyncio
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import corpus
import httpx2
import stores
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from measure import MNEMO, report

from mnemo import Store

NOTES, USERS, LAUNCHES, CALLS = 2_000, 50, 7, 200


async def call(client: Client, times: list[float], tool: str, **arguments: object) -> str:
    start = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    times.append(time.perf_counter() - start)
    if result.is_error:
        raise RuntimeError(result.content[0].text)
    return result.content[0].text


async def time_stdio(home: Path) -> None:
    launch = StdioServerParameters(command=MNEMO, args=["--home", str(home), "mcp"], env=dict(os.environ))
    words, times = corpus.Words(seed=3), defaultdict(list)
    for _ in range(LAUNCHES):
        start = time.perf_counter()
        async with Client(launch, mode="legacy") as client:
            listed = await client.list_tools()
            await call(client, [], "recall", query=words.sentence(5, 12))
            times["launch, list the tools, and recall"].append(time.perf_counter() - start)
    async with Client(launch, mode="legacy") as client:
        await call(client, [], "recall", query=words.sentence(5, 12))
        for number in range(CALLS):
            await call(client, times["recall"], "recall", query=words.sentence(5, 12))
            await call(client, times["recall by key"], "recall", key=f"note-{number * 3}")
            await call(client, times["query_source by text"], "query_source", text=words.sentence(3, 8))
            await call(client, times["query_source by ref"], "query_source", ref=f"message:{number + 1}")
            await call(client, times["remember"], "remember", note=words.sentence(6, 30))
    for name, samples in times.items():
        report(f"stdio: {name}", samples)
    size = len(listed.model_dump_json(by_alias=True, exclude_none=True))
    print(f"{len(listed.tools)} tools, {size:,} bytes of schema")


async def use(url: str, user: str, secret: str, until: float, times: dict, faults: Counter) -> set[str]:
    """One user's client, which never pauses. Returns the notes that it was told were saved."""
    words, saved = corpus.Words(seed=int.from_bytes(user.encode())), set()
    # Plain HTTP needs no certificates, and loading them for each client takes seconds.
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, trust_env=False, verify=False, timeout=60)
    async with http, Client(streamable_http_client(url, http_client=http), mode="legacy") as client:
        for number in itertools.count():
            if time.monotonic() > until:
                break
            note = f"by_{user} {number} {words.sentence(6, 20)}"
            try:
                await call(client, times["remember"], "remember", note=note, key=f"load-{number}")
                saved.add(note)
                answers = [await call(client, times["recall by key"], "recall", key=f"load-{number}")]
                faults["lost writes"] += note not in answers[0]
                answers += [await call(client, times["recall"], "recall", query=note)]
                answers += [await call(client, times["query_source"], "query_source", text=words.sentence(3, 8))]
                faults["crossed users"] += any(name != user for name in re.findall(r"by_(\w+)", " ".join(answers)))
            except Exception as error:
                faults["errors"] += 1
                print(f"{user}: {error!r}", file=sys.stderr)
    return saved


async def load_http(home: Path, seconds: float) -> None:
    """The owner, who has the large memory, is one of the users."""
    secrets = {}
    for user in ["owner", *(f"user{number}" for number in range(1, USERS))]:
        with Store.open(home, user=user) as store:
            secrets[user] = store.tokens.create()[1]
    times, faults = defaultdict(list), Counter({"errors": 0, "lost writes": 0, "crossed users": 0})
    with subprocess.Popen([MNEMO, "--home", home, "serve", "--port=0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url, until = server.stderr.readline().split()[-1], time.monotonic() + seconds
            saved = await asyncio.gather(*(use(url, *each, until, times, faults) for each in secrets.items()))
            status = Path(f"/proc/{server.pid}/status")
            peak = f"{int(re.search(r'VmHWM:(.*)kB', status.read_text())[1]) // 1024} MiB" if status.exists() else "?"
        finally:
            server.terminate()
            print(server.communicate()[1], end="", file=sys.stderr)
    for user, notes in zip(secrets, saved, strict=True):
        with Store.open(home, user=user) as store:
            kept = {note.text for note in store.list(prefix="load-")}
        faults["lost writes"] += len(notes - kept)
        faults["crossed users"] += sum(not text.startswith(f"by_{user} ") for text in kept)
    for name, samples in times.items():
        report(f"http, {USERS} clients: {name}", samples)
    print(f"{sum(map(len, times.values())):,} calls in {seconds:.0f} s; {dict(faults)}; the server's peak: {peak}")


def main(messages: int = 100_000, seconds: int = 60) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        stores.load(home, itertools.chain(corpus.notes(NOTES), corpus.messages(messages)))
        stores.reuse_vectors(home)
        with Store.open(home) as store:  # no backlog, and no job that archives a note which the count expects
            store.settings.save(auto_distill=False, consolidate=False, cap=100_000)
            store.maintain()
        asyncio.run(time_stdio(home))
        asyncio.run(load_http(home, seconds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
