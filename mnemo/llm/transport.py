"""One HTTP request, bounded in time and size."""

import json
import time
from typing import Any

from mnemo.core.text import printable, shorten
from mnemo.llm.endpoint import Endpoint

REPLY_BYTES = 1_000_000


def post(endpoint: Endpoint, path: str, headers: dict[str, str], body: dict[str, Any]) -> bytes:
    """The body of a successful reply. There is no retry: the caller leaves the work due."""
    import httpx2

    deadline = time.monotonic() + endpoint.timeout
    too_slow = endpoint.failure(f"did not answer within {endpoint.timeout:g} s")
    reply = bytearray()
    try:
        # No redirect and no proxy from the environment: the text and the key go to the configured host alone.
        with httpx2.stream(
            "POST",
            endpoint.url.rstrip("/") + path,
            headers={"content-type": "application/json", **headers},
            content=json.dumps(body),
            timeout=endpoint.timeout,
            follow_redirects=False,
            trust_env=False,
        ) as response:
            for chunk in response.iter_bytes():
                reply += chunk
                if len(reply) > REPLY_BYTES:
                    raise endpoint.failure(f"sent a reply of more than {REPLY_BYTES:,} bytes")
                if time.monotonic() > deadline:  # the client's own timeout starts again with every byte
                    raise too_slow
    except httpx2.TimeoutException:
        raise too_slow from None
    except (httpx2.ConnectError, httpx2.InvalidURL, UnicodeError) as error:
        raise endpoint.failure(f"cannot be reached: {_safe_line(endpoint, str(error))}") from None
    except httpx2.HTTPError:
        raise endpoint.failure("broke off or garbled its reply") from None
    if not response.is_success:
        raise endpoint.failure(_refusal(endpoint, response.status_code, reply))
    return bytes(reply)


def _refusal(endpoint: Endpoint, status: int, reply: bytearray) -> str:
    if status in (401, 403):  # the server's own words are left out, since they may quote a part of the key
        return f"refused access (HTTP {status}); check {endpoint.key_variable or 'whether it needs a key_variable'}"
    if 300 <= status < 400:
        return f"redirects elsewhere (HTTP {status}); set url to the final address"
    cause = "is over its rate limit" if status == 429 else "failed" if status >= 500 else "rejected the request"
    try:
        detail = ": " + _safe_line(endpoint, json.loads(reply)["error"]["message"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        detail = ""
    return f"{cause} (HTTP {status}){detail}"


def _safe_line(endpoint: Endpoint, text: str) -> str:
    if key := endpoint.key():
        text = text.replace(key, "[redacted]")
    return printable(shorten(text, 160))
