import json

import pytest
from algosdk.transaction import AssetUpdateTxn
from canned import ROUND, TIME, holdings, page, pay, row, rows, suggested
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mnemo.algorand import NodeError, layout


def permanent(account, key, text):
    address = account.identity.address
    return [pay(address, address, note) for note in layout.permanent_notes(account.identity, key, text)]


def own(account, fields):
    return pay(account.identity.address, account.identity.address, json.dumps(fields))


def configure(account, asset_id, note):
    address = account.identity.address
    roles = dict.fromkeys(("manager", "reserve", "freeze", "clawback"), address)
    return AssetUpdateTxn(address, suggested(), asset_id, note=note, **roles)


def mutable(account, asset_id, key, text):
    return [configure(account, asset_id, note) for note in layout.mutable_notes(account.identity, key, text)]


def texts(found):
    return {note.key: note.text for note in found.notes}


def test_every_page_of_the_indexer_is_read(alice, server):
    listed = rows(permanent(alice, "a", "x" * 1000) + permanent(alice, "b", '{"text": "stays JSON"}'))
    server.says(search=[page(listed[:2], ROUND - 3, "one"), page(listed[2:], token="two"), page()])
    found = alice.read_notes()
    assert texts(found) == {"a": "x" * 1000, "b": '{"text": "stays JSON"}'}
    assert (found.rounds_behind, found.notes[0].time.timestamp()) == (3, TIME)
    assert [request.query.get("next") for request in server.requests["search"]] == [None, "one", "two", None]


def test_the_latest_record_wins_and_a_tombstone_hides_a_key(alice, server):
    def tombstone(key):
        return [own(alice, {"key": key, "type": "permanent-memory-tombstone"})]

    history = permanent(alice, "a", "old") + tombstone("a") + permanent(alice, "a", "new")
    server.lists(rows(history + permanent(alice, "b", "hidden") + tombstone("b")))
    assert texts(alice.read_notes()) == {"a": "new"}


def test_only_live_assets_count_and_only_their_arc69_notes(alice, server):
    server.lists_asset_after_submit(9, "mem:created")
    alice.publish("created", "by its first transaction")
    history = mutable(alice, 7, "a", "old") + mutable(alice, 7, "a", "new") + [configure(alice, 7, b"a remark")]
    server.lists(rows(history + mutable(alice, 8, "destroyed", "gone")) + rows(server.sent, created=9))
    server.says(account=holdings({7: "mem:a", 9: "mem:created", 10: "mem:a", 11: "mem:empty", 12: "a token"}))
    found = alice.read_notes()
    assert texts(found) == {"a": "new", "created": "by its first transaction"}
    assert [bad.name for bad in found.bad] == ["mem:a (asset 10)", "mem:empty (asset 11)"]


def test_only_ones_own_empty_payments_to_oneself_are_notes(alice, bob, server):
    me, other = alice.identity.address, bob.identity.address
    (note,) = layout.permanent_notes(alice.identity, "k", "text")
    server.lists(rows([pay(other, me, note), pay(me, other, note), pay(me, me, note, 5), pay(me, me, b"\xff")]))
    found = alice.read_notes()
    assert (found.notes, found.bad) == ([], [])


def test_bad_records_are_named_and_the_rest_is_read(alice, bob, server):
    wrong_key = own(alice, json.loads(permanent(bob, "theirs", "x")[0].note))
    mangled = own(alice, {"key": "mangled", "type": "permanent-memory", "value": "!"})
    unfinished = permanent(alice, "long", "x" * 1000)[:2]
    server.lists(rows([*permanent(alice, "long", "earlier"), wrong_key, mangled, *unfinished]))
    found = alice.read_notes()
    assert texts(found) == {"long": "earlier"}
    assert [(bad.name, bad.reason[:24]) for bad in found.bad] == [
        (f"long (transaction {unfinished[1].get_txid()})", "some of its pages are mi"),
        (f"mangled (transaction {mangled.get_txid()})", "its value is not encrypt"),
        (f"theirs (transaction {wrong_key.get_txid()})", "cannot decrypt the envel"),
    ]


ANYTHING = st.sampled_from([None, 1, 2, -1, 1.5, "k", "", "AQE=", "\ud800", [], {}])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(st.sampled_from(["key", "value", "page", "total", "created"]), ANYTHING), min_size=1))
def test_records_of_any_shape_are_named_not_raised(alice, server, records):
    server.lists(rows([own(alice, {"key": "k", "type": "permanent-memory", **fields}) for fields in records]))
    found = alice.read_notes()
    assert found.bad
    assert not found.notes


def test_an_indexer_that_cannot_be_trusted_is_refused(alice, server):
    listed = row(*permanent(alice, "k", "text"))
    server.says(search=page([listed], token="same"))
    with pytest.raises(NodeError, match="repeats a page"):
        alice.read_notes()
    server.says(search=page([{**listed, "genesis-hash": "b3RoZXI="}]))
    with pytest.raises(NodeError, match="another network"):
        alice.read_notes()
