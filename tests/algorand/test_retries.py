"""Each retry is made by a new Account, which knows only what is on disk."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from canned import ACCEPTED, CONFIRMED, HANG_UP, IN_POOL, ROUND, UNKNOWN, holdings, page, params, pay, row, rows

from mnemo import MnemoError
from mnemo.algorand import Account, NodeError, layout
from mnemo.algorand.encoding import to_base64
from mnemo.algorand.node import Chain

EXPIRED = ROUND + 2000


@pytest.fixture
def publish(alice, server, tmp_path):
    """The indexer lags, unless a test says otherwise."""
    server.says(search=page(current_round=ROUND))

    def publish(text="text", permanent=True, node=server.node):
        return Account(tmp_path / "alice", node).publish("k", text, permanent)

    return publish


@pytest.fixture
def interrupted(publish, server):
    """The id of a transaction whose submission got no reply."""
    server.says(submit=[HANG_UP, ACCEPTED])
    with pytest.raises(NodeError, match="no answer"):
        publish()
    return server.sent[0].get_txid()


def test_after_a_lost_reply_the_confirmed_transaction_is_found(publish, server, interrupted):
    assert publish().transactions == publish().transactions == (interrupted,)
    assert len(server.posts) == 1


@pytest.mark.parametrize(
    "reply", [ACCEPTED, (400, {"message": "TransactionPool.Remember: transaction already in ledger: X"})]
)
@pytest.mark.parametrize("status", [UNKNOWN, {**IN_POOL, "pool-error": "fee below threshold"}])
def test_a_transaction_that_algod_does_not_hold_is_sent_again_unchanged(publish, server, interrupted, status, reply):
    server.says(pending=[status, CONFIRMED], submit=reply)
    assert publish().transactions == (interrupted,)
    assert server.posts[0] == server.posts[1]


def test_a_crash_after_submitting_creates_no_second_asset(publish, server, monkeypatch):
    server.lists_asset_after_submit(7, "mem:k")
    submit = Chain.submit

    def submit_and_die(chain, group):
        submit(chain, group)
        raise KeyboardInterrupt

    monkeypatch.setattr(Chain, "submit", submit_and_die)
    with pytest.raises(KeyboardInterrupt):
        publish(permanent=False)
    assert publish(permanent=False).asset_id == 7
    assert len(server.posts) == 1


def test_a_slow_confirmation_is_waited_for_again(publish, server):
    server.says(pending=[UNKNOWN, IN_POOL])
    with pytest.raises(NodeError, match="not confirmed yet"):
        publish(node=server.impatient)
    server.says(pending=[IN_POOL, IN_POOL, CONFIRMED])
    assert publish().transactions == (server.sent[0].get_txid(),)
    assert len(server.posts) == 1


def test_once_algod_has_forgotten_the_indexer_decides(publish, server, interrupted):
    server.says(params=params(EXPIRED), pending=UNKNOWN)
    with pytest.raises(NodeError, match="too far behind"):
        publish()
    server.says(search=page(rows(server.sent), EXPIRED))
    assert publish().transactions == (interrupted,)
    assert len(server.posts) == 1


def test_a_transaction_that_expired_unconfirmed_is_signed_anew(publish, server, interrupted):
    server.says(params=params(EXPIRED), pending=[UNKNOWN, server.confirmed_if_sent], search=page([], EXPIRED))
    assert publish().transactions != (interrupted,)
    assert [txn.first_valid_round for txn in server.sent] == [ROUND, EXPIRED]


def test_expiry_during_a_retry_leaves_the_outcome_open(publish, server, interrupted):
    server.says(pending=[UNKNOWN, CONFIRMED], submit=(400, {"message": "txn dead: round 1051 outside of 50--1050"}))
    with pytest.raises(NodeError, match="txn dead"):
        publish()
    assert publish().transactions == (interrupted,)


def test_a_text_that_was_corrected_meanwhile_is_not_sent(publish, server, interrupted):
    server.says(pending=[UNKNOWN, server.confirmed_if_sent])
    assert publish("corrected").changed
    assert len(server.posts) == len(set(server.posts)) == 2


def test_a_refusal_is_reported_and_does_not_block_the_key(publish, server):
    server.says(submit=[(400, {"message": "TransactionPool.Remember: overspend"}), ACCEPTED])
    with pytest.raises(MnemoError, match=r"refused the transaction.*overspend"):
        publish()
    assert publish().transactions == (server.sent[1].get_txid(),)


def test_a_long_text_goes_on_from_the_group_that_failed(publish, server):
    server.says(submit=[ACCEPTED, (503, {"message": "operation not available during catchup"}), ACCEPTED])
    with pytest.raises(NodeError, match="catchup"):
        publish("x" * 7000)
    server.says(pending=[CONFIRMED, UNKNOWN, CONFIRMED])
    assert len(publish("x" * 7000).transactions) == 18
    assert [len(post.ids) for post in server.requests["submit"]] == [16, 2, 2]
    assert server.posts[1] == server.posts[2]


def test_going_back_to_the_text_that_a_lagging_indexer_shows_is_a_change(publish, server):
    server.says(account=holdings({7: "mem:k"}))
    publish("first", permanent=False)
    server.lists([row(server.sent[0], ROUND)], current_round=ROUND)
    assert [publish(text, permanent=False).changed for text in ("second", "first", "first")] == [True, True, False]


def test_a_change_by_another_program_is_noticed(publish, server, alice):
    publish()
    address = alice.identity.address
    theirs = pay(address, address, *layout.permanent_notes(alice.identity, "k", "theirs"))
    server.lists(rows([*server.sent, theirs]))
    assert not publish("theirs").changed
    with pytest.raises(MnemoError, match="happens once"):
        publish()


def test_a_permanent_key_is_published_once_even_while_the_indexer_lags(publish, server):
    publish()
    with pytest.raises(MnemoError, match="happens once"):
        publish("other words")
    assert len(server.posts) == 1


def test_a_localnet_that_was_reset_starts_afresh(publish, server, interrupted):
    server.says(params=params(genesis_hash=to_base64(b"n" * 32)))
    assert publish().transactions != (interrupted,)


def test_publishing_at_the_same_moment_sends_once(publish, server):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(publish, ["text"] * 4))
    assert sorted(result.changed for result in results) == [False, False, False, True]
    assert len(server.posts) == 1
