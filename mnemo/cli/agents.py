"""Commands on named agents, and on an agent's shared memory."""

from collections.abc import Callable
from typing import Any

import click

from mnemo.cli.options import Session, ids_argument, json_option, yes_option
from mnemo.cli.output import confirm, show_json, show_result, show_table
from mnemo.cli.records import show_changes, show_notes
from mnemo.memory.agents import SWITCHES


def switch_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, meaning in reversed(SWITCHES.items()):
        flag = name.replace("_", "-")
        spelling = "--on/--off" if name == "enabled" else f"--{flag}/--no-{flag}"
        command = click.option(spelling, name, default=None, help=f"{meaning}.")(command)
    return command


@click.group()
def agents() -> None:
    """List, make, switch and clear agents. Each has its own memory; `mnemo --agent NAME` works with it."""


@agents.command("list")
@json_option
@click.pass_obj
def list_agents(session: Session, as_json: bool) -> None:
    """List the agents, with how many notes each has about you."""
    found = session.store.agents.all()
    if as_json:
        show_json(found)
        return
    rows = [
        (
            each.name,
            each.notes,
            each.shared_notes,
            each.users,
            ", ".join(name for name in SWITCHES if getattr(each, name)),
        )
        for each in found
    ]
    show_table(["agent", "your notes", "shared", "users", "switched on"], rows, "")


@agents.command()
@click.argument("name")
@json_option
@click.pass_obj
def create(session: Session, name: str, as_json: bool) -> None:
    """Make an agent."""
    show_result(session.store.agents.create(name), as_json)


@agents.command("set")
@click.argument("name")
@switch_options
@json_option
@click.pass_obj
def set_switches(session: Session, /, name: str, as_json: bool, **switches: Any) -> None:
    """Change an agent's switches, for all of its users."""
    show_result(session.store.agents.set(name, **switches), as_json)


@agents.command()
@click.argument("name", required=False)
@click.option("--all", "everything", is_flag=True, help="Every agent.")
@yes_option
@json_option
@click.pass_obj
def clear(session: Session, name: str | None, everything: bool, yes: bool, as_json: bool) -> None:
    """Forget every note that an agent has about you. `mnemo undo` brings them back."""
    if bool(name) == everything:
        raise click.UsageError("give either a NAME or --all")
    confirm(f"Forget all of your notes with {session.store.agents.get(name).name if name else 'every agent'}?", yes)
    show_result(session.store.agents.clear(name), as_json)


@click.group()
def shared() -> None:
    """The notes that every user of the agent is given. Only administrators change them."""


@shared.command("list")
@json_option
@click.pass_obj
def list_shared(session: Session, as_json: bool) -> None:
    """List the shared notes."""
    notes = session.store.shared.list()
    show_json(notes) if as_json else show_notes(notes, "Nothing is shared. `mnemo shared add TEXT` adds a note.")


@shared.command()
@click.argument("text")
@click.option("--key", help="A short name. Saving with a known key revises that note.")
@click.option("--pin", is_flag=True, help="Give it in every conversation.")
@json_option
@click.pass_obj
def add(session: Session, text: str, key: str | None, pin: bool, as_json: bool) -> None:
    """Add a shared note."""
    show_result(session.store.shared.add(text, key=key, pin=pin), as_json)


@shared.command()
@click.argument("note_id", metavar="ID")
@click.argument("text")
@json_option
@click.pass_obj
def edit(session: Session, note_id: str, text: str, as_json: bool) -> None:
    """Reword a shared note."""
    show_result(session.store.shared.edit(note_id, text), as_json)


@shared.command()
@ids_argument
@click.option("--off", is_flag=True, help="Unpin instead.")
@json_option
@click.pass_obj
def pin(session: Session, ids: tuple[str, ...], off: bool, as_json: bool) -> None:
    """Pin shared notes, so that they are given in every conversation."""
    show_result(session.store.shared.pin(ids, not off), as_json)


@shared.command()
@ids_argument
@click.option("--erase", is_flag=True, help="Remove the text from the disk for good.")
@yes_option
@json_option
@click.pass_obj
def delete(session: Session, ids: tuple[str, ...], erase: bool, yes: bool, as_json: bool) -> None:
    """Delete shared notes. `mnemo shared undo` brings them back, unless they were erased."""
    confirm("Erase these shared notes for good?", yes or not erase)
    show_result((session.store.shared.erase if erase else session.store.shared.delete)(ids), as_json)


@shared.command()
@json_option
@click.pass_obj
def history(session: Session, as_json: bool) -> None:
    """List recent changes to shared memory, consolidations included."""
    changes = session.store.shared.recent()
    show_json(changes) if as_json else show_changes(changes)


@shared.command()
@click.argument("change", required=False)
@json_option
@click.pass_obj
def undo(session: Session, change: str | None, as_json: bool) -> None:
    """Undo the latest change to shared memory, or one that `mnemo shared history` lists."""
    show_result(session.store.shared.undo(change), as_json)


COMMANDS = [agents, shared]
