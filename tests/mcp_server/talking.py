"""Real clients and servers for these tests."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from mnemo.agents.assistant import Occasion
from mnemo.mcp.running import own_pool
from mnemo.mcp.server import Caller, make_server

MNEMO = [sys.executable, "-m", "mnemo"]


@asynccontextmanager
async def in_process(store, **occasion):
    with own_pool(store.home) as pool:
        async with Client(
            make_server(pool, lambda _: Caller((store.agent, store.user), Occasion(**occasion)))
        ) as client:
            yield client


def over_stdio(*arguments, folder=None, **options):
    launch = StdioServerParameters(command=MNEMO[0], args=[*MNEMO[1:], *arguments], env=dict(os.environ), cwd=folder)
    return Client(launch, **options)


@asynccontextmanager
async def over_http(url, secret, headers=None, **options):
    headers = {"Authorization": f"Bearer {secret}", **(headers or {})}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, verify=False) as http,  # plain HTTP needs no certificates
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


@contextmanager
def serving(home, *arguments, env=None):
    """Gives the URL of a `mnemo serve` on a free loopback port."""
    command = [*MNEMO, f"--home={home}", "serve", "--port=0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=os.environ | (env or {})) as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()
            log = server.communicate()[1]
    assert (server.returncode, "Traceback" in log) == (0, False), log


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content[0].text
    return result.content[0].text
