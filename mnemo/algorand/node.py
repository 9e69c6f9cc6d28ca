# mypy: disable-error-code="no-untyped-call"
"""Everything that is asked of algod and the indexer."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import HTTPException
from typing import Any

from algosdk.error import AlgodHTTPError, AlgodResponseError, IndexerHTTPError
from algosdk.v2client.algod import AlgodClient
from algosdk.v2client.indexer import IndexerClient

from mnemo.algorand.encoding import label
from mnemo.core.errors import MnemoError
from mnemo.core.text import printable, shorten

LOCAL_NETWORKS = ("dockernet-v1", "sandnet-v1", "devnet-v1")  # the genesis ids that AlgoKit takes for a LocalNet
PAGE_SIZE = 1000


class NodeError(MnemoError):
    """algod or the indexer failed, or cannot tell yet. The same call can safely be made again."""


class RefusedError(MnemoError):
    """algod turned a transaction down, so it is not on the chain."""


@dataclass(frozen=True, slots=True)
class Node:
    algod_url: str = "http://localhost:4001"
    indexer_url: str = "http://localhost:8980"
    token: str = field(default="a" * 64, repr=False)
    timeout: float = 20  # seconds, for each request and each confirmation

    def __post_init__(self) -> None:
        for name, url in (("algod", self.algod_url), ("the indexer", self.indexer_url)):
            if not re.fullmatch(r"https?://[!-~]+", url, re.IGNORECASE):
                raise MnemoError(f"the URL of {name} must be like http://host:port")
        if not re.fullmatch(r"[!-~]*", self.token):
            raise MnemoError("the node's token must be ASCII, with no spaces")


@dataclass(frozen=True, slots=True, order=True)
class Record:
    """A confirmed transaction. Records sort in the order of the chain."""

    position: tuple[int, int]  # round, and offset in the round
    id: str
    time: datetime
    sender: str
    note: bytes
    receiver: str | None  # of a payment
    amount: int
    asset_id: int | None  # of an asset that it created or configured


@dataclass(frozen=True, slots=True)
class Holdings:
    spendable: int  # microAlgos above the minimum balance
    assets: list[tuple[int, str, str]]  # id, unit and name of each live asset that the account created, oldest first


class Chain:
    """A node that has just shown itself to be a LocalNet. Nothing can be signed without its `params`."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.indexed_round = 0  # how far the indexer had got when the last search began
        self._algod: Any = AlgodClient(node.token, node.algod_url.rstrip("/"))
        self._indexer = IndexerClient(node.token, node.indexer_url.rstrip("/"))
        with _asking("algod", node.algod_url):
            self.params = self._algod.suggested_params(timeout=node.timeout)
        if self.params.gen not in LOCAL_NETWORKS:
            raise MnemoError(
                f'the node is on "{_quoted(self.params.gen)}": mnemo works only on a LocalNet '
                f"({', '.join(LOCAL_NETWORKS)})"
            )

    def ledger(self, address: str) -> str:
        """Names an account on this network. A LocalNet that was reset to a new genesis is another network."""
        return label(self.params.gh, address)

    def holdings(self, address: str) -> Holdings:
        """From algod, which never lags."""
        with _asking("algod", self.node.algod_url):
            account = self._algod.account_info(address, timeout=self.node.timeout)
            assets = [
                (asset["index"], asset["params"].get("unit-name", ""), asset["params"].get("name", ""))
                for asset in account.get("created-assets", [])
            ]
            return Holdings(account["amount"] - account["min-balance"], sorted(assets))

    def submit(self, group: str) -> None:
        """Takes signed transactions in base64. Sending the same ones again is harmless."""
        with _asking("algod", self.node.algod_url):
            try:
                self._algod.send_raw_transaction(group, timeout=self.node.timeout)
            except AlgodHTTPError as error:
                # "txn dead" is about its validity running out, and leaves open whether it was confirmed before.
                if error.code != HTTPStatus.BAD_REQUEST or "txn dead" in str(error):
                    raise
                if "already in ledger" not in str(error):
                    raise RefusedError(f"algod refused the transaction: {_quoted(error)}") from None

    def confirmed_round(self, transaction_id: str) -> int | None:
        """0 while it waits in the pool. None if algod dropped it, never saw it, or saw it over 1000 rounds ago."""
        with _asking("algod", self.node.algod_url):
            try:
                status = self._algod.pending_transaction_info(transaction_id, timeout=self.node.timeout)
            except AlgodHTTPError as error:
                if error.code == HTTPStatus.NOT_FOUND:
                    return None
                raise
            return None if status["pool-error"] else int(status.get("confirmed-round", 0))

    def search(self, **filters: Any) -> Iterator[Record]:
        """Every page of the indexer's answer. It comes newest first when an address is among the filters."""
        token, tokens = None, set()
        while True:
            with _asking("the indexer", self.node.indexer_url):
                page = self._indexer.search_transactions(
                    limit=PAGE_SIZE, next_page=token, timeout=self.node.timeout, **filters
                )
                if token is None:
                    self.indexed_round = int(page["current-round"])
                records = [self._record(fields) for fields in page["transactions"]]
                token = page.get("next-token")
                if records and token in tokens:
                    raise NodeError(f"the indexer at {self.node.indexer_url} repeats a page")
            yield from records
            if not records or not token:
                return
            tokens.add(token)

    def _record(self, fields: dict[str, Any]) -> Record:
        if fields.get("genesis-hash", self.params.gh) != self.params.gh:
            raise NodeError(f"the indexer at {self.node.indexer_url} follows another network than algod")
        payment = fields.get("payment-transaction", {})
        return Record(
            position=(fields["confirmed-round"], fields["intra-round-offset"]),
            id=fields["id"],
            time=datetime.fromtimestamp(fields["round-time"], UTC),
            sender=fields["sender"],
            note=base64.b64decode(fields.get("note", "")),
            receiver=payment.get("receiver"),
            amount=payment.get("amount", 0),
            asset_id=fields.get("created-asset-index") or fields.get("asset-config-transaction", {}).get("asset-id"),
        )


@contextmanager
def _asking(service: str, url: str) -> Iterator[None]:
    try:
        yield
    except (AlgodHTTPError, IndexerHTTPError) as error:
        raise NodeError(f"{service} at {url} answered: {_quoted(error)}") from None
    except (OSError, HTTPException) as error:
        reason = _quoted(getattr(error, "reason", error))
        raise NodeError(f"no answer from {service} at {url} ({reason}): is the LocalNet running?") from None
    except (AlgodResponseError, ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise NodeError(f"the reply from {url} is not one that {service} gives: check the URL") from None


def _quoted(words: object) -> str:
    return printable(shorten(str(words), 300))
