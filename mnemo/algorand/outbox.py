# mypy: disable-error-code="no-untyped-call"
"""Gets transactions confirmed at most once.

A ledger takes a given signed transaction only once. So they are saved before they are sent, a retry sends the same
bytes, and new ones are signed only when the saved ones are known to be off the chain. Callers hold the folder's lock.
"""

import base64
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from algosdk.atomic_transaction_composer import AccountTransactionSigner
from algosdk.constants import tx_group_limit
from algosdk.encoding import msgpack_encode
from algosdk.transaction import PaymentTxn, Transaction, assign_group_id

from mnemo.algorand import files
from mnemo.algorand.encoding import label, to_base64
from mnemo.algorand.identity import Identity
from mnemo.algorand.node import Chain, NodeError, RefusedError
from mnemo.core.errors import MnemoError

POLL_SECONDS = 0.25  # by the clock: a LocalNet makes no blocks while it is idle, so waiting for rounds would hang


@dataclass(frozen=True, slots=True)
class Signed:
    groups: list[str]  # atomic groups of transactions, in base64
    ids: list[list[str]]  # of each group
    last_valid: int


@dataclass(frozen=True, slots=True)
class Receipt:
    intent: str
    transactions: list[str]
    round: int


class Outbox:
    """The transactions about one subject, such as a note. An intent says what they are to do, such as set its text."""

    def __init__(self, folder: Path, chain: Chain, identity: Identity, subject: str) -> None:
        self._chain, self._identity = chain, identity
        # A LocalNet that was reset has another genesis hash, and owes nothing to the old one.
        self._path = folder / "outbox" / f"{label(chain.params.gh, identity.address, subject)}.json"
        with files.reading(self._path) as saved:
            self._receipt = Receipt(**saved["receipt"]) if saved.get("receipt") else None
            self._pending = Signed(**saved["pending"]) if saved.get("pending") else None
            self._intent: str = saved.get("intent", "")

    def settle(self, intent: str) -> Receipt | None:
        """Clears up after an interrupted attempt, and gives the receipt of the last one that was confirmed.

        What the attempt left unsent is sent only for the same intent: the owner may have corrected the text since.
        """
        if self._pending:
            self._confirm(self._pending, submit=intent == self._intent)
        return self._receipt

    def sign(self, transactions: list[Transaction], deposit: int = 0) -> Signed:
        require_funds(self._chain, self._identity, deposit + sum(transaction.fee for transaction in transactions))
        signer = AccountTransactionSigner(self._identity.signing_key)
        groups, ids = [], []
        for start in range(0, len(transactions), tx_group_limit):
            group = transactions[start : start + tx_group_limit]
            if len(group) > 1:
                assign_group_id(group)
            signed = signer.sign_transactions(group, list(range(len(group))))
            groups.append(to_base64(b"".join(base64.b64decode(msgpack_encode(each)) for each in signed)))
            ids.append([transaction.get_txid() for transaction in group])
        return Signed(groups, ids, self._chain.params.last)

    def send(self, intent: str, signed: Signed) -> Receipt:
        self._intent = intent
        self._save(pending=signed)
        if receipt := self._confirm(signed, submit=True):
            return receipt
        raise NodeError("algod dropped the transaction: try again")

    def discard(self) -> None:
        """Forgets the subject, so that the same intent counts as new."""
        self._path.unlink(missing_ok=True)

    def _confirm(self, signed: Signed, submit: bool) -> Receipt | None:
        """Stays pending on any failure that leaves the outcome open."""
        confirmed = 0
        try:
            for group, ids in zip(signed.groups, signed.ids, strict=True):
                found = self._find(ids[0], signed.last_valid)
                if found is None and submit and self._chain.params.first < signed.last_valid:
                    self._chain.submit(group)
                elif found is None:
                    self._save(pending=None)
                    return None
                confirmed = found or self._wait(ids[0])
        except RefusedError:
            self._save(pending=None)
            raise
        self._receipt = Receipt(self._intent, [each for ids in signed.ids for each in ids], confirmed)
        self._save(pending=None)
        return self._receipt

    def _find(self, transaction_id: str, last_valid: int) -> int | None:
        """Its round, 0 if it is in the pool, or None if it is certainly in neither the pool nor the chain."""
        found = self._chain.confirmed_round(transaction_id)
        if found is not None or self._chain.params.first < last_valid:
            return found
        # algod remembers only as many rounds as a transaction is valid for. Past that, only the indexer knows.
        for record in self._chain.search(txid=transaction_id):
            return record.position[0]
        if self._chain.indexed_round < last_valid:
            raise NodeError(f"the indexer is too far behind to tell whether {transaction_id} was confirmed: try again")
        return None

    def _wait(self, transaction_id: str) -> int:
        deadline = time.monotonic() + self._chain.node.timeout
        while not (confirmed := self._chain.confirmed_round(transaction_id)):
            if time.monotonic() + POLL_SECONDS > deadline:
                raise NodeError(f"{transaction_id} is not confirmed yet: try again, it will not be sent twice")
            time.sleep(POLL_SECONDS)
        return confirmed

    def _save(self, pending: Signed | None) -> None:
        self._pending = pending
        receipt = self._receipt and asdict(self._receipt)
        files.write(self._path, {"receipt": receipt, "intent": self._intent, "pending": pending and asdict(pending)})


def payment(chain: Chain, sender: str, receiver: str, note: bytes) -> Transaction:
    """Moves no money: it only carries the note."""
    return PaymentTxn(sender, chain.params, receiver, 0, note=note)


def require_funds(chain: Chain, identity: Identity, cost: int) -> None:
    if (missing := cost - chain.holdings(identity.address).spendable) > 0:
        raise MnemoError(
            f"the account is {missing / 1e6:.3f} ALGO short: take a FUNDED address from `algokit goal account list`, "
            f"then run `algokit goal clerk send -a 10000000 -f FUNDED -t {identity.address}`"
        )
