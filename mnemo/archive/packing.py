"""Writes an archive: one folder of tables for each agent's memory of the user, and one for each shared memory."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from mnemo.archive import container
from mnemo.archive.container import folder
from mnemo.archive.files import read_for_export
from mnemo.archive.progress import COUNTED, Tally
from mnemo.channel_file.values import plain_settings
from mnemo.core import clock
from mnemo.core.errors import MnemoError
from mnemo.core.model import EVERYONE, Channel, State
from mnemo.db.archive import StoredRows
from mnemo.db.database import Database
from mnemo.db.scopes import ONLY_IN_KEYRING


def memories_of(db: Database, with_shared: bool) -> list[Database]:
    found = []
    for agent in db.scope.agents():
        if db.user in db.scope.users(agent.name):
            found.append(db.sibling(agent.name, db.user))
        if with_shared:
            found.append(db.sibling(agent.name, EVERYONE))
    return found


def pack(file: IO[bytes], memories: list[Database], only: Channel | None, files: dict[str, Path], tally: Tally) -> None:
    """With `only`, just that channel's notes and conversations."""
    chosen = [(db, [only] if only else db.channels.all()) for db in memories]
    for db, channels in chosen:
        tally.total += db.tables(StoredRows).count_messages([channel.id for channel in channels])
        tally.total += sum(sum(db.notes.count_by_topic(state, only.name if only else None).values()) for state in State)
    with container.writing(file) as writer:
        manifest = {
            "created": clock.local_now().isoformat(timespec="seconds"),
            "whole": only is None,
            "last_ids": memories[0].tables(StoredRows).last_ids(),
            "memories": [
                _pack_memory(writer, folder(number), db, channels, only is None, tally)
                for number, (db, channels) in enumerate(chosen, start=1)
            ],
        }
        for name, path in files.items():
            try:
                if text := read_for_export(name, path):
                    writer.text(name, text)
                    tally.counts["files"] += 1
            except MnemoError as error:
                tally.remarks.append(f"left out a file: {error}")
        counts = {kind: tally.counts[kind] for kind in COUNTED}
        writer.text(container.MANIFEST, json.dumps(manifest | {"counts": counts}, indent=2))


def _pack_memory(
    writer: container.Writer, folder: str, db: Database, channels: list[Channel], whole: bool, tally: Tally
) -> dict[str, Any]:
    rows, state, ids = db.tables(StoredRows), db.scope.state(), [channel.id for channel in channels]
    has_secrets = any(channel.encrypted for channel in channels)
    if state.unsettled and (whole or has_secrets):
        raise MnemoError(
            f"some of agent {db.agent}'s text is not yet encrypted or decrypted as channels.yaml asks:"
            f" `mnemo {'unlock' if state.wrapped_key else 'encryption setup'}` does that"
        )
    if has_secrets and state.in_keyring == ONLY_IN_KEYRING:
        tally.remarks.append(
            f"only this computer's keyring opens agent {db.agent}'s encrypted channels:"
            " `mnemo encryption setup` gives them a passphrase for the next export"
        )
    tables: dict[str, Iterable[object]] = {
        "channels": map(_channel, channels),
        "conversations": rows.conversations(ids),
        "messages": rows.messages(ids),
        "notes": rows.notes(ids),
        "proposals": rows.proposals() if whole else (),
        "tombstones": rows.tombstones() if whole else (),
    }
    for kind, records in tables.items():
        writer.table(f"{folder}/{kind}.jsonl", tally.counting(kind, records))
    switches = asdict(db.scope.agent())
    return {
        "agent": switches.pop("name"),
        "shared": db.user == EVERYONE,
        "switches": switches,
        "active_channel": state.active_channel,
        "pauses": [{"since": since, "until": until} for since, until in rows.pauses() if whole],
        "wrapped_key": state.wrapped_key if whole or has_secrets else None,
        "only_in_keyring": state.in_keyring == ONLY_IN_KEYRING,
    }


def _channel(channel: Channel) -> dict[str, Any]:
    own = {name: getattr(channel, name) for name in ("id", "name", "purpose", "archived", "merged_into")}
    return own | {"settings": plain_settings(channel)}
