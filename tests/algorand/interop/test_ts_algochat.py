"""Exchanges with the real @corvidlabs/ts-algochat. Runs only with ALGOCHAT_INTEROP=1, as it installs from npm."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from algosdk import mnemonic
from canned import ACCEPTED, UNKNOWN, holdings, page, params, rows, seed_of

from mnemo.algorand import Handler, open_envelope
from mnemo.algorand.envelope import seal

pytestmark = pytest.mark.skipif(not os.environ.get("ALGOCHAT_INTEROP"), reason="ALGOCHAT_INTEROP is not set")

SHELL_ENVIRONMENT = dict(os.environ)  # npm needs its user's settings, which the tests' own home hides
PSK = bytes(range(32))
CASES = [
    *((text, counter) for text in ("", "hello", "北京 😀\n\0") for counter in (None, 0, 99, 100, 2**32 - 1)),
    ("x" * 882, None),
    ("x" * 878, 7),
]


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peer")
    for name in ("package.json", "peer.mjs"):
        shutil.copy(Path(__file__).with_name(name), folder)
    # The package's imports have no file extensions, so Node loads it only as a bundle.
    for command in (
        "npm install --ignore-scripts --no-package-lock --no-audit --no-fund",
        "node_modules/.bin/esbuild peer.mjs --bundle --platform=node --outfile=peer.cjs",
    ):
        subprocess.run(command.split(), cwd=folder, env=SHELL_ENVIRONMENT, check=True)

    def ask(action, **arguments):
        request = json.dumps([action, arguments]).encode()
        return json.loads(subprocess.check_output(["node", folder / "peer.cjs"], input=request, timeout=60))

    return ask


def without_zeros(value):
    return json.loads(json.dumps(value), object_hook=lambda fields: {k: v for k, v in fields.items() if v})


def test_their_envelopes_open_here(peer, alice, bob):
    sealed = peer("seal", seed=seed_of(bob).hex(), to=alice.identity.public_key.hex(), psk=PSK.hex(), cases=CASES)
    for reader in (alice, bob):
        opened = [open_envelope(seed_of(reader), bytes.fromhex(each), PSK).decode() for each in sealed]
        assert opened == [text for text, _ in CASES]


def test_our_envelopes_open_there(peer, alice, bob):
    keys = alice.identity.public_key, bob.identity.public_key
    sealed = [seal(text.encode(), *keys, None if n is None else PSK, n or 0).hex() for text, n in CASES]
    for reader in (alice, bob):
        assert peer("open", seed=seed_of(reader).hex(), psk=PSK.hex(), envelopes=sealed) == [text for text, _ in CASES]


def test_their_client_finds_our_key_writes_and_reads_the_answer(peer, server, alice, bob):
    theirs = {
        "node": {"algod": server.node.algod_url, "indexer": server.node.indexer_url},
        "mnemonic": mnemonic.from_private_key(bob.identity.signing_key),
    }
    server.says(search=lambda _: page(rows(server.sent)))
    alice.contacts.add("bob", bob.identity.address)
    alice.announce()
    peer("send", **theirs, to=alice.identity.address, text="hello")
    (message,) = alice.receive()
    alice.respond(message, Handler(["tr", "a-z", "A-Z"]))
    alice.send("bob", '{"text": "北京"}')
    assert sorted(peer("fetch", **theirs, **{"from": alice.identity.address})) == [
        ["HELLO", message.transaction],
        ["hello", None],
        ['{"text": "北京"}', None],
    ]


def test_the_canned_replies_fit_the_models_generated_from_the_specifications(peer, server, alice):
    server.lists_asset_after_submit(7, "mem:k")
    alice.publish("k", "text")
    alice.announce()
    account = holdings({7: "mem:k"})(SimpleNamespace(path=alice.identity.address))
    replies = [
        ("modelsv2", "TransactionParametersResponse", params()),
        ("modelsv2", "Account", account),
        ("modelsv2", "PostTransactionsResponse", ACCEPTED),
        ("modelsv2", "ErrorResponse", UNKNOWN[1]),
        ("indexerModels", "TransactionsResponse", page(rows(server.sent, created=7), token="more")),
    ]
    assert without_zeros(peer("throughModels", replies=replies)) == without_zeros([reply for *_, reply in replies])
