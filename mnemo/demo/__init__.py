"""A throw-away store of invented data. The people and projects in it do not exist."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from mnemo.core import clock
from mnemo.core.text import fingerprint
from mnemo.store import Store

_MINUTE = 60_000


@contextmanager
def demo_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="mnemo-demo-") as folder, Store.open(folder) as store:
        _fill(store, yaml.safe_load(Path(__file__).with_name("data.yaml").read_text(encoding="utf-8")))
        shutil.copytree(Path(__file__).with_name("documents"), folder, dirs_exist_ok=True)
        yield store


def _fill(store: Store, data: dict[str, Any]) -> None:
    """The data goes in by the same doors as real data does."""
    for name, settings in data["channels"].items():
        store.channels.create(name, **settings)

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

    for conversation in data["conversations"]:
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
        if conversation.get("accepted"):
            store.review.accept(store.review.ids())
    for name in data["archived"]:
        store.channels.archive(name)


def _import(store: Store, records: list[dict[str, Any]], channel: str | None) -> None:
    file = store.home.path / "demo.jsonl"
    file.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    store.import_files(file, channel=channel)
    file.unlink()


def _ago(days: float, minutes_later: int = 0) -> str:
    return clock.to_datetime(clock.now() - int(days * clock.DAY) + minutes_later * _MINUTE).isoformat()
