import base64
import json
import socket

import pytest
from algosdk import encoding, transaction
from canned import HANG_UP, ROUND, holdings, params, rows, seed_of
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from mnemo import MnemoError, NotFoundError
from mnemo.algorand import Account, Node, NodeError, layout, open_envelope


def value_of(account, fields):
    return open_envelope(seed_of(account), base64.b64decode(fields["value"])).decode()


def roles(txn):
    return {txn.manager, txn.reserve, txn.freeze, txn.clawback}


def test_a_permanent_note_is_a_signed_payment_to_oneself(alice, server, days_pass):
    published = alice.publish("decision-1", "Café first", permanent=True)
    (signed,), address = server.signed, alice.identity.address
    txn, fields = signed.transaction, json.loads(signed.transaction.note)
    verifier = Ed25519PublicKey.from_public_bytes(encoding.decode_address(address))
    verifier.verify(base64.b64decode(signed.signature), txn.bytes_to_sign())
    assert (txn.sender, txn.receiver, txn.amt, txn.fee, txn.first_valid_round) == (address, address, 0, 1000, ROUND)
    assert {**fields, "value": value_of(alice, fields)} == {
        "key": "decision-1",
        "value": "Café first",
        "type": "permanent-memory",
        "user": address,
        "created": "2026-05-08T12:00:00.000Z",
    }
    assert (published.asset_id, published.transactions, published.changed) == (None, (txn.get_txid(),), True)
    assert txn.note.startswith(base64.b64decode(server.requests["search"][0].query["note-prefix"]))
    assert server.requests["submit"][0].headers["X-Algo-API-Token"] == "test-token"
    assert server.requests["search"][0].headers["X-Indexer-API-Token"] == "test-token"


def test_a_mutable_note_is_an_asset_that_is_created_updated_and_destroyed(alice, server, days_pass):
    server.lists_asset_after_submit(7, "mem:user-1")
    assert alice.publish("user-1", "tea").asset_id == alice.publish("user-1", "coffee").asset_id == 7
    assert alice.destroy("user-1")
    (create, update, destroy), address = server.sent, alice.identity.address
    assert (create.total, create.decimals, create.unit_name, create.asset_name) == (1, 0, "MEM", "mem:user-1")
    assert roles(create) == roles(update) == {address}
    assert (create.index, update.index, destroy.index, roles(destroy)) == (0, 7, 7, {None})
    metadata = json.loads(update.note)
    metadata["properties"]["value"] = value_of(alice, metadata["properties"])
    assert metadata == {
        "standard": "arc69",
        "description": "mem:user-1",
        "properties": {
            "type": "memory",
            "key": "user-1",
            "value": "coffee",
            "user": address,
            "updated": "2026-05-08T12:00:00.000Z",
        },
    }
    server.says(account=holdings())
    assert not alice.destroy("user-1")
    with pytest.raises(NotFoundError, match="no asset holds"):
        alice.destroy("never-published")
    assert len(server.posts) == 3


def test_long_keys_that_begin_alike_get_assets_of_their_own():
    keys = ["k" * 28, "conversation-current-summary-1", "conversation-current-summary-2", "北京" * 20]
    names = [layout.asset_name(key) for key in keys]
    assert names[0] == "mem:" + keys[0]
    assert len(set(names)) == 4
    assert all(len(name.encode()) <= 32 for name in names)


@pytest.mark.parametrize("permanent", [True, False])
@pytest.mark.parametrize(("key", "text"), [("short", "a北😀\r\n" * 700), ("k" * 256, "é" * 300)], ids=["text", "key"])
def test_long_texts_and_keys_come_back_whole(alice, server, key, text, permanent):
    if not permanent:
        server.lists_asset_after_submit(7, layout.asset_name(key))
    published = alice.publish(key, text, permanent)
    assert max(len(txn.note) for txn in server.sent) <= 1024
    for post in server.requests["submit"]:
        group = [transaction.Transaction.undictify(signed.transaction.dictify()) for signed in post.signed]
        ids = {txn.group for txn in group}
        for txn in group:
            txn.group = None
        assert ids == {transaction.calculate_group_id(group) if len(group) > 1 else None}
    server.lists(rows(server.sent))
    found = alice.read_notes()
    assert [(n.key, n.text, n.permanent, n.transactions) for n in found.notes] == [
        (key, text, permanent, published.transactions)
    ]
    assert not found.bad


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("", "x", "1 to 256 bytes"),
        ("k" * 257, "x", "1 to 256 bytes"),
        ("a\nb", "x", "printable"),
        ("k", "\ud800", "not valid Unicode"),
        ("k", "x" * 102_401, "about 102,400 fit"),
        ('"' * 256, "x", "about 0 fit"),
    ],
    ids=range(6),
)
def test_what_cannot_be_published_is_refused_before_anything_is_sent(alice, server, key, text, cause):
    with pytest.raises(MnemoError, match=cause):
        alice.publish(key, text)
    assert not server.posts


@pytest.mark.parametrize("network", ["mainnet-v1.0", "testnet-v1.0", "betanet-v1.0", "voimain-v1.0"])
def test_only_a_localnet_is_used(alice, server, tmp_path, network):
    server.says(params=params(genesis_id=network))
    for call in (lambda: alice.publish("k", "x"), lambda: alice.destroy("k"), alice.announce, alice.receive):
        with pytest.raises(MnemoError, match=f'on "{network}": mnemo works only on a LocalNet'):
            call()
    assert not server.posts
    assert not (tmp_path / "alice" / "outbox").exists()


def test_an_unfunded_account_is_told_how_to_get_funds(alice, server):
    server.says(account=holdings(amount=0))
    with pytest.raises(MnemoError, match=rf"0\.201 ALGO short.*goal clerk send.*{alice.identity.address}"):
        alice.publish("k", "x")
    assert not server.posts


def test_an_unreachable_node_is_named(alice, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
    with pytest.raises(NodeError, match=f"no answer from algod at {url} .*refused"):
        Account(tmp_path / "alice", Node(url, url)).publish("k", "x")


@pytest.mark.parametrize("route", ["params", "search"])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {"message": "Invalid API Token"}), "answered: Invalid API Token"),
        ((500, {"message": "two\nlines"}), "answered: two lines"),
        (b"<html>", "check the URL"),
        ({"something": "else"}, "check the URL"),
        (HANG_UP, "no answer from"),
    ],
)
def test_a_failing_service_gives_one_clear_line(alice, server, route, reply, cause):
    server.says(**{route: reply})
    with pytest.raises(NodeError, match=cause):
        alice.publish("k", "x", permanent=True)
    assert not server.posts


def test_bad_settings_are_refused():
    with pytest.raises(MnemoError, match="URL of algod"):
        Node(algod_url="no-scheme")
    with pytest.raises(MnemoError, match="token"):
        Node(token="two\nlines")
