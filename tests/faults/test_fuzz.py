"""Mangled versions of what people write: each is understood or refused with one line, and never harms the store."""

import json
import random
from contextlib import suppress

import pytest
import transcripts

from mnemo import MnemoError, commands

ROUNDS = 150
ODD = [
    *"\n\t :-[]{},\"'#@&*!|>%\\=.",
    "\r\n",
    "\x00",
    "é",
    "\ufeff",
    "<<: ",
    "null",
    "1e999",
    "9" * 30,
    "  - ",
    "&a ",
    "*a",
]
CHANNELS = """\
# mine
channels:
  - name: phoenix  # the app
    keywords: [phoenix, "@ios"]
    retention: 90d
    learning: {preferences: 0.9}
    template: meetings
routing_rules:
  - if_matches: "^@client"
    route_to: clients
conditions:
  - if_tagged: "#keep"
    retention: forever
templates:
  meetings:
    share_with: team
workflow:
  standup:
    - memory: yesterday
"""
SETTINGS = 'cap = 5\nguest_filter = ["a"]\nagent_edits = "allow"\n[keys]\nforget = "x"\n'
TYPED = [
    "@memory:work deploy",
    "@memory:search a b",
    "@memory:delete 1",
    "@channel:work",
    "@memory:clear work",
    "@memory:stats",
]
FILES = {
    "plain.jsonl": {"conversation": "c", "id": "1", "time": "2026-05-08T13:56:00Z", "text": "Hello"},
    "claude.jsonl": transcripts.claude_user("Hello"),
    "codex.jsonl": transcripts.codex_response("user", "Hello"),
    "conversations.json": [transcripts.chatgpt_conversation(transcripts.chatgpt_message("user", "Hello"))],
    "notes.csv": 'text,key,time\n"One, two",k,2026-05-08\n',
    "notes.md": "---\ntitle: T\n---\n# Likes\n- Tea\n  - green\n",
}


def mangled(text, rounds=ROUNDS):
    chance = random.Random(text)
    for _ in range(rounds):
        result = text
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(result) + 1)
            piece = chance.choice([chance.choice(ODD), "", result[chance.randrange(len(text)) :][:20]])
            result = result[:start] + piece + result[start + chance.choice([0, 0, 1, 8]) :]
        yield result


def test_channels_yaml(store):
    understood = 0
    for number, text in enumerate(mangled(CHANNELS)):
        store.home.channels().write_text(text, encoding="utf-8")
        if problem := store.channels.file.problem:
            assert "channels.yaml" in problem
            continue
        understood += 1
        with suppress(MnemoError):
            store.channels.edit("work", keywords=f"word{number}")
            assert store.channels.get("work").keywords == (f"word{number}",)
        assert store.channels.file.problem is None
    assert (understood > 10, store.damage()) == (True, [])


def test_config_toml(store):
    for text in mangled(SETTINGS):
        store.home.settings.write_text(text, encoding="utf-8")
        if not store.settings.problem:
            store.settings.save(backups=7)
        assert store.settings.current.backups == (0 if store.settings.problem else 7)


@pytest.mark.parametrize("typed", TYPED)
def test_commands(store, typed):
    note = store.remember("Deploy on Mondays", channel="work")
    for text in mangled(typed, 60):
        with suppress(MnemoError):
            if command := commands.parse(text, store):
                commands.run(store, command)
    assert [each.id for each in store.list()] == [note.id]


@pytest.mark.parametrize("name", FILES)
def test_imports(store, tmp_path, name):
    sample = FILES[name] if isinstance(FILES[name], str) else json.dumps(FILES[name]) + "\n"
    for text in mangled(sample, 60):
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert not any("\n" in reason for reason in store.import_files(tmp_path / name).skipped)
    assert store.damage() == []
