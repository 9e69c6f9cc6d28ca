import json
import subprocess
import time
import weakref

import anyio
import pytest
from helpers import import_records, run
from mcp.types import Implementation
from talking import MNEMO, ask, over_stdio, refusal

from mnemo import Store
from mnemo.mcp import pool


@pytest.mark.anyio
async def test_the_folder_and_the_clients_name_choose_the_channel(store, home, tmp_path):
    (tmp_path / "phoenix" / ".git").mkdir(parents=True)
    (home / "channels.yaml").write_text(
        "routing_rules:\n  - if_app: codex\n    if_contains: invoice\n    route_to: work\n", encoding="utf-8"
    )
    codex = Implementation(name="codex-mcp-client", version="1")
    async with over_stdio("mcp", folder=tmp_path / "phoenix", client_info=codex, mode="legacy") as client:
        assert "in phoenix (mutable); it never expires" in await ask(client, "remember", note="Logins use JWT")
        assert "in work" in await ask(client, "remember", note="An invoice is due monthly")
        store.remember("北京 is where the build runs")
        assert "北京 is where" in await ask(client, "recall", query="北京")


@pytest.mark.anyio
async def test_flags_set_the_occasion(store):
    store.remember("Deploys go through staging")
    causes = {"--guest=gina": "a guest's words", "--incognito": "incognito", "--api": "API traffic"}

    async def check(flag):
        async with over_stdio("mcp", flag) as client:
            assert causes[flag] in await refusal(client, "forget", id=1)

    async with anyio.create_task_group() as group:
        for flag in causes:
            group.start_soon(check, flag)


def test_only_protocol_is_printed_whatever_is_sent_or_broken(store, home):
    (home / "config.toml").write_text("not toml")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen([*MNEMO, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        print("not json", file=server.stdin)
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", {"name": "recall"})]):
            print(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}), file=server.stdin)
            server.stdin.flush()
            while (answer := json.loads(server.stdout.readline()))["id"] != number:
                assert "error" in answer
            assert not answer["result"].get("isError")
        assert (server.communicate()[0], server.returncode) == ("", 0)


def test_a_bad_start_is_one_line():
    result = run("mcp", "--guest", "group chat")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_each_user_in_use_gets_their_jobs_done(home, monkeypatch):
    monkeypatch.setattr(pool, "ROUND_SECONDS", 0.01)
    with Store.open(home, user="ana") as ana, Store.open(home, user="bob") as bob:
        ana.settings.save(embedding_model="off", consolidate=False, backups=0)
        for store in (ana, bob):
            import_records(store, [{"conversation": "c", "text": "I prefer tabs over spaces."}])
        with pool.Pool(lambda whose: Store.open(home, user=whose[1]), lanes=2) as stores:
            for user in ("ana", "bob"):
                stores.submit(("default", user), Store.stats)
            for _ in range(1200):
                if ana.review.count() and bob.review.count():
                    break
                time.sleep(0.05)
        assert (ana.review.count(), bob.review.count()) == (1, 1)


def test_the_longest_unused_stores_are_closed_to_bound_memory(home, monkeypatch):
    monkeypatch.setattr(pool, "LANE_WEIGHT", pool.EMPTY_WEIGHT)
    opened, alive = [], weakref.WeakSet()
    with pool.Pool(lambda whose: opened.append(whose[1]) or Store.open(home, user=whose[1])) as stores:
        for user in "abacab":
            stores.submit(("default", user), alive.add).result()
        assert {store.user for store in alive} == {"a", "b"} and len(alive) == 2
    assert opened == list("abcb")


def test_a_store_too_large_for_the_bound_stays_open_beside_small_ones(home, monkeypatch):
    monkeypatch.setattr(pool, "EMPTY_WEIGHT", 1)
    monkeypatch.setattr(pool, "LANE_WEIGHT", 2)
    with Store.open(home, user="a") as large:
        for number in range(5):
            large.remember(f"Port {number} is taken")
    opened = []
    with pool.Pool(lambda whose: opened.append(whose[1]) or Store.open(home, user=whose[1])) as stores:
        for user in "abacab":
            stores.submit(("default", user), Store.stats).result()
    assert opened == list("abc")
