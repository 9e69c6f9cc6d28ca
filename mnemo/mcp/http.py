"""`mnemo serve`: many users, over streamable HTTP. It keeps no sessions, so none can pass from one token to another."""

import asyncio
import gc
import os
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from mnemo.agents.tokens import Tokens
from mnemo.core.errors import MnemoError
from mnemo.mcp.door import CALLER, PATH, Door
from mnemo.mcp.pool import Pool
from mnemo.mcp.server import Caller, Request, make_server

REQUEST_BYTES = 256 * 1024  # holds the longest note, however it is escaped
_MOST_CONNECTIONS = 500
_IDLE_SECONDS = 75  # longer than clients keep an idle connection, so that they are the ones to close it
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int  # 0 takes any free one
    names: Sequence[str] = ()  # others by which clients reach it, as through a proxy

    def __post_init__(self) -> None:
        if self.host in _EVERY_ADDRESS and not self.names:
            raise MnemoError("to listen on every address, give the name that clients use with --allow-host")
        if any("/" in name or "*" in name or name.count(":") == 1 for name in self.names):
            raise MnemoError("--allow-host takes a bare name like memory.example.com, with no scheme, port or *")

    @property
    def is_loopback(self) -> bool:
        return self.host in _LOOPBACK

    def listen(self) -> socket.socket:
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            listener = socket.create_server((self.host, self.port), family=family)
        except (OSError, TypeError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "this machine has no such address"
            raise MnemoError(f"cannot listen on {self.host}, port {self.port}: {cause}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
        return listener

    def sites(self, port: int) -> TransportSecuritySettings:
        """A web page, or a name that was pointed at this machine by someone else, gets no answer."""
        own = [_in_url(name) for name in (*_LOOPBACK, self.host) if name not in _EVERY_ADDRESS]
        others = list(map(_in_url, self.names))
        return TransportSecuritySettings(
            allowed_hosts=[name + ending for name in (*own, *others) for ending in ("", ":*")],
            allowed_origins=[f"http://{name}:{port}" for name in (*own, *others)]
            + [f"https://{name}" for name in others],
        )


def serve_http(pool: Pool, tokens: Tokens, address: Address, rate: int, on_ready: Callable[[str], None]) -> None:
    """`rate` is each token's requests a minute. `on_ready` gets the URL."""
    server = make_server(pool, _caller)
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=REQUEST_BYTES
    )

    async def run(listener: socket.socket) -> None:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            Door(manager.handle_request, tokens.find, address.sites(port), rate),
            lifespan="off",
            ws="none",
            log_level="warning",
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=5,
        )
        async with manager.run():
            on_ready(f"http://{_in_url(address.host)}:{port}{PATH}")
            await uvicorn.Server(config).serve([listener])

    gc.freeze()  # so that collecting a closed store does not go through all that was imported
    with address.listen() as listener:
        asyncio.run(run(listener))


def _caller(request: Request) -> Caller:
    assert request.request is not None
    caller: Caller = request.request.scope[CALLER]
    return caller


def _in_url(name: str) -> str:
    return f"[{name}]" if ":" in name and not name.startswith("[") else name
