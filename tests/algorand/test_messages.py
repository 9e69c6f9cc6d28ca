import json
import sys
import time

import pytest
from canned import ACCEPTED, HANG_UP, ROUND, TIME, holdings, page, pay, rows, seed_of

from mnemo import MnemoError
from mnemo.algorand import Account, Handler, NodeError, open_envelope
from mnemo.algorand.envelope import Envelope, seal

PSK = b"p" * 32
ECHO = Handler(["cat"])


def introduce(alice, bob, psk=None):
    alice.contacts.add("bob", bob.identity.address, bob.identity.public_key.hex(), psk and psk.hex())
    bob.contacts.add("alice", alice.identity.address, psk=psk and psk.hex())


def written(sender, recipient, plaintext, psk=None, counter=0):
    note = seal(plaintext, sender.identity.public_key, recipient.identity.public_key, psk, counter)
    return pay(sender.identity.address, recipient.identity.address, note)


@pytest.fixture
def deliver(server):
    def deliver(recipient, txns):
        server.lists(rows(txns))
        return list(recipient.receive())

    return deliver


@pytest.fixture
def question(alice, bob, deliver):
    """From Alice to Bob, who know each other."""
    introduce(alice, bob)
    return deliver(bob, [written(alice, bob, b"$(echo no) `shell`; *")])[0]


@pytest.mark.parametrize("psk", [None, PSK])
def test_a_message_arrives(alice, bob, server, deliver, psk):
    introduce(alice, bob, psk)
    sent = alice.send("Bob", '{"text": "北京"}')
    (message,) = deliver(bob, server.sent)
    assert (message.sender, message.contact.name) == (alice.identity.address, "alice")
    assert (message.text, message.transaction, message.time.timestamp()) == ('{"text": "北京"}', sent, TIME)
    assert (server.sent[0].amt, server.sent[0].note[1]) == (0, 2 if psk else 1)


def test_a_key_is_found_on_the_chain(alice, bob, server):
    introduce(alice, bob)
    with pytest.raises(MnemoError, match="no public key on the chain"):
        bob.send("alice", "hello")
    alice.announce()
    server.lists(rows([*server.sent, pay(alice.identity.address, bob.identity.address, b"\1 no envelope")]))
    bob.send("alice", "hello")
    assert open_envelope(seed_of(alice), server.sent[1].note) == b'{"text":"hello"}'


def test_a_retry_sends_once_and_a_repeat_sends_again(alice, bob, server):
    introduce(alice, bob)
    server.says(submit=[HANG_UP, ACCEPTED])
    with pytest.raises(NodeError):
        alice.send("bob", "ok")
    ids = [alice.send("bob", text) for text in ("another", "ok", "ok")]
    assert [txn.get_txid() for txn in server.sent] == [ids[1], ids[0], ids[2]]


def test_counters_are_spent_only_by_signing_and_outlive_the_contact(alice, bob, server):
    introduce(alice, bob, PSK)
    alice.send("bob", "one")
    for text, cause in (("x" * 900, "holds 878"), (" ", "empty")):
        with pytest.raises(MnemoError, match=cause):
            alice.send("bob", text)
    alice.contacts.remove("bob")
    alice.contacts.add("bob", bob.identity.address, bob.identity.public_key.hex(), PSK.hex())
    alice.send("bob", "two")
    assert [Envelope.parse(txn.note).counter for txn in server.sent] == [0, 1]


def test_the_cursor_moves_only_when_told_and_even_within_a_round(alice, bob, server, deliver, tmp_path):
    txns = [written(alice, bob, text) for text in (b"one", b"two", b"three")]
    server.says(search=[page(rows(txns)[:2], token="more"), page(rows(txns)[2:])])
    first, *_ = messages = list(bob.receive())
    assert [(message.text, message.contact) for message in messages] == [("one", None), ("two", None), ("three", None)]
    assert deliver(bob, txns) == messages
    bob.acknowledge(first)
    assert deliver(Account(tmp_path / "bob", server.node), txns) == messages[1:]
    assert server.requests["search"][-1].query["min-round"] == str(ROUND + 1)


def test_replays_and_counters_outside_the_window_are_refused(alice, bob, deliver):
    introduce(alice, bob, PSK)
    txns = [written(alice, bob, b"x", PSK, counter) for counter in (300, 100, 300, 99, 501, 500)]
    messages = deliver(bob, txns)
    assert [message.text for message in messages] == ["x", "x", "", "", "", "x"]
    bob.acknowledge(messages[0])
    assert deliver(bob, txns) == messages[1:]
    assert "replay" in messages[2].problem


