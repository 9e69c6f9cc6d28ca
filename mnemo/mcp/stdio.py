"""`mnemo mcp`: one client, over standard input and output."""

import gc
from dataclasses import asdict

from mnemo.agents.assistant import Occasion
from mnemo.mcp.pool import Pool, Whose


def serve_stdio(pool: Pool, whose: Whose, occasion: Occasion) -> None:
    # The store and the model load on the pool's thread while this one imports the SDK.
    gc.disable()  # those imports make many objects and no garbage
    opened = pool.submit(whose, lambda store: store.assistant(**asdict(occasion)))
    pool.submit(whose, lambda store: store.search("warm up", limit=1))

    import asyncio

    from pydantic import BaseModel

    # The SDK defines over 500 models, and a session uses few. Each is now compiled when it is first used.
    BaseModel.model_config["defer_build"] = True

    from mcp import stdio_server

    from mnemo.mcp.server import Caller, make_server

    opened.result()  # a store that cannot be opened, or a bad name, is refused before any client waits on it
    server = make_server(pool, lambda _: Caller(whose, occasion))
    gc.freeze()
    gc.enable()

    async def run() -> None:
        async with stdio_server() as (reader, writer):  # meanwhile, anything else that is printed goes to stderr
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(run())
