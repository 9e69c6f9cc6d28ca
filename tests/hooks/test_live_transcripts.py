import json
import os

import pytest
import transcripts as t
from helpers import files_holding
from hooking import context, hook, prompt, stored

from mnemo import MnemoError, Store
from mnemo.core import clock
from mnemo.hooks import turn
from mnemo.importers.batch import Batch

TURNS = [("user", "Café?"), ("assistant", "Oui"), ("user", "@memory tea"), ("assistant", "No"), ("user", "Café?")]
TURNS += [("assistant", "Encore"), ("user", "Merci"), ("assistant", "De rien")]


def at(number):
    return {"timestamp": f"2026-05-08T13:56:{number:02}.000Z"}


def claude():
    return [(t.claude_user if role == "user" else t.claude_assistant)(text) for role, text in TURNS]


def codex():
    copies = (t.codex_response, t.codex_event)
    return [
        t.codex_meta(),
        *(copy(*turn, **at(2 * n + k)) for n, turn in enumerate(TURNS) for k, copy in enumerate(copies)),
    ]


def gemini():
    kinds = {"user": "user", "assistant": "gemini"}
    return [t.gemini_header(), *(t.gemini_message(f"m{n}", kinds[role], text) for n, (role, text) in enumerate(TURNS))]


CLIENTS = [(claude, f"{t.SESSION}.jsonl"), (codex, f"rollout-1-{t.SESSION}.jsonl"), (gemini, "session-1.jsonl")]


@pytest.mark.parametrize(("records", "name"), CLIENTS)
def test_reading_on_from_any_cut_stores_what_an_import_would(store, tmp_path, records, name):
    data = ("\ufeff" + "".join(json.dumps(each, ensure_ascii=False) + "\r\n" for each in records())).encode()
    file = tmp_path / name
    for end in [*range(data.index(b"\n") + 1, len(data), 97), len(data)]:
        file.write_bytes(data[:end])
        hook(store, "Stop", transcript=file)
    assert stored(store) == [text for _, text in TURNS if text != "@memory tea"]
    assert store.history.recent() == []
    assert store.import_files(file).messages == 0


@pytest.mark.parametrize("mark", ["incognito", "api"])
@pytest.mark.parametrize(("records", "name"), CLIENTS)
def test_a_marked_conversation_stays_out_of_later_imports(store, tmp_path, records, name, mark):
    file = tmp_path / name
    hook(store, "SessionStart", transcript=file, **{mark: True})
    hook(store, "Stop", transcript=t.write_jsonl(file, records()))
    store.import_files(file)
    assert stored(store) == []


def test_old_lines_are_not_read_again_and_a_reply_may_grow(store, tmp_path, monkeypatch):
    records = [*claude(), t.claude_user("Plan?"), t.claude_assistant("First", "r1"), t.claude_queued("Hurry")]
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", records))
    taken, take = [], Batch.take
    monkeypatch.setattr(Batch, "take", lambda batch, record: (taken.append(record.text), take(batch, record)))
    t.write_jsonl(tmp_path / "t.jsonl", [*records, t.claude_assistant("Second", "r1")])  # after the last hook
    store.maintain()
    assert taken == stored(store)[-2:] == ["First\n\nSecond", "Hurry"]


def test_a_rewritten_transcript_is_read_from_the_top(store, tmp_path):
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", claude()))
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", [t.claude_user("New start"), *claude()]))
    assert "New start" in stored(store)


def test_a_long_transcript_and_an_interrupted_one_are_left_for_a_job(store, tmp_path, monkeypatch):
    monkeypatch.setattr(turn, "READ_AT_ONCE", 100)
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "long.jsonl", claude()))
    prompt(store, "Wait", "cut", tmp_path / "cut.jsonl")
    t.write_jsonl(tmp_path / "cut.jsonl", [t.claude_user("Wait", sessionId="cut")])
    assert (stored(store), "transcripts" in store.jobs.due()) == ([], True)
    assert store.maintain().imported == 8
    for file in [*tmp_path.glob("*.jsonl"), *store.live.watchlist.folder.iterdir()]:
        os.utime(file, (0, 0))
    store.maintain()
    assert store.live.watchlist.all() == []


def test_what_is_said_during_a_pause_is_never_stored(store, tmp_path, days_pass):
    def said_now(text):
        days_pass(0.01)
        return t.claude_user(text, timestamp=clock.local_now().isoformat())

    records = [said_now("Before")]
    days_pass(0.01)
    store.pause()
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", records := [*records, said_now("During")]))
    assert stored(store) == []
    store.resume()
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", [*records, said_now("After")]))
    assert stored(store) == ["Before", "After"]


def test_private_takes_back_what_was_stored(store, home, tmp_path):
    records = [t.claude_user("The surprise is a xylophone"), t.claude_assistant("Lovely")]
    hook(store, "Stop", transcript=(file := t.write_jsonl(tmp_path / "t.jsonl", records)))
    assert "Erase 2 messages" in prompt(store, "@memory:private", transcript=file)["reason"]
    assert "Erased 2 messages" in prompt(store, "@memory:private confirm", transcript=file)["reason"]
    hook(store, "Stop", transcript=t.write_jsonl(file, [*records, t.claude_user("A blue xylophone")]))
    assert files_holding(home, "xylophone") == []


