"""Text, JSON and keys as bytes."""

import base64
import hashlib
import json
from typing import Any

from mnemo.core.errors import MnemoError

KEY_BYTES = 32


def utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise MnemoError("the text is not valid Unicode") from None


def compact_json(fields: dict[str, Any]) -> bytes:
    """Spelt as JavaScript spells it, so that a search by prefix finds Merlin's records too."""
    return utf8(json.dumps(fields, ensure_ascii=False, separators=(",", ":")))


def json_object(data: bytes) -> dict[str, Any]:
    """Empty for anything else: a transaction's note can hold any bytes."""
    try:
        value = json.loads(data.decode())
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def parse_key(written: str, what: str) -> bytes:
    """A key in hex, base64 or URL-safe base64. The error does not repeat it, since it may be a secret."""
    written = written.strip()
    try:
        if len(written) == 2 * KEY_BYTES:
            key = bytes.fromhex(written)
        else:
            key = base64.b64decode(written.rstrip("=") + "=", altchars=b"-_", validate=True)
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise MnemoError(f"{what} must be {KEY_BYTES} bytes, in base64 or hex")
    return key


def label(*parts: object) -> str:
    """A name that is safe for a file and does not spell out what it stands for."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
