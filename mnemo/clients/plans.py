"""Listing the clients, planning a change to one, and making it."""

from dataclasses import dataclass
from difflib import unified_diff
from enum import StrEnum
from pathlib import Path

from mnemo.clients.files import Edit, SettingsFile
from mnemo.clients.known import CLIENTS, Client, find_client
from mnemo.clients.launch import Launch
from mnemo.core.errors import MnemoError


class State(StrEnum):
    NOT_SET_UP = "not set up"
    SET_UP = "set up"
    DIFFERS = "set up differently"  # for another installation, home, agent or user, or only in part
    BLOCKED = "cannot be set up"


@dataclass(frozen=True, slots=True)
class Status:
    client: str
    title: str
    installed: bool
    state: State
    files: tuple[Path, ...]
    problem: str | None  # why it is blocked


@dataclass(frozen=True, slots=True)
class Change:
    path: Path
    diff: str  # of mnemo's own entries only


@dataclass(frozen=True, slots=True)
class Plan:
    """Holds nothing else from the files, so all of it can be shown."""

    client: str
    title: str
    installed: bool
    launch: Launch | None  # None takes mnemo out
    changes: tuple[Change, ...]  # empty when there is nothing to do
    next_step: str


def list_clients(launch: Launch) -> list[Status]:
    return [_status(find_client(name), launch) for name in CLIENTS]


def plan(client: str, launch: Launch | None) -> Plan:
    """What it takes for the client to start mnemo in that way, or with None, not at all. Writes nothing."""
    found = find_client(client)
    changes = tuple(_change(file, edit) for file, edit in _edits(found, launch))
    return Plan(found.name, found.title, found.is_installed(), launch, changes, found.next_step if launch else "")


def apply(planned: Plan) -> list[Path]:
    """Makes the changes, and gives the backups."""
    # A running client rewrites its files while the person reads the diff, so the edits are made afresh.
    edits = _edits(find_client(planned.client), planned.launch)
    if any(_change(file, edit) not in planned.changes for file, edit in edits):
        raise MnemoError(f"mnemo's entries in {planned.title} changed meanwhile; nothing was written, so try again")
    backups = [file.write(edit) for file, edit in edits]
    return [backup for backup in backups if backup]


def _edits(client: Client, launch: Launch | None) -> list[tuple[SettingsFile, Edit]]:
    edits = [(file, file.edit(launch)) for file in client.files]
    return [(file, edit) for file, edit in edits if edit.new_entry != edit.old_entry]


def _change(file: SettingsFile, edit: Edit) -> Change:
    lines = unified_diff(edit.old_entry, edit.new_entry, str(file.path), str(file.path), lineterm="")
    # The lines are not the file's own, so their numbers would mislead.
    return Change(file.path, "\n".join(line for line in lines if not line.startswith("@@")))


def _status(client: Client, launch: Launch) -> Status:
    problem = None
    try:
        edits = [file.edit(launch) for file in client.files]
    except MnemoError as error:
        state, problem = State.BLOCKED, str(error)
    else:
        if all(edit.new_entry == edit.old_entry for edit in edits):
            state = State.SET_UP
        else:
            state = State.DIFFERS if any(edit.old_entry for edit in edits) else State.NOT_SET_UP
    paths = tuple(file.path for file in client.files)
    return Status(client.name, client.title, client.is_installed(), state, paths, problem)
