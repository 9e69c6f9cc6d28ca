"""How a note is laid out in transaction notes, as Merlin's memory plugin does it."""

from collections.abc import Callable
from typing import Any

from mnemo.algorand import envelope
from mnemo.algorand.encoding import compact_json, label, to_base64, utf8
from mnemo.algorand.identity import Identity
from mnemo.core import clock
from mnemo.core.errors import MnemoError

UNIT = "MEM"
PERMANENT, TOMBSTONE = "permanent-memory", "permanent-memory-tombstone"
KEY_BYTES = 256
ASSET_NAME_BYTES = 32
PAGE_BYTES = 400
MAX_PAGES = 256


def check_key(key: str) -> None:
    if not key.isprintable() or not 0 < len(key.encode()) <= KEY_BYTES:
        raise MnemoError(f"a key on the chain takes 1 to {KEY_BYTES} bytes of printable text")


def asset_name(key: str) -> str:
    """A key that does not fit is cut and ends in its hash, so keys that begin alike get different assets."""
    name = utf8(f"mem:{key}")
    if len(name) <= ASSET_NAME_BYTES:
        return name.decode()
    ending = "~" + label(key)[:12]
    return name[: ASSET_NAME_BYTES - len(ending)].decode(errors="ignore") + ending


def permanent_prefix(key: str) -> bytes:
    """How every permanent record of a key begins."""
    return compact_json({"key": key}).removesuffix(b"}")


def permanent_notes(identity: Identity, key: str, text: str) -> list[bytes]:
    fields = {"type": PERMANENT, "user": identity.address, "created": _now()}

    def note(value: str, paging: dict[str, int]) -> bytes:
        return compact_json({"key": key, "value": value, **fields, **({"book": key, **paging} if paging else {})})

    return _paged(identity, text, note)


def mutable_notes(identity: Identity, key: str, text: str) -> list[bytes]:
    fields = {"user": identity.address, "updated": _now()}
    return _paged(identity, text, lambda value, paging: arc69_note(key, {"value": value, **fields, **paging}))


def arc69_note(key: str, fields: dict[str, Any]) -> bytes:
    properties = {"type": "memory", "key": key, **fields}
    return compact_json({"standard": "arc69", "description": f"mem:{key}", "properties": properties})


def _paged(identity: Identity, text: str, note: Callable[[str, dict[str, int]], bytes]) -> list[bytes]:
    """One note if the text fits in it, or else numbered pages that are each encrypted on their own."""

    def sealed(piece: bytes) -> str:
        return to_base64(envelope.seal(piece, identity.public_key, identity.public_key))

    def room(paging: dict[str, int]) -> int:
        return (envelope.NOTE_BYTES - len(note("", paging))) // 4 * 3 - envelope.OVERHEAD

    data = utf8(text)
    if len(data) <= room({}):
        return [note(sealed(data), {})]
    pieces = _cut(data, max(0, min(PAGE_BYTES, room({"page": MAX_PAGES, "total": MAX_PAGES}))))
    return [note(sealed(piece), {"page": page, "total": len(pieces)}) for page, piece in enumerate(pieces, 1)]


def _cut(data: bytes, size: int) -> list[bytes]:
    """Never inside a character."""
    pieces: list[bytes] = []
    start = 0
    while start < len(data):
        if len(pieces) == MAX_PAGES:
            raise MnemoError(f"the text takes {len(data):,} bytes; with this key, about {size * MAX_PAGES:,} fit")
        pieces.append(data[start : start + size].decode(errors="ignore").encode())
        start += len(pieces[-1])
    return pieces


def _now() -> str:
    return clock.to_datetime(clock.now()).isoformat(timespec="milliseconds").replace("+00:00", "Z")
