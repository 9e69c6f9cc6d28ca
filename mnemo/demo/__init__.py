"""A throw-away store of invented data. The people and projects in it do not exist."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from typing import Any

import yaml

from mnemo.core import clock
from mnemo.core.text import fingerprint
from mnemo.store import Store

_MINUTE = 60_000
_ROUTINE_DAYS = range(52, 3, -1)


@contextmanager
def demo_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="mnemo-demo-") as folder, Store.open(folder) as store:
        shutil.copytree(Path(__file__).with_name("documents"), folder, dirs_exist_ok=True)
        text = Path(__file__).with_name("data.yaml").read_text(encoding="utf-8")
        _fill(store, yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
        yield store


def _fill(store: Store, data: dict[str, Any]) -> None:
    """The data goes in by the same doors as real data does."""
    for name, settings in data["channels"].items():
        store.channels.create(name, **settings)
    _add_conversations(store, [each for each in data["conversations"] if each.get("accepted")])
    store.review.accept(store.review.ids())
    _add_notes(store, data)
    store.consolidation.run()
    for routine in data["routines"]:
        _import(store, _repeat(routine), routine["channel"])
    _add_conversations(store, [each for each in data["conversations"] if not each.get("accepted")])
    _add_agents(store, data)
    for name in data["archived"]:
        store.channels.archive(name)


def _add_notes(store: Store, data: dict[str, Any]) -> None:
    notes = [(channel, note) for channel, some in data["notes"].items() for note in some]
    _import(store, [{**note, "channel": channel, "time": _ago(note["days"])} for channel, note in notes], None)
    ids = {(note.channel, fingerprint(note.text)): note.id for note in store.list()}
    for channel, note in notes:
        if "pinned" in note:
            store.notes.pin([ids[channel, fingerprint(note["text"])]])
        if "forgotten" in note:
            store.forget(ids[channel, fingerprint(note["text"])])
        if "edited" in note:
            store.notes.edit(ids[channel, fingerprint(note["text"])], note["edited"])
        if "tier" in note:
            store.notes.promote([ids[channel, fingerprint(note["text"])]], note["tier"])
        for _ in range(note.get("recalls", 0)):
            store.recall(key=note["key"], channel=channel)


def _add_conversations(store: Store, conversations: list[dict[str, Any]]) -> None:
    for conversation in conversations:
        messages = [
            {
                "conversation": conversation["title"],
                "role": "assistant" if turn % 2 else "user",
                "time": _ago(conversation["days"], turn),
                "text": text,
            }
            for turn, text in enumerate(conversation["turns"])
        ]
        _import(store, messages, conversation.get("channel"))
    store.distill()


def _repeat(routine: dict[str, Any]) -> list[dict[str, Any]]:
    today = clock.local_now().replace(hour=0, minute=0, second=0, microsecond=0)
    days = [today - timedelta(days=ago) for ago in _ROUTINE_DAYS]
    days = [day for day in days if day.weekday() in routine["weekdays"]]
    return [
        {
            "conversation": routine["title"],
            "role": role,
            "time": (day + timedelta(hours=hour)).isoformat(),
            "text": routine[part].replace("#N", str(number)),
        }
        for number, (day, hour) in enumerate(zip(days, cycle(routine["hours"])), 101)
        for role, part in (("user", "ask"), ("assistant", "answer"))
    ]


def _add_agents(store: Store, data: dict[str, Any]) -> None:
    documents = store.assistant().documents
    documents.add_trait(data["trait"])
    documents.upsert_rows("Preferences", [data["preference"]])
    for section, key, value in data["group_rows"]:  # written now, so that they have time left
        store.documents.set_row(section, key, value, of=store.documents.places.profile(group="field-team"))
    for note in data["shared"]:
        store.shared.add(**note)
    for name, agent in data["agents"].items():
        with Store.open(store.home.path, agent=name) as other:
            for text in agent.get("notes", ()):
                other.remember(text)
        for user in agent.get("users", ()):
            Store.open(store.home.path, agent=name, user=user).close()
        store.agents.set(name, public=agent.get("public"))


def _import(store: Store, records: list[dict[str, Any]], channel: str | None) -> None:
    file = store.home.path / "demo.jsonl"
    file.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    store.import_files(file, channel=channel)
    file.unlink()


def _ago(days: float, minutes_later: int = 0) -> str:
    return clock.to_datetime(clock.now() - int(days * clock.DAY) + minutes_later * _MINUTE).isoformat()
