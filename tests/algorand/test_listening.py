"""Messages and settings, through the store."""

import sys

import pytest
from canned import ACCEPTED, HANG_UP, rows
from helpers import files_holding, texts

from mnemo import MnemoError
from mnemo.core.model import Where

SHOUT = [sys.executable, "-c", "print(input().upper())"]


@pytest.fixture
def says(onchain, server, alice, bob):
    """Alice is a contact, and Bob a stranger."""
    card = onchain.identity()
    onchain.add_contact("Alice", alice.identity.address, alice.identity.public_key.hex())
    for sender in (alice, bob):
        sender.contacts.add("owner", card.address, card.public_key)

    def says(sender, *messages):
        for text in messages:
            sender.send("owner", text)
        server.lists(rows(server.sent))

    return says


def stored(store):
    conversations = store.conversations
    ids = [each for one in conversations.ids(Where()) for each in conversations.message_ids(f"conversation:{one}")]
    return conversations.messages(sorted(ids))


def test_messages_become_a_guests_conversation(store, onchain, server, says, alice, home):
    says(alice, "I always deploy on Fridays", "my password is hunter2pass")
    assert [(heard.contact, heard.left_out, heard.answer) for heard in onchain.receive()] == [("Alice", None, None)] * 2
    onchain.send("alice", "Noted")
    assert [(m.speaker, m.role, m.guest, m.title) for m in stored(store)] == [
        (speaker, role, alice.identity.address.lower(), "AlgoChat with Alice")
        for speaker, role in [("Alice", "user"), ("Alice", "user"), ("owner", "assistant")]
    ]
    assert not list(onchain.receive())
    assert files_holding(home, "hunter2pass") == []
    assert (store.distill().proposals, store.recall("deploy on Fridays").context) == (0, "")
    with pytest.raises(MnemoError, match="nothing to undo"):
        store.undo()


def test_only_contacts_are_answered(store, onchain, server, says, alice, bob):
    server.configure(store, handler=SHOUT)
    says(alice, "hello")
    says(bob, "psst")
    assert [(h.answer, h.unanswered) for h in onchain.receive()] == [
        ("HELLO", None),
        (None, "the sender is not a contact"),
    ]
    assert texts(stored(store)) == ["hello", "HELLO", "psst"]
    server.configure(store, handler=SHOUT, auto_respond=False)
    says(alice, "again")
    assert [heard.answer for heard in onchain.receive()] == [None]
    assert texts(alice.receive()) == ["HELLO"]


def test_what_is_left_out_on_purpose_is_acknowledged(store, onchain, server, says, alice, home):
    server.configure(store, handler=SHOUT)
    (home / "channels.yaml").write_text("conditions:\n  - if_contains: salary\n    memory: false\n")
    says(alice, "about my salary")
    [refused] = onchain.receive()
    store.pause()
    says(alice, "while paused")
    [paused] = onchain.receive()
    assert "paused" in onchain.send("alice", "me too").summary
    store.resume()
    assert ("condition" in refused.left_out, "paused" in paused.left_out) == (True, True)
    assert (stored(store), list(onchain.receive())) == ([], [])


def test_a_message_comes_again_until_it_can_be_stored_and_answered(store, onchain, server, says, alice, home):
    server.configure(store, handler=SHOUT)
    says(alice, "hello")
    (home / "channels.yaml").write_text("conditions: [")
    with pytest.raises(MnemoError, match="until that is mended"):
        list(onchain.receive())
    (home / "channels.yaml").write_text("conditions: []")
    server.says(submit=[HANG_UP, ACCEPTED])
    with pytest.raises(MnemoError, match="no answer"):
        list(onchain.receive())
    assert [heard.unanswered for heard in onchain.receive()] == ["it has been answered"]
    assert (texts(stored(store)), len(server.posts)) == (["hello"], 2)


def test_an_unreadable_message_is_named_and_passed(store, onchain, says, alice, bob):
    bob.contacts.remove("owner")
    bob.contacts.add("owner", onchain.identity().address, alice.identity.public_key.hex())
    says(bob, "to the wrong key")
    [heard] = onchain.receive()
    assert "the key is wrong" in heard.left_out
    assert (stored(store), list(onchain.receive())) == ([], [])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"auto_respnd": True}, "did you mean auto_respond"),
        ({"auto_respond": "no"}, "true or false"),
        ({"network": "mainnet"}, "public networks"),
        ({"handler": "cat -n"}, "a list of a program"),
        ({"handler": [1]}, "a list of a program"),
        ({"timeout": float("nan")}, "number of seconds"),
        ({"max_answers": -1}, "whole number"),
        ({"token": 5}, "text in quotes"),
    ],
)
def test_bad_settings_are_named(store, server, values, cause):
    server.configure(store, **values)
    with pytest.raises(MnemoError, match=rf"config.toml, \[algorand\]: .*{cause}"):
        store.onchain.options()


def test_broken_settings_do_not_fall_back_on_the_defaults(store):
    store.home.settings.write_text("[algorand")
    with pytest.raises(MnemoError, match="no node is asked"):
        store.onchain.options()
