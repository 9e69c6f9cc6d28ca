"""Distilling and consolidating through the store, with a language model of canned replies."""

import json

import pytest
from canned_model import anthropic, claim, openai
from helpers import import_records, texts

from mnemo import MnemoError

PORTO = {"facts": [claim(text="I live in Porto.")]}


def use(store, server, table="distill_model", **fields):
    store.settings.save(embedding_model="off", **{table: {"model": "small", "url": server.url, **fields}})


def chat(store, *turns, name="chat", **options):
    roles = ["user", "assistant"]
    records = [{"conversation": name, "role": roles[number % 2], "text": text} for number, text in enumerate(turns)]
    import_records(store, records, **options)


def sent(server):
    return json.dumps([body for _, _, body in server.requests])


@pytest.mark.parametrize("api", [openai, anthropic])
def test_facts_are_proposed_and_tokens_counted(store, server, api):
    use(store, server, api=api.__name__)
    store.remember("I live in Lisbon")
    server.replies(api({"facts": [*PORTO["facts"], claim(evidence="I own a yacht", text="I own a yacht.")]}))
    chat(store, "Well, I live in Porto these days", "Lovely.")
    report = store.distill()
    assert (report.proposals, report.input_tokens, report.output_tokens) == (1, 70, 9)
    [proposal] = store.review.waiting()
    assert (proposal.text, proposal.kind, proposal.sources) == ("I live in Porto.", "revision", ("message:1",))
    chat(store, "I live in Porto, as I said", name="later")
    assert store.maintain().tokens == 79
    assert store.jobs.tokens() == {"distil": (140, 18)}
    assert [len(each.sources) for each in store.review.waiting()] == [2]


@pytest.mark.parametrize(
    ("body", "status", "cause"), [({}, 429, "rate limit"), ({}, 500, "HTTP 500"), (b"<html>", 200, "malformed")]
)
@pytest.mark.parametrize("by_hand", [True, False])
def test_a_failure_leaves_the_work_due_and_shows_until_it_is_done(store, server, body, status, cause, by_hand):
    use(store, server)
    server.replies(body, status)
    chat(store, "I live in Porto")
    if by_hand:
        with pytest.raises(MnemoError, match=cause):
            store.distill()
    else:
        assert cause in store.maintain().failures[0]
    assert cause in store.problems()[0]
    assert "distil" in store.jobs.due(background=False)
    assert "distil" not in store.jobs.due()  # the background rests before it tries again
    server.replies(openai(PORTO))
    assert (store.distill().proposals, store.problems()) == (1, [])


def test_what_was_done_before_a_failure_is_kept(store, server):
    use(store, server)
    server.replies(openai(PORTO))
    chat(store, "I live in Porto")
    chat(store, "I keep bees", name="other")
    with pytest.raises(MnemoError):
        store.distill(cancelled=lambda: bool(server.requests and server.replies({}, 500)))
    assert texts(store.review.waiting()) == ["I live in Porto."]
    server.replies(openai({"facts": []}))
    assert store.distill().messages == 1


def test_a_wrong_setting_is_named(store, server):
    use(store, server, modle="x")
    chat(store, "I live in Porto")
    store.maintain()
    assert '[distill_model]: there is no setting "modle"' in store.problems()[0]


def test_nothing_guarded_or_secret_is_sent(store, server):
    use(store, server)
    server.replies(openai({"facts": []}))
    chat(store, "I keep zebras", name="marked")
    store.conversations.mark_private(["conversation:1"])
    store.vault.set_up("a long passphrase")
    for channel, setting in {"diary": {"privacy": "private"}, "safe": {"encryption": True}}.items():
        chat(store, "I keep zebras", name=channel, channel=channel)
        store.channels.edit(channel, **setting)
    chat(store, "my password is hunter2-zebra", "Your salary is zebra", "My salary is zebra", "Fine.", "I keep bees")
    with store.home.channels().open("a", encoding="utf-8") as file:
        file.write("\nconditions:\n  - {if_contains: salary, memory: false}\n")
    store.distill()
    assert "bees" in sent(server)
    assert "zebra" not in sent(server)


def test_a_conversation_made_private_during_a_run_is_not_sent(store, server):
    use(store, server)
    server.replies(openai({"facts": []}))
    chat(store, "I keep bees")
    chat(store, "I keep zebras", name="other")
    store.distill(cancelled=lambda: bool(server.requests and not store.conversations.mark_private(["conversation:2"])))
    assert (len(server.requests), "zebra" in sent(server)) == (1, False)


def doubtful_pair(store, **details):
    store.remember("Deploys to staging go out on Monday", **details)
    store.remember("Deploys to staging go out on Tuesday", **details)


@pytest.mark.parametrize(
    ("verdict", "kinds"), [("same", ["duplicate"]), ("changed", ["replacement"]), ("different", [])]
)
def test_a_verdict_chooses_what_is_asked_and_never_merges(store, server, verdict, kinds):
    use(store, server, "consolidate_model")
    server.replies(openai({"verdict": verdict}))
    doubtful_pair(store)
    store.consolidation.run()
    assert ([each.kind for each in store.review.waiting()], len(store.list())) == (kinds, 2)
    assert store.jobs.tokens() == {"consolidate": (70, 9)}


def test_a_failed_verdict_is_asked_for_again(store, server):
    use(store, server, "consolidate_model")
    server.replies({}, 503)
    doubtful_pair(store)
    store.maintain()
    assert "HTTP 503" in store.problems()[0]
    server.replies(openai({"verdict": "changed"}))
    assert (store.maintain().proposals, store.problems()) == (1, [])


def test_private_notes_are_not_sent_for_a_verdict(store, server):
    use(store, server, "consolidate_model")
    doubtful_pair(store, channel="diary")
    store.channels.edit("diary", privacy="private")
    store.consolidation.run()
    assert server.requests == []
