"""Runs only against the LocalNet that ALGORAND_LOCALNET names: the URLs of algod, the indexer and kmd."""

import os
import time

import pytest
from algosdk import kmd, transaction, wallet
from algosdk.v2client.algod import AlgodClient

from mnemo import MnemoError
from mnemo.algorand import Account, Handler, Node, create_identity
from mnemo.algorand.node import Chain

URLS = os.environ.get("ALGORAND_LOCALNET", "").split()
pytestmark = pytest.mark.skipif(not URLS, reason="ALGORAND_LOCALNET names no LocalNet")


@pytest.fixture
def funded(tmp_path):
    algod_url, indexer_url, kmd_url = URLS
    node = Node(algod_url, indexer_url)

    def funded(name):
        address = create_identity(tmp_path / name).address
        account = Account(tmp_path / name, node)
        with pytest.raises(MnemoError, match="ALGO short"):
            account.announce()
        chain, algod = Chain(node), AlgodClient(node.token, algod_url)
        faucet = wallet.Wallet("unencrypted-default-wallet", "", kmd.KMDClient(node.token, kmd_url))
        richest = max(faucet.list_keys(), key=lambda each: chain.holdings(each).spendable)
        gift = faucet.sign_transaction(transaction.PaymentTxn(richest, chain.params, address, 10_000_000))
        transaction.wait_for_confirmation(algod, algod.send_transaction(gift), 10)
        return account

    return funded


def eventually(look, expected):
    deadline = time.monotonic() + 60
    while look() != expected and time.monotonic() < deadline:
        time.sleep(0.5)
    assert look() == expected


def test_notes(funded):
    alice = funded("alice")
    key, long = "conversation-current-summary-1", "北京 " * 1200

    def notes():
        return {note.key: note.text for note in alice.read_notes().notes}

    assert alice.publish(key, "first").asset_id == alice.publish(key, long).asset_id
    assert alice.publish("decision-1", long, permanent=True).changed
    assert not alice.publish("decision-1", long, permanent=True).changed
    eventually(notes, {key: long, "decision-1": long})
    assert not alice.publish(key, long).changed
    assert not alice.publish("decision-1", long, permanent=True).changed
    assert alice.destroy(key)
    eventually(notes, {"decision-1": long})


@pytest.mark.parametrize("psk", [None, "ab" * 32])
def test_messages(funded, psk):
    alice, bob = funded("alice"), funded("bob")
    alice.contacts.add("bob", bob.identity.address, bob.identity.public_key.hex(), psk)
    bob.contacts.add("alice", alice.identity.address, psk=psk)
    alice.send("bob", "hello")
    eventually(lambda: [message.text for message in bob.receive()], ["hello"])
    (message,) = bob.receive()
    bob.respond(message, Handler(["tr", "a-z", "A-Z"]))
    bob.acknowledge(message)
    bob.send("alice", "found your key")
    eventually(lambda: [message.text for message in alice.receive()], ["HELLO", "found your key"])
    assert not list(bob.receive())
