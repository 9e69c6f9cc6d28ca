# mypy: disable-error-code="no-untyped-call"
"""Puts one note on the chain, or destroys its asset."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from algosdk.transaction import AssetCreateTxn, AssetDestroyTxn, AssetUpdateTxn, Transaction

from mnemo.algorand import layout
from mnemo.algorand.encoding import label
from mnemo.algorand.identity import Identity
from mnemo.algorand.node import Chain, NodeError
from mnemo.algorand.outbox import Outbox, Receipt, payment
from mnemo.algorand.reading import ChainNote, Reader
from mnemo.core.errors import MnemoError, NotFoundError

PUBLISH_WARNING = (
    "What is published can never be erased from the chain, even by destroying its asset. "
    "The text is encrypted; its key, its length, the time and your address are public."
)
ASSET_DEPOSIT = 100_000  # microAlgos by which each asset raises the minimum balance


@dataclass(frozen=True, slots=True)
class Published:
    key: str
    asset_id: int | None  # None for a permanent note
    transactions: tuple[str, ...]
    changed: bool  # False if the chain held this already, perhaps from an attempt that was interrupted


def key_is_taken(key: str) -> MnemoError:
    return MnemoError(f'a permanent note was published under the key "{key}", and that happens once: use another key')


class Publisher:
    def __init__(
        self, folder: Path, chain: Chain, identity: Identity, key: str, before_sending: Callable[[], object]
    ) -> None:
        self._folder, self._chain, self._identity, self._key = folder, chain, identity, key
        self._address, self._before_sending = identity.address, before_sending
        self._reader = Reader(chain, identity)
        # An update that leaves out a role gives it up for good.
        self._roles = dict.fromkeys(("manager", "reserve", "freeze", "clawback"), self._address)

    def permanent(self, text: str) -> Published:
        notes = layout.permanent_notes(self._identity, self._key, text)
        outbox = self._outbox("permanent")
        receipt, indexed = outbox.settle(label(text)), self._reader.permanent_note(self._key)
        if held := self._holding(text, indexed, receipt):
            return Published(self._key, None, held, changed=False)
        if receipt or indexed:
            raise key_is_taken(self._key)
        payments = [payment(self._chain, self._address, self._address, note) for note in notes]
        return self._published(None, self._send(outbox, label(text), payments))

    def mutable(self, text: str) -> Published:
        notes = layout.mutable_notes(self._identity, self._key, text)
        outbox = self._outbox("mutable")
        receipt = outbox.settle(label(text))
        if assets := self._assets():
            asset_id = assets[0]
            if held := self._holding(text, self._reader.mutable_note(asset_id), receipt):
                return Published(self._key, asset_id, held, changed=False)
        elif len(notes) == 1:
            return self._published(*self._create(outbox, label(text), notes[0]))
        else:
            # Pages must name their asset, and it has no id until it exists.
            asset_id, _ = self._create(outbox, "create", layout.arc69_note(self._key, {}))
        updates: list[Transaction] = [
            AssetUpdateTxn(self._address, self._chain.params, asset_id, note=note, **self._roles) for note in notes
        ]
        return self._published(asset_id, self._send(outbox, label(text), updates))

    def destroy(self) -> bool:
        outbox = self._outbox("mutable")
        receipt = outbox.settle("destroy")
        if assets := self._assets():
            outbox.send("destroy", outbox.sign([AssetDestroyTxn(self._address, self._chain.params, a) for a in assets]))
        elif not receipt:
            raise NotFoundError(f'no asset holds "{self._key}"; a permanent note cannot be destroyed')
        return bool(assets)

    def _holding(self, text: str, indexed: ChainNote | None, receipt: Receipt | None) -> tuple[str, ...]:
        """The transactions that make this the note's current text, if it is."""
        if receipt and receipt.round > self._chain.indexed_round:
            return tuple(receipt.transactions) if receipt.intent == label(text) else ()
        # Once it has caught up, the indexer knows better: Merlin may have written with the same identity since.
        return indexed.transactions if indexed and indexed.text == text else ()

    def _create(self, outbox: Outbox, intent: str, note: bytes) -> tuple[int, Receipt]:
        creation = AssetCreateTxn(
            self._address,
            self._chain.params,
            total=1,
            decimals=0,
            default_frozen=False,
            unit_name=layout.UNIT,
            asset_name=layout.asset_name(self._key),
            note=note,
            **self._roles,
        )
        receipt = self._send(outbox, intent, [creation], ASSET_DEPOSIT)
        if assets := self._assets():
            return assets[0], receipt
        raise NodeError(f"algod confirmed {receipt.transactions[0]}, but does not list its asset")

    def _send(self, outbox: Outbox, intent: str, transactions: list[Transaction], deposit: int = 0) -> Receipt:
        signed = outbox.sign(transactions, deposit)
        self._before_sending()
        return outbox.send(intent, signed)

    def _assets(self) -> list[int]:
        return self._reader.assets().get(layout.asset_name(self._key), [])

    def _outbox(self, tier: str) -> Outbox:
        return Outbox(self._folder, self._chain, self._identity, f"{tier} {layout.asset_name(self._key)}")

    def _published(self, asset_id: int | None, receipt: Receipt) -> Published:
        return Published(self._key, asset_id, tuple(receipt.transactions), changed=True)
