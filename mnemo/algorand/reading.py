"""Rebuilds notes from an account's transactions."""

import base64
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from mnemo.algorand import layout
from mnemo.algorand.encoding import json_object
from mnemo.algorand.envelope import Envelope
from mnemo.algorand.identity import Identity
from mnemo.algorand.node import Chain, Record
from mnemo.core.errors import MnemoError
from mnemo.core.text import printable, shorten

Page = tuple[Record, dict[str, Any]]  # a transaction, and the fields of its note


@dataclass(frozen=True, slots=True)
class ChainNote:
    key: str
    text: str
    asset_id: int | None  # None for a permanent note
    transactions: tuple[str, ...]
    time: datetime

    @property
    def permanent(self) -> bool:
        return self.asset_id is None


@dataclass(frozen=True, slots=True)
class BadRecord:
    name: str  # the key, and the transaction or asset
    reason: str


@dataclass(frozen=True, slots=True)
class ChainNotes:
    notes: list[ChainNote]
    bad: list[BadRecord]
    rounds_behind: int  # above 0, the indexer may not have the latest changes yet


class Reader:
    def __init__(self, chain: Chain, identity: Identity) -> None:
        self._chain, self._identity = chain, identity
        self._address = identity.address
        self._bad: list[BadRecord] = []

    def everything(self) -> ChainNotes:
        notes = self._permanent()
        rounds_behind = max(0, self._chain.params.first - self._chain.indexed_round)
        history = self._asset_history()
        for name, (asset_id, *later) in self.assets().items():
            self._bad += [_bad(name, f"asset {each}", f"asset {asset_id} has the same name") for each in later]
            if not history[asset_id]:
                self._bad.append(_bad(name, f"asset {asset_id}", "the indexer has no value for it"))
            elif note := self._newest(history[asset_id], "updated"):
                notes.append(note)
        return ChainNotes(sorted(notes, key=lambda note: (note.key, note.permanent)), self._bad, rounds_behind)

    def permanent_note(self, key: str) -> ChainNote | None:
        return next((note for note in self._permanent(layout.permanent_prefix(key)) if note.key == key), None)

    def mutable_note(self, asset_id: int) -> ChainNote | None:
        return self._newest(self._asset_history(asset_id)[asset_id], "updated")

    def assets(self) -> dict[str, list[int]]:
        """The ids of live memory assets, by name. Of several with one name, Merlin uses the oldest."""
        found = defaultdict(list)
        for asset_id, unit, name in self._chain.holdings(self._address).assets:
            if unit == layout.UNIT and name.startswith("mem:"):
                found[name].append(asset_id)
        return found

    def _permanent(self, prefix: bytes | None = None) -> list[ChainNote]:
        history = defaultdict(list)
        for record in self._sent(txn_type="pay", note_prefix=prefix):
            fields = json_object(record.note)
            is_memory = fields.get("type") in (layout.PERMANENT, layout.TOMBSTONE)
            if is_memory and record.receiver == self._address and record.amount == 0:
                history[str(fields.get("key"))].append((record, fields))
        return [note for pages in history.values() if (note := self._newest(pages, "created"))]

    def _asset_history(self, asset_id: int | None = None) -> dict[int | None, list[Page]]:
        history = defaultdict(list)
        for record in self._sent(txn_type="acfg", asset_id=asset_id):
            metadata = json_object(record.note)
            fields = metadata.get("properties")
            if metadata.get("standard") == "arc69" and isinstance(fields, dict) and "value" in fields:
                history[record.asset_id].append((record, fields))
        return history

    def _sent(self, **filters: Any) -> list[Record]:
        """Newest first. Only this account's own count: anyone can encrypt a record to it."""
        records = self._chain.search(address=self._address, address_role="sender", **filters)
        return sorted((record for record in records if record.sender == self._address), reverse=True)

    def _newest(self, history: Iterable[Page], time_field: str) -> ChainNote | None:
        """The latest version that is whole and readable. Later ones that are not are named."""
        versions = defaultdict(list)
        for record, fields in history:
            versions[(str(fields.get(time_field)),) if "page" in fields else record.id].append((record, fields))
        for pages in versions.values():
            last, fields = pages[0]
            if fields.get("type") == layout.TOMBSTONE:
                return None
            try:
                return self._join(pages)
            except MnemoError as error:
                self._bad.append(_bad(str(fields.get("key")), f"transaction {last.id}", str(error)))
        return None

    def _join(self, pages: list[Page]) -> ChainNote:
        last, fields = pages[0]
        key = fields.get("key")
        if not isinstance(key, str):
            raise MnemoError("it has no key")
        layout.check_key(key)
        try:
            pages = sorted(pages, key=lambda page: page[1].get("page", 1))
            numbers = [(each.get("page", 1), each.get("total", 1)) for _, each in pages]
            if numbers != [(number, len(pages)) for number in range(1, len(pages) + 1)]:
                raise MnemoError("some of its pages are missing")
            envelopes = [Envelope.parse(base64.b64decode(each["value"], validate=True)) for _, each in pages]
            text = b"".join(each.open(self._identity.private_key) for each in envelopes).decode()
        except (ValueError, TypeError, KeyError):
            raise MnemoError("its value is not encrypted text in base64, in numbered pages") from None
        return ChainNote(key, text, last.asset_id, tuple(record.id for record, _ in pages), last.time)


def _bad(key: str, where: str, reason: str) -> BadRecord:
    return BadRecord(f"{printable(shorten(key, layout.KEY_BYTES))} ({where})", reason)
