import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo import MnemoError
from mnemo.algorand import envelope, open_envelope

VECTORS = os.environ.get("ALGOCHAT_VECTORS")
SENDER, RECIPIENT, STRANGER, PSK = (bytes([byte]) * 32 for byte in b"srxp")


def key_of(seed):
    return envelope.public_key(envelope.private_key_from_seed(seed))


def sealed(plaintext=b"hello", psk=None, counter=0):
    return envelope.seal(plaintext, key_of(SENDER), key_of(RECIPIENT), psk, counter)


@pytest.mark.skipif(not VECTORS, reason="ALGOCHAT_VECTORS names no file")
def test_the_published_vectors_match_byte_for_byte(monkeypatch):
    vectors = json.loads(Path(VECTORS).read_text(encoding="utf-8"))
    sender, recipient, ephemeral, nonce, psk = (
        bytes.fromhex(vectors[name])
        for name in ("sender_seed", "recipient_seed", "ephemeral_seed", "nonce", "initial_psk")
    )
    plaintext = vectors["plaintext"].encode()
    assert {seed: key_of(bytes.fromhex(seed)).hex() for seed in vectors["public_keys"]} == vectors["public_keys"]
    assert {n: envelope.position_key(psk, int(n)).hex() for n in vectors["position_psk"]} == vectors["position_psk"]
    monkeypatch.setattr(os, "urandom", {32: envelope.private_key_from_seed(ephemeral), 12: nonce}.get)
    for name, used in (("standard_envelope", None), ("psk_envelope", psk)):
        expected = bytes.fromhex(vectors[name])
        assert envelope.seal(plaintext, key_of(sender), key_of(recipient), used, vectors["psk_counter"]) == expected
        assert open_envelope(recipient, expected, used) == open_envelope(sender, expected, used) == plaintext


@settings(max_examples=20)
@given(st.binary(max_size=878), st.sampled_from([None, PSK]), st.integers(0, 2**32 - 1))
def test_both_sides_can_open_an_envelope(plaintext, psk, counter):
    data = sealed(plaintext, psk, counter)
    assert open_envelope(RECIPIENT, data, psk) == open_envelope(SENDER, data, psk) == plaintext


@settings(max_examples=30)
@given(st.sampled_from([b"", b"\1\1", b"\1\2"]), st.binary(max_size=20), st.sampled_from([0, 130, 1010]))
def test_other_bytes_are_refused(start, middle, padding):
    with pytest.raises(MnemoError):
        open_envelope(RECIPIENT, start + middle + bytes(padding), PSK)


@pytest.mark.parametrize(("psk", "most"), [(None, 882), (PSK, 878)])
def test_an_envelope_fills_a_transaction_note_and_no_more(psk, most):
    assert len(sealed(b"x" * most, psk)) == 1024
    with pytest.raises(MnemoError, match=f"holds {most}"):
        sealed(b"x" * (most + 1), psk)


@pytest.mark.parametrize(
    ("seed", "data", "psk", "cause"),
    [
        (STRANGER, sealed(), None, "key is wrong"),
        (RECIPIENT, sealed()[:-1], None, "was altered"),
        (RECIPIENT, sealed(psk=PSK), STRANGER, "key is wrong"),
        (RECIPIENT, sealed(psk=PSK), None, "needs a pre-shared key"),
        (RECIPIENT, sealed(psk=PSK), b"short", "32 bytes, not 5"),
        (b"short", sealed(), None, "32 bytes, not 5"),
        (RECIPIENT, sealed()[:100], None, "malformed envelope: 100 bytes"),
        (RECIPIENT, b"\2" + sealed()[1:], None, "not an AlgoChat envelope"),
    ],
    ids=range(8),
)
def test_a_failure_names_its_cause(seed, data, psk, cause):
    with pytest.raises(MnemoError, match=cause):
        open_envelope(seed, data, psk)