def test_unreadable_messages_are_named_and_do_not_stop_the_rest(alice, bob, deliver):
    introduce(alice, bob)
    sender, recipient = bob.identity.address, alice.identity.address
    txns = [
        pay(sender, recipient, b"\1\1 short"),
        written(bob, alice, b"x", PSK),
        pay(sender, recipient, written(alice, alice, b"a published note").note),
        pay(sender, recipient, seal(b"x", b"\x09" * 32, alice.identity.public_key)),
        pay(sender, recipient, b"rent"),
        written(bob, alice, b'{"type":"key-publish"}'),
        written(bob, alice, b'{"text":"fine \\ud800"}'),
    ]
    *bad, good = deliver(alice, txns)
    for message, cause in zip(bad, ["malformed", "pre-shared key", "a copy", "not the one saved"], strict=True):
        assert cause in message.problem == alice.respond(message, ECHO).skipped
    assert good.text == "fine ?"


def test_the_handler_gets_the_text_and_answers_once(alice, bob, server, question):
    answer = bob.respond(question, ECHO)
    payload = json.loads(open_envelope(seed_of(alice), server.sent[0].note))
    assert answer.text == payload["text"] == "$(echo no) `shell`; *"
    assert payload["replyTo"]["txid"] == question.transaction
    again = bob.respond(question, ECHO)
    assert (again.skipped, again.transaction, len(server.posts)) == ("it has been answered", answer.transaction, 1)


def test_after_a_lost_reply_the_handler_does_not_run_again(bob, server, question, tmp_path):
    handler = Handler(["tee", "-a", str(tmp_path / "heard")])
    server.says(account=[holdings(amount=0), holdings()], submit=[HANG_UP, ACCEPTED])
    for cause in ("ALGO short", "no answer"):
        with pytest.raises(MnemoError, match=cause):
            bob.respond(question, handler)
    assert bob.respond(question, handler).transaction == server.sent[0].get_txid()
    assert ((tmp_path / "heard").read_text(), len(server.posts)) == (question.text, 1)


def test_strangers_and_messages_without_the_psk_are_not_answered(alice, bob, server, question):
    bob.contacts.remove("alice")
    assert "not a contact" in bob.respond(question, ECHO).skipped
    bob.contacts.add("alice", alice.identity.address, psk=PSK.hex())
    assert "without the contact's pre-shared key" in bob.respond(question, ECHO).skipped
    assert not server.posts


def test_two_responders_stop_after_one_answer(alice, bob, server, deliver, question):
    bob.respond(question, ECHO)
    (answer,) = deliver(alice, server.sent)
    assert "automatic" in alice.respond(answer, ECHO).skipped
    assert len(server.posts) == 1


def test_a_responder_that_does_not_mark_its_answers_runs_out_of_turns(alice, bob, deliver):
    introduce(alice, bob)
    handler = Handler(["cat"], max_answers=2)
    messages = deliver(alice, [written(bob, alice, b"again") for _ in range(3)])
    assert [alice.respond(message, handler).text for message in messages] == ["again", "again", ""]
    alice.send("bob", "go on")
    assert alice.respond(messages[2], handler).text == "again"


def test_a_long_answer_is_cut_to_fit(bob, server, question):
    answer = bob.respond(question, Handler([sys.executable, "-SXutf8", "-c", "print('é' * 5000)"]))
    assert answer.text.endswith("é…")
    assert 1020 < len(server.sent[0].note) <= 1024


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["false"], "failed with status 1"),
        (["true"], "wrote nothing"),
        (["yes"], "more than 65,536 bytes"),
        (["/no/such/program"], "cannot run the handler"),
    ],
)
def test_a_failing_handler_sends_nothing(bob, server, question, command, cause):
    assert cause in bob.respond(question, Handler(command)).skipped
    assert not server.posts


def test_a_slow_handler_is_stopped_with_its_children(tmp_path):
    with pytest.raises(MnemoError, match=r"did not finish in 0\.05 s"):
        Handler(["sh", "-c", '(sleep 0.3; touch "$0") & wait', str(tmp_path / "late")], timeout=0.05).run("")
    time.sleep(0.35)
    assert not (tmp_path / "late").exists()


def test_bad_handler_settings_are_refused():
    with pytest.raises(MnemoError, match="timeout must be"):
        Handler(["cat"], timeout=0)
    with pytest.raises(MnemoError, match="must be a list"):
        Handler("my-agent --brief")
