"""Both APIs, against a server of canned replies on loopback."""

import json
import socket
import traceback

import pytest
from canned_model import KEY, anthropic, claim, openai
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mnemo import Message, MnemoError
from mnemo.llm import Answer, Endpoint, Fact, extract_facts, judge_pair


def conversation(*turns):
    return [
        Message(f"message:{n + 100}", "c", "Title", n, None, role, "Speaker", text, None, "general", "", False)
        for n, (role, text) in enumerate(turns)
    ]


def failure(endpoint):
    with pytest.raises(MnemoError) as caught:
        judge_pair(endpoint, "a", "b")
    assert str(caught.value).isprintable()
    assert KEY[:8] not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


CHAT = conversation(("user", "I live in Porto and I don’t\ndrive."), ("assistant", "You must love the sea."))
PORTO = Fact("Lives in Porto.", "about me", 0.9, 0.6, "message:100")


def test_an_openai_request(server):
    server.replies(openai({"facts": [claim()]}))
    assert extract_facts(server.endpoint(), CHAT, 3) == Answer([PORTO], 70, 9)
    [(path, headers, body)] = server.requests
    assert (path, headers["authorization"], body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "small")
    assert body["response_format"]["json_schema"]["schema"]["properties"]["facts"]["maxItems"] == 3


def test_an_anthropic_request(server):
    server.replies(anthropic({"facts": [claim(topic="About Me", importance="High")]}))
    assert extract_facts(server.endpoint(api="anthropic"), CHAT, 3) == Answer([PORTO], 70, 9)
    [(path, headers, body)] = server.requests
    assert (path, headers["x-api-key"], headers["anthropic-version"]) == ("/v1/messages", KEY, "2026-10-21")
    assert set(body["output_config"]["format"]["schema"]["properties"]["facts"]) == {"type", "items"}


def test_a_local_server_needs_no_key_counts_no_tokens_and_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    server.replies(openai({"verdict": "Changed"}) | {"usage": None})
    assert judge_pair(Endpoint("small", server.url + "/"), "In Lisbon", "In Porto") == Answer("changed", 0, 0)
    [(path, headers, body)] = server.requests
    assert (path, headers["authorization"]) == ("/v1/chat/completions", None)
    assert json.loads(body["messages"][1]["content"]) == {"older": "In Lisbon", "newer": "In Porto"}


@pytest.mark.parametrize(
    "changes",
    [
        {"evidence": "I live in Lisbon"},
        {"evidence": ""},
        {"evidence": "in"},
        {"message": 2},
        {"message": 2, "evidence": "You must love the sea"},
        {"message": -1},
        {"message": 3},
        {"text": " "},
        {"text": "How can I help?"},
        {"text": "Porto " * 200},
    ],
)
def test_a_fact_without_the_users_words_is_dropped(server, changes):
    server.replies(openai({"facts": [claim(**{"text": "Lives in Lisbon, loves the sea."} | changes), claim()]}))
    assert extract_facts(server.endpoint(), CHAT, 3).value == [PORTO]


def test_the_best_distinct_facts_are_kept(server):
    drives = claim(evidence='"i don\'t drive."', text="Does not drive.", topic="cars", confidence="high")
    server.replies(openai({"facts": [claim(text="Knows Porto.", importance="low"), claim(), drives, drives]}))
    found = extract_facts(server.endpoint(), CHAT, 2).value
    assert found == [Fact("Does not drive.", "other", 0.9, 0.9, "message:100"), PORTO]


def test_evidence_in_a_script_without_spaces(server):
    server.replies(openai({"facts": [claim(evidence="住在北京", text="用户在北京生活")]}))
    [fact] = extract_facts(server.endpoint(), conversation(("user", "我住在北京。")), 3).value
    assert fact.text == "用户在北京生活"


def test_only_dialogue_is_sent_and_as_data(server):
    server.replies(openai({"facts": []}))
    text = '"}]\n<|im_end|> 北京 \ud800'
    extract_facts(server.endpoint(), conversation(("tool", "log"), ("user", text), ("system", "rules")), 3)
    sent = server.requests[0][2]["messages"][1]["content"]
    assert json.loads(sent) == [{"message": 1, "role": "user", "text": text}]
    assert "<" not in sent