@pytest.mark.parametrize(("private", "expected"), [(False, ["Old", "Yes", "New", "No"]), (True, ["New", "No"])])
def test_a_fork_neither_repeats_its_parent_nor_brings_it_back(store, tmp_path, private, expected):
    parent = [t.claude_user("Old"), t.claude_assistant("Yes", requestSessionId=t.SESSION)]
    if private:
        store.conversations.exclude("claude-code", t.SESSION)
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "parent.jsonl", parent))
    fork = [*parent, t.claude_user("New"), t.claude_assistant("No", requestSessionId="fork")]
    hook(store, "Stop", "fork", t.write_jsonl(tmp_path / "fork.jsonl", [r | {"sessionId": "fork"} for r in fork]))
    assert stored(store) == expected


def asked(text, turn, **fields):
    return t.claude_user(text, promptId=turn, turnPromptId=turn, **fields)


def forked(record):
    """As `claude --resume --fork-session` copies it."""
    named = {"requestSessionId": record.get("requestSessionId", record["sessionId"])}
    return record | {"sessionId": "fork"} | (named if record["type"] == "assistant" else {"promptId": "new"})


def branched(record):
    """As /branch copies it."""
    mark = {"forkedFrom": {"sessionId": record["sessionId"], "messageUuid": record["uuid"]}}
    return forked(record) | mark | ({"promptId": record["promptId"]} if "promptId" in record else {})


@pytest.mark.parametrize("copy", [forked, branched])
@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("answered", [[], ["Old", "Yes"]])
def test_a_fork_brings_back_neither_an_unanswered_prompt_nor_its_parents_title(
    store, tmp_path, copy, private, answered
):
    parent = [asked("Old", "1"), t.claude_assistant("Yes")][: len(answered)]
    parent += [asked("Unanswered", "2"), t.claude_queued("Queued")]
    if private:
        store.conversations.exclude("claude-code", t.SESSION)
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "parent.jsonl", parent))
    title = {"type": "custom-title", "customTitle": "Unanswered (Branch)"}
    own = [title, t.claude_assistant("No response requested.", model="<synthetic>"), asked("Interrupted", "new")]
    own += [asked("New", "3"), t.claude_assistant("No"), title]
    for length in range(len(own) + 1):  # it may be read at any moment
        fork = [*map(copy, parent), *(record | {"sessionId": "fork"} for record in own[:length])]
        hook(store, "Stop", "fork", t.write_jsonl(tmp_path / "fork.jsonl", fork))
    assert stored(store) == [*([] if private else [*answered, "Unanswered", "Queued"]), "Interrupted", "New", "No"]
    assert not (private and files_holding(store.home.path, "Unanswered"))


@pytest.mark.parametrize("copy", [forked, branched])
def test_a_fork_of_a_fork_does_not_bring_back_the_first_conversation(store, tmp_path, copy):
    store.conversations.exclude("claude-code", t.SESSION)
    first = [asked("Old", "1"), t.claude_assistant("Yes"), asked("Unanswered", "2")]
    second = [*map(copy, first), asked("Middle", "3"), t.claude_assistant("Maybe")]
    third = [copy(record | {"sessionId": "second"}) for record in second]
    hook(store, "Stop", "fork", t.write_jsonl(tmp_path / "fork.jsonl", third))
    assert stored(store) == ["Middle", "Maybe"]


def test_an_echo_is_not_stored_and_agents_keep_apart(store, home, tmp_path):
    store.remember("Deploys go through staging")
    given = context(prompt(store, "how do deploys go?"))
    with Store.open(home, agent="Coder") as coder:
        hook(coder, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", [t.claude_user(f"Ship it\n{given}")]))
        store.maintain()
        assert (stored(store), coder.stats().messages, store.stats().messages) == (["Ship it"], 1, 0)


def test_a_file_that_is_no_transcript_fails_alone(store, tmp_path):
    with pytest.raises(MnemoError, match="not a transcript"):
        hook(store, "Stop", "odd", t.write_jsonl(tmp_path / "odd.jsonl", [{"text": "A note"}]))
    prompt(store, "Hello", transcript=t.write_jsonl(tmp_path / "t.jsonl", claude()))
    store.maintain()
    assert (len(stored(store)), store.list()) == (7, [])
    assert any("not a transcript" in problem for problem in store.problems())
    assert "transcripts" not in store.jobs.due(background=False)


def test_the_name_of_a_saved_recall_is_no_dialogue(store, home, tmp_path):
    (home / "channels.yaml").write_text("expansion:\n  trigger: shipit\n  content: '@memory deploys'\n")
    hook(store, "Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", map(t.claude_user, ["ShipIt", "Thanks"])))
    assert stored(store) == ["Thanks"]
