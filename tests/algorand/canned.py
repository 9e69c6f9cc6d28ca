"""Canned replies in the shapes of the algod and indexer specifications. It keeps no ledger and checks nothing."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import msgpack
from algosdk import transaction

from mnemo.algorand import Node
from mnemo.algorand.encoding import to_base64
from mnemo.algorand.outbox import POLL_SECONDS

GENESIS_HASH = to_base64(b"g" * 32)
ROUND = 50
TIME = 1_778_241_600
HANG_UP = object()

UNKNOWN = (
    404,
    {"message": "could not find the transaction in the transaction pool or in the last 1000 confirmed rounds"},
)
IN_POOL = {"pool-error": "", "txn": {}}
CONFIRMED = {**IN_POOL, "confirmed-round": ROUND + 1}
ACCEPTED = {"txId": "A" * 52}


def params(last_round=ROUND, genesis_id="dockernet-v1", genesis_hash=GENESIS_HASH):
    return {
        "consensus-version": "future",
        "fee": 0,
        "genesis-hash": genesis_hash,
        "genesis-id": genesis_id,
        "last-round": last_round,
        "min-fee": 1000,
    }


def holdings(assets=None, amount=10_000_000):
    """`assets` maps ids to names."""
    assets = assets or {}

    def reply(request):
        address = request.path.rpartition("/")[2]
        common = {"creator": address, "decimals": 0, "total": 1, "unit-name": "MEM"}
        created = [{"index": index, "params": {**common, "name": name}} for index, name in assets.items()]
        return {
            "address": address,
            "amount": amount,
            "amount-without-pending-rewards": amount,
            "min-balance": 100_000 * (1 + len(assets)),
            "pending-rewards": 0,
            "rewards": 0,
            "round": ROUND,
            "status": "Offline",
            "total-apps-opted-in": 0,
            "total-assets-opted-in": len(assets),
            "total-created-apps": 0,
            "total-created-assets": len(assets),
            **({"created-assets": created} if created else {}),
        }

    return reply


def page(rows=(), current_round=ROUND + 1, token=None):
    return {"current-round": current_round, "transactions": list(rows), **({"next-token": token} if token else {})}


def row(txn, confirmed_round=ROUND + 1, offset=0, created=None):
    """A transaction as the indexer lists it."""
    if txn.type == "pay":
        detail = {"payment-transaction": {"amount": txn.amt, "close-amount": 0, "receiver": txn.receiver}}
    else:
        detail = {"asset-config-transaction": {"asset-id": txn.index}}
    return {
        "id": txn.get_txid(),
        "tx-type": txn.type,
        "sender": txn.sender,
        "fee": txn.fee,
        "first-valid": txn.first_valid_round,
        "last-valid": txn.last_valid_round,
        "genesis-hash": txn.genesis_hash,
        "confirmed-round": confirmed_round,
        "intra-round-offset": offset,
        "round-time": TIME,
        **({"note": to_base64(txn.note)} if txn.note else {}),
        **({"created-asset-index": created} if created and txn.type == "acfg" and not txn.index else {}),
        **detail,
    }


def rows(txns, created=None):
    """Newest first, as the indexer lists an address's transactions."""
    return [row(txn, offset=offset, created=created) for offset, txn in enumerate(txns)][::-1]


def suggested():
    return transaction.SuggestedParams(1000, ROUND, ROUND + 1000, GENESIS_HASH, "dockernet-v1", flat_fee=True)


def pay(sender, receiver, note, amount=0):
    return transaction.PaymentTxn(sender, suggested(), receiver, amount, note=note)


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.path, self.query = url.path, dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply_to(self)
        if reply is HANG_UP:
            return
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Canned(HTTPServer):
    """Each route gives its replies in turn, and repeats the last. A reply may be a function of the request."""

    ROUTES = {
        "GET /algod/v2/transactions/params": "params",
        "GET /algod/v2/transactions/pending/": "pending",
        "GET /algod/v2/accounts/": "account",
        "POST /algod/v2/transactions": "submit",
        "GET /indexer/v2/transactions": "search",
    }

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        url = f"http://127.0.0.1:{self.server_port}"
        self.node = Node(f"{url}/algod", f"{url}/indexer/", "test-token", timeout=5)
        self.impatient = Node(self.node.algod_url, self.node.indexer_url, timeout=POLL_SECONDS)
        self.requests = {route: [] for route in self.ROUTES.values()}
        self.replies = {}
        self.says(params=params(), account=holdings(), submit=ACCEPTED, pending=self.confirmed_if_sent, search=page())
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()

    def configure(self, store, **more):
        """Points a store at this server, so that no default address is ever asked."""
        store.settings.save(algorand={"algod_url": self.node.algod_url, "indexer_url": self.node.indexer_url, **more})

    def says(self, **replies):
        self.replies |= {route: reply if isinstance(reply, list) else [reply] for route, reply in replies.items()}

    def lists(self, listed, **fields):
        """Has the indexer answer with those of the rows that have the type asked for."""
        self.says(search=lambda asked: page([r for r in listed if r["tx-type"] == asked.query["tx-type"]], **fields))

    def lists_asset_after_submit(self, asset_id, name):
        before = len(self.posts)
        self.says(account=lambda asked: holdings({asset_id: name} if len(self.posts) > before else {})(asked))

    def confirmed_if_sent(self, request):
        is_sent = any(request.path.rpartition("/")[2] in post.ids for post in self.requests["submit"])
        return CONFIRMED if is_sent else UNKNOWN

    def reply_to(self, request):
        line = f"{request.command} {request.path}"
        route = next(route for start, route in self.ROUTES.items() if line.startswith(start))
        if route == "submit":
            unpacker = msgpack.Unpacker()
            unpacker.feed(request.body)
            request.signed = [transaction.SignedTransaction.undictify(fields) for fields in unpacker]
            request.ids = [signed.get_txid() for signed in request.signed]
        self.requests[route].append(request)
        replies = self.replies[route]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        return reply(request) if callable(reply) else reply

    @property
    def posts(self):
        return [request.body for request in self.requests["submit"]]

    @property
    def signed(self):
        return [signed for request in self.requests["submit"] for signed in request.signed]

    @property
    def sent(self):
        return [signed.transaction for signed in self.signed]


def seed_of(account):
    return base64.b64decode(account.identity.signing_key)[:32]