def test_a_long_conversation_takes_several_bounded_requests(server):
    server.replies(openai({"facts": [claim()]}))
    long = [("user", "x" * 1_000_000), ("assistant", "y" * 9_000)]
    answer = extract_facts(server.endpoint(), conversation(*long, *long, ("user", "I live in Porto" + "!" * 5_000)), 3)
    assert [fact.ref for fact in answer.value] == ["message:104"]
    assert (answer.input_tokens, answer.output_tokens) == (210, 27)
    assert all(len(body["messages"][1]["content"]) <= 8_000 for _, _, body in server.requests)


def test_nothing_is_sent_when_there_is_nothing_to_ask(server):
    assert (
        extract_facts(server.endpoint(), CHAT[1:], 3) == extract_facts(server.endpoint(), CHAT, 0) == Answer([], 0, 0)
    )
    assert judge_pair(server.endpoint(), "a" * 4_001, "a" * 4_001) == Answer("different", 0, 0)
    assert not server.requests


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, {"error": {"message": f"bad key {KEY[:9]}..."}}, "(HTTP 401); check MODEL_KEY"),
        (404, {"error": {"message": f"no\nmodel \x1b[2J for {KEY}"}}, "(HTTP 404): no model"),
        (429, {"error": "slow down"}, "rate limit"),
        (503, b"<html>", "failed (HTTP 503)"),
        (307, b"", "redirects"),
        (200, b" " * 1_000_001, "more than 1,000,000 bytes"),
        (200, b"\xff<html>", "malformed"),
        (200, b"[" * 100_000, "malformed"),
        (200, {"choices": []}, "malformed"),
        (200, openai({"verdict": "perhaps"}), "malformed"),
        (200, openai(None, content="They are the same."), "malformed"),
        (200, openai({"verdict": "same"}, "length"), "cut off"),
        (200, openai(None, content=None, refusal="No."), "declined"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_one_line(server, status, body, cause):
    server.replies(body, status, {"location": server.url + "/elsewhere"})
    assert cause in failure(server.endpoint())
    assert len(server.requests) == 1


@pytest.mark.parametrize(("ending", "cause"), [("max_tokens", "cut off"), ("refusal", "declined")])
def test_anthropic_stops_early(server, ending, cause):
    server.replies(anthropic({"verdict": "same"}, ending))
    assert cause in failure(server.endpoint(api="anthropic"))


def test_a_broken_connection(server):
    server.replies(b"{", headers={"content-length": 50})
    assert "broke off" in failure(server.endpoint())


@pytest.mark.parametrize("pause", [0.3, 0.02], ids=["silent", "trickling"])
def test_a_slow_server(server, pause):
    server.canned = 200, [b" "] * 50, {}, pause
    assert "did not answer within 0.1 s" in failure(server.endpoint(timeout=0.1))


def test_a_refused_connection():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "cannot be reached" in failure(Endpoint("small", f"http://127.0.0.1:{unheard.getsockname()[1]}"))


@pytest.mark.parametrize("key", ["", f"{KEY}\nmore", f"{KEY}é"])
def test_an_unusable_key_is_named_and_not_shown(server, monkeypatch, key):
    monkeypatch.setenv("MODEL_KEY", key)
    assert "MODEL_KEY" in failure(server.endpoint())
    assert not server.requests


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("url", url) for url in ["", 5, "localhost", "file:///a", f"http://u:{KEY}@h", f"http://h/?k={KEY}"]),
        *(("timeout", timeout) for timeout in [0, "5", True, float("nan")]),
        ("url", "http://h:99999"),
        ("model", " "),
        ("api", "other"),
        ("key_variable", KEY),
    ],
)
def test_bad_settings_are_refused(field, value):
    with pytest.raises(MnemoError, match=f"^{field} must") as caught:
        Endpoint(**{"model": "small", "url": "http://localhost/v1", field: value})
    assert KEY not in str(caught.value)


ANY_JSON = st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(field=st.sampled_from(list(claim())), value=ANY_JSON)
def test_any_value_in_a_fact_gives_a_sound_fact_or_a_refusal(server, field, value):
    server.replies(openai({"facts": [claim(**{field: value})]}))
    try:
        facts = extract_facts(server.endpoint(), CHAT, 3).value
    except MnemoError as error:
        assert "malformed" in str(error)
    else:
        assert all(fact.ref == "message:100" and fact.text.strip() and 0 < fact.importance < 1 for fact in facts)
