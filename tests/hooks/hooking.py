"""Plays a client: in this process where that shows enough, and otherwise through the real command."""

import json

from helpers import run, sql
from transcripts import SESSION

from mnemo.hooks.caller import Caller
from mnemo.hooks.events import read_event
from mnemo.hooks.turn import Turn

PATIENT = {"MNEMO_HOOK_SECONDS": "60", "MNEMO_NO_BACKGROUND": "1"}


def event(name, session=SESSION, transcript=None, **fields):
    path = transcript and str(transcript)
    return json.dumps({"hook_event_name": name, "session_id": session, "transcript_path": path, **fields})


def hook(store, *arguments, **fields):
    turn = Turn(Caller(store.home, store.agent, store.user))
    turn.take(read_event(event(*arguments, **fields).encode()))
    return turn.answer_despite(None)


def context(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def prompt(store, text, *arguments, **fields):
    return hook(store, "UserPromptSubmit", *arguments, prompt=text, **fields)


def hook_process(stdin, *arguments, env=PATIENT):
    result = run(*(arguments or ["hook"]), stdin=stdin, env=env, timeout=100)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout or "{}")


def stored(store):
    return [text for (text,) in sql(store.home.path, "SELECT text FROM message ORDER BY conversation, position")]
