"""Who gets in over HTTP, and as whom. Each request is judged afresh, so a revoked token fails on its next one."""

import math
import time
from collections.abc import Callable
from urllib.parse import unquote

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mnemo.agents.assistant import Occasion
from mnemo.agents.tokens import Token
from mnemo.core.errors import StorageError
from mnemo.mcp.server import Caller

PATH = "/mcp"
CALLER = "mnemo.caller"  # where the request's scope holds its Caller
_NO = ("0", "false", "no", "off")


class RefusedError(Exception):
    def __init__(self, status: int, cause: str, headers: dict[str, str] | None = None) -> None:
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": cause}}
        self.response = JSONResponse(body, status, headers)


class Allowance:
    """Each token may make so many requests a minute, and save up a minute's worth."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._left: dict[int, tuple[float, float]] = {}  # by token: how many, and when

    def take(self, token: int) -> None:
        now, rate = time.monotonic(), self._per_minute
        left, then = self._left.get(token, (rate, now))
        left = min(rate, left + (now - then) * rate / 60)
        if left < 1:
            wait = math.ceil((1 - left) * 60 / rate)
            cause = f"a token may make {rate:,} requests a minute: try again in {wait} s"
            raise RefusedError(429, cause, {"Retry-After": str(wait)})
        self._left[token] = (left - 1, now)


class Door:
    def __init__(
        self, inside: ASGIApp, find: Callable[[str], Token | None], sites: TransportSecuritySettings, rate: int
    ) -> None:
        self._inside, self._find = inside, find
        self._sites, self._allowance = TransportSecurityMiddleware(sites), Allowance(rate)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal: Response | None = await self._sites.validate_request(request)
        if refusal is None:
            try:
                scope[CALLER] = self._admit(request)
            except RefusedError as error:
                refusal = error.response
        await (refusal or self._inside)(scope, receive, send)

    def _admit(self, request: Request) -> Caller:
        if request.scope["path"].rstrip("/") != PATH:
            raise RefusedError(404, f"the server is at {PATH}")
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        try:
            token = self._find(secret.strip()) if scheme.lower() == "bearer" else None
        except StorageError:
            raise RefusedError(503, "the store cannot be read; `mnemo doctor` on the server says why") from None
        if token is None:
            cause = "send `Authorization: Bearer TOKEN`, with a token from `mnemo tokens create` that is not revoked"
            raise RefusedError(401, cause, {"WWW-Authenticate": "Bearer"})
        self._allowance.take(token.id)
        return Caller((token.agent, token.user), _occasion(token, request.headers))


def _occasion(token: Token, headers: Headers) -> Occasion:
    """Headers can only take away from what the token allows. One that is unclear counts as set."""

    def name(header: str) -> str | None:
        if len(values := headers.getlist(header)) > 1:
            raise RefusedError(400, f"send {header} once")
        try:  # UTF-8, percent-encoded or not; a lossy reading could make two guests one
            return unquote(values[0].encode("latin-1").decode(), errors="strict") if values else None
        except UnicodeError:
            raise RefusedError(400, f"{header} must be UTF-8") from None

    def is_set(header: str) -> bool:
        return any(value.strip().lower() not in _NO for value in headers.getlist(header))

    guest, group = name("Mnemo-Guest"), name("Mnemo-Group")
    if token.guest is not None and (guest, group) != (None, None):
        raise RefusedError(403, "a guest's token cannot name a guest or a group")
    incognito, api = is_set("Mnemo-Incognito"), is_set("Mnemo-Api")
    return Occasion(app=token.app, guest=token.guest or guest, group=group, incognito=incognito, api=api)
