import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest
import transcripts as t
from filelock import FileLock
from helpers import run, texts
from hooking import PATIENT, context, event, hook_process, stored

from mnemo.config import hook_failures
from mnemo.config.home import Home
from mnemo.hooks import helper
from mnemo.hooks.caller import Caller

SAID = [t.claude_user("I live in Lisbon. Our staging database is called bluefin."), t.claude_assistant("Noted.")]
HURRIED = PATIENT | {"MNEMO_HOOK_SECONDS": "1.5"}


@contextmanager
def locked(home):
    with closing(sqlite3.connect(home / "mnemo.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def eventually(check):
    for _ in range(1200):
        if result := check():
            return result
        time.sleep(0.05)
    return None


def test_said_in_one_conversation_and_recalled_in_the_next_of_another_client(store, tmp_path):
    store.settings.save(embedding_model="off")
    file = t.write_jsonl(tmp_path / "t.jsonl", SAID)
    assert hook_process(event("Stop", transcript=file), env={"MNEMO_HOOK_SECONDS": "60"}) == {}
    assert eventually(lambda: texts(store.review.waiting()))  # by the helper that the hook left behind
    asking = event("BeforeAgent", "next", tmp_path / "session-1.jsonl", prompt="what is the staging database called?")
    answer = hook_process(asking)
    assert (answer["hookSpecificOutput"]["hookEventName"], "bluefin" in context(answer)) == ("BeforeAgent", True)
    with FileLock(store.live.watchlist.folder / "helper.lock", timeout=60):  # it ends by itself
        assert store.problems() == []


def test_the_helper_waits_for_a_minute_of_quiet(store, tmp_path, days_pass, monkeypatch):
    store.settings.save(embedding_model="off")
    just_said = t.claude_user("I live in Lisbon.", timestamp="2026-05-08T12:00:00Z")
    store.import_files(t.write_jsonl(tmp_path / "t.jsonl", [just_said]))
    waiting = []
    monkeypatch.setattr(type(store.live), "idle", lambda _: 10_000 * len(waiting))
    monkeypatch.setattr(helper.os, "nice", lambda _: 0, raising=False)
    monkeypatch.setattr(
        helper.time, "sleep", lambda _: (waiting.append(store.review.count()), days_pass(10.001 / 86400))
    )
    helper.work(Caller(store.home))
    assert (waiting[:6], store.review.count()) == ([0] * 6, 1)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ("hook", "", "not a JSON object"),
        ("hook", "[" * 100_000, "not a JSON object"),
        ("hook", event("UserPromptSubmit", prompt=["hello"]), "prompt is not text"),
        ("hook --nonsense", event("SessionStart"), '"--nonsense"'),
        ("--agnet coder hook", event("SessionStart"), '"--agnet"'),
        ("--agent= hook", event("SessionStart"), "cannot be blank"),
        ("hook", event("Stop", transcript=f"/gone/ghp_{'a1B2' * 9}"), "no transcript at /gone/[redacted]"),
    ],
    ids=range(7),
)
def test_bad_input_exits_0_and_shows_as_a_problem(store, arguments, stdin, cause):
    assert hook_process(stdin, *arguments.split()) == {}
    (problem,) = store.problems()
    assert cause in problem


def test_stdin_that_never_ends_is_given_up(store):
    command = [sys.executable, "-m", "mnemo", "hook"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | HURRIED) as process:
        assert process.wait(60) == 0


def test_with_no_model_it_recalls_by_words_in_any_locale_and_downloads_nothing(store, tmp_path):
    store.remember("Le café ferme à 18 h")
    with socket.create_server(("127.0.0.1", 0)) as hub:
        online = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "HF_HUB_OFFLINE": "0"}
        plain = {"HF_HUB_CACHE": str(tmp_path / "hub"), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        asking = event("UserPromptSubmit", prompt="le café ferme quand ?").replace("\\u00e9", "é")
        assert "café ferme à 18 h" in context(hook_process(asking, env=PATIENT | online | plain))
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()


def test_failures_are_bounded_and_fade(home, days_pass):
    for number in [*range(30), 29]:
        hook_failures.add(Home(home), f"failure {number}\n" + "x" * 1000)
    assert [len(line) < 330 for line in hook_failures.recent(Home(home))] == [True] * 10
    days_pass(4)
    assert hook_failures.recent(Home(home)) == []


def test_a_damaged_store_is_named_and_a_command_is_not_taken_for_done(home):
    home.mkdir()
    (home / "mnemo.db").write_bytes(b"not a database" * 100)
    assert hook_process(event("UserPromptSubmit", prompt="hello")) == {}
    assert "could not do that" in hook_process(event("UserPromptSubmit", prompt="@memory:private"))["reason"]
    assert "damaged" in hook_failures.recent(Home(home))[0]


def test_a_locked_store_loses_nothing(store, home, tmp_path):
    store.remember("Deploys go through staging")
    hidden = t.write_jsonl(tmp_path / "all" / "hidden.jsonl", [t.claude_user("A secret", sessionId="hidden")])
    store.imports.follow(hidden.parent)
    with locked(home):
        assert "staging" in context(hook_process(event("UserPromptSubmit", prompt="how do deploys go?")))
        hook_process(event("Stop", transcript=t.write_jsonl(tmp_path / "t.jsonl", SAID)), env=HURRIED)
        hook_process(event("Stop", "hidden", hidden), env=HURRIED | {"MNEMO_INCOGNITO": "1"})
    assert "gave up" in store.problems()[0]
    store.maintain()
    assert stored(store) == [SAID[0]["message"]["content"], "Noted."]


def test_a_command_outlives_the_hook(store, home):
    with locked(home):
        answer = hook_process(
            event("UserPromptSubmit", prompt="@memory:pause"), env=PATIENT | {"MNEMO_HOOK_SECONDS": "3"}
        )
    assert "in the background" in answer["reason"]
    assert eventually(store.is_paused)


def test_other_commands_may_hold_the_word_hook(store):
    assert json.loads(run("remember", "hook", "--json").stdout)["text"] == "hook"
    assert "JSON on stdin" in run("hook", "--help").stdout
