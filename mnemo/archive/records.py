"""What each kind of record may hold. An archive is outside text, so every value is checked and every text cleaned."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from mnemo.archive.container import parse
from mnemo.channel_file.values import to_columns
from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.model import Author, Decision, Kind, State, Tier
from mnemo.core.text import storable
from mnemo.db.archive import Record
from mnemo.documents.modes import Mode
from mnemo.gate import clean
from mnemo.memory.document_edits import Verb
from mnemo.redaction import redact

Check = Callable[[Any], Any]
Fields = Mapping[str, Check]
MEMORIES = 200
_DETAILS_CHARS = 100_000


def checked(record: Any, fields: Fields) -> Record:
    """Fields that are not listed are dropped. A blob passes as it is: only `Keys` can have put it there."""
    if not isinstance(record, dict):
        raise MnemoError("it is not a JSON object")
    found = {}
    for name, check in fields.items():
        value = record.get(name)
        try:
            found[name] = value if type(value) is bytes else check(value)
        except MnemoError as error:
            raise MnemoError(f"{name}: {error}") from None
    return found


def check_proposal(proposal: Record) -> None:
    """It must have what accepting one of its kind needs."""
    kind, details = proposal["kind"], proposal["details"]
    if kind in (Kind.DUPLICATE, Kind.REPLACEMENT) and not (proposal["replaces"] and proposal["about"]):
        raise MnemoError("it does not name its two notes")
    if kind in (Kind.PROFILE, Kind.TRAIT):
        edit = proposal["details"] = checked(details, _EDIT)
        if edit["verb"] == Verb.SAVE_ROWS.name:
            key = Mode.OWNER.section(edit["section"]).columns[0]
            _require(edit, edit["rows"] and all(key in row for row in edit["rows"]), f"an edit of rows with a {key}")


def _require(value: Any, fits: object, what: str) -> Any:
    if not fits:
        raise MnemoError(f"it must be {what}")
    return value


def _whole(least: int, most: int) -> Check:
    return lambda value: _require(value, type(value) is int and least <= value <= most, "a whole number within limits")


def _optional(check: Check) -> Check:
    return lambda value: None if value is None else check(value)


def _text(cleaned: Callable[[str], object]) -> Check:
    return lambda value: cleaned(_require(value, type(value) is str, "a text"))


def _one_of(words: Iterable[str]) -> Check:
    known = list(words)
    return lambda value: _require(value, value in known, f"one of {', '.join(known)}")


def _list(check: Check, most: int = 100_000) -> Check:
    what = f"a list of at most {most:,} items"
    return lambda value: [check(each) for each in _require(value, type(value) is list and len(value) <= most, what)]


def _object(fields: Fields) -> Check:
    return lambda value: checked(value, fields)


def _switch(value: Any) -> bool:
    return bool(_require(value, value in (0, 1), "true or false"))


def _share(value: Any) -> float:
    return float(_require(value, type(value) in (int, float) and 0 <= value <= 1, "a number from 0 to 1"))


def _hex(length: int) -> Check:
    return _text(lambda text: _require(text, re.fullmatch(f"[0-9a-f]{{{length}}}", text), f"{length} hex digits"))


@lru_cache(1024)  # the same few topics, speakers and reasons come on every row
def _name(text: str) -> str:
    return str(_require(label := clean.title(text), label, "some text"))


def _settings(value: Any) -> dict[str, Any]:
    try:
        return to_columns(_require(value, type(value) is dict, "a JSON object"))
    except TypeError:
        raise MnemoError("a list is expected where there is none") from None


def _details(value: Any) -> Any:
    _require(value, type(value) is dict and len(json.dumps(value)) <= _DETAILS_CHARS, "a small JSON object")
    _optional(_one_of(Tier))(value.get("tier"))
    _optional(_ID)(value.get("channel"))
    return _redacted(value, depth=8)


def _redacted(value: Any, depth: int) -> Any:
    _require(value, depth, "less deeply nested")
    if isinstance(value, dict):
        return {redact(storable(name)): _redacted(each, depth - 1) for name, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each, depth - 1) for each in value]
    return redact(storable(value)) if isinstance(value, str) else value


def _wrapped_key(text: str) -> str:
    """An outsize cost would exhaust the memory at each try of a passphrase."""
    cost = checked(parse(text), {"salt": _hex(32), "key": _hex(160), "cost": _whole(2, 2**18)})["cost"]
    return str(_require(text, cost.bit_count() == 1 and len(text) < 1000 and text.isascii(), "a key made by mnemo"))


_ID = _whole(1, 2**53)
_COUNT = _whole(0, 2**31)
_HASH = _whole(-(2**63), 2**63 - 1)
_TIME = _whole(-2_300_000_000_000, 32_600_000_000_000)  # about 1900 to 3000
_NAME = _text(_name)
_EDIT: Fields = {
    "verb": _one_of(Verb.__members__),
    **dict.fromkeys(("old", "new", "section"), _text(str)),
    "rows": _list(lambda row: checked(row, dict.fromkeys(row if type(row) is dict else (), _text(str)))),
    "marks": _list(_HASH),
}

MANIFEST: Fields = {
    "whole": _switch,
    "counts": _object(dict.fromkeys(("notes", "conversations", "messages", "files"), _COUNT)),
    "last_ids": _object(dict.fromkeys(("conversation", "message", "note", "proposal"), _whole(0, 2**53))),
    "memories": _list(
        _object(
            {
                "agent": _text(lambda name: clean.actor_name(name, "an agent")),
                "shared": _switch,
                "switches": _object(dict.fromkeys(("enabled", "public", "sharing", "auto_accept"), _switch)),
                "active_channel": _optional(_ID),
                "pauses": _list(_object({"since": _TIME, "until": _optional(_TIME)})),
                "wrapped_key": _optional(_text(_wrapped_key)),
                "only_in_keyring": _switch,
            }
        ),
        MEMORIES,
    ),
}

FIELDS: dict[str, Fields] = {
    "channel": {
        "id": _ID,
        "name": _text(clean.channel_name),
        "purpose": _optional(_NAME),
        "archived": _switch,
        "merged_into": _optional(_ID),
        "settings": _settings,
    },
    "conversation": {
        **dict.fromkeys(("id", "channel"), _ID),
        **dict.fromkeys(("origin", "name"), _NAME),
        **dict.fromkeys(("title", "guest"), _optional(_NAME)),
        "identity": _HASH,
        "private": _switch,
    },
    "message": {
        **dict.fromkeys(("id", "conversation"), _ID),
        **dict.fromkeys(("position", "length", "traits"), _COUNT),
        **dict.fromkeys(("name", "speaker"), _optional(_NAME)),
        "identity": _HASH,
        "role": _one_of(["user", "assistant"]),
        "time": _optional(_TIME),
        "text": _text(clean.message),
        "terms": _optional(_text(str)),
        "distilled": _switch,
    },
    "note": {
        **dict.fromkeys(("id", "channel"), _ID),
        **dict.fromkeys(("topic", "routed"), _NAME),
        **dict.fromkeys(("key", "state_reason"), _optional(_NAME)),
        **dict.fromkeys(("created", "updated", "touched", "recalled"), _TIME),
        **dict.fromkeys(("revision", "uses"), _COUNT),
        **dict.fromkeys(("pinned", "vouched"), _switch),
        "state": _one_of(State),
        "tier": _one_of(Tier),
        "author": _one_of(Author),
        "importance": _share,
        "fingerprint": _HASH,
        "import_identity": _optional(_HASH),
        "retention_days": _optional(_whole(0, limits.RETENTION_DAYS)),
        "successor": _optional(_ID),
        "salt": _optional(_hex(32)),
        "proof": _optional(_hex(64)),
        "text": _text(clean.note),
        "terms": _optional(_text(str)),
        "sources": _list(_ID),
        "revisions": _list(lambda revision: revision),  # each is a record of its own
    },
    "revision": {"number": _COUNT, "fingerprint": _HASH, "replaced": _TIME, "text": _text(clean.note)},
    "proposal": {
        **dict.fromkeys(("note", "replaces", "about"), _optional(_ID)),
        **dict.fromkeys(("key", "reason"), _optional(_NAME)),
        **dict.fromkeys(("importance", "confidence"), _share),
        "id": _ID,
        "decision": _one_of(Decision),
        "kind": _one_of(Kind),
        "author": _one_of(Author),
        "details": _details,
        "topic": _NAME,
        "fingerprint": _HASH,
        "said": _TIME,
        "skipped": _COUNT,
        "text": _text(clean.note),
        "sources": _list(_ID),
    },
    "tombstone": {"digest": _HASH},
}
