"""The command that connects mnemo to the programs that use it."""

import sys
from typing import TYPE_CHECKING

import click

from mnemo.cli.options import json_option, yes_option
from mnemo.cli.output import confirm, say, show, show_json, show_table
from mnemo.core.text import printable

if TYPE_CHECKING:
    from mnemo.clients import Launch, Plan


def _complete_client(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    from mnemo.clients import CLIENTS

    return [name for name in CLIENTS if name.startswith(typed)]


@click.command()
@click.argument("client", required=False, shell_complete=_complete_client)
@click.option("--remove", is_flag=True, help="Take out what setup added.")
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
@yes_option
@json_option
def setup(client: str | None, remove: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Connect claude-code, claude-desktop, codex, cursor or gemini-cli. With no CLIENT, list them."""
    from mnemo import clients

    if client is None:
        if remove:
            raise click.UsageError("give the CLIENT to remove mnemo from")
        _list_clients(as_json)
        return
    plan = clients.plan(client, None if remove else _launch())
    # With nobody to ask it goes ahead: the change is backed up, and --remove takes it back.
    asks = bool(plan.changes) and not (yes or dry_run) and sys.stdin.isatty()
    if asks or not as_json:
        for change in plan.changes:
            click.echo(printable(change.diff), err=as_json)
    confirm(f"Change the settings of {plan.title}?", yes=not asks)
    backups = [] if dry_run else clients.apply(plan)
    summary = _summary(plan, dry_run)
    if as_json:
        show_json(
            {
                "summary": summary,
                "client": plan.client,
                "installed": plan.installed,
                "changed": bool(plan.changes) and not dry_run,
                "changes": [{"path": str(change.path), "diff": change.diff} for change in plan.changes],
                "backups": [str(backup) for backup in backups],
            }
        )
        return
    show(summary)
    for backup in backups:
        say(f"Backup: {backup}")
    if plan.next_step and plan.changes and not dry_run:
        say(plan.next_step)
    if not (plan.installed or remove):
        say(f"{plan.title} was not found on this machine.")


def _launch() -> "Launch":
    from mnemo.clients import Launch

    chosen = click.get_current_context().find_root().params
    return Launch.current(chosen.get("home"), chosen["agent"], chosen["user"])


def _list_clients(as_json: bool) -> None:
    from dataclasses import asdict

    from mnemo.clients import list_clients

    statuses = list_clients(_launch())
    if as_json:
        show_json([asdict(status) | {"files": [str(path) for path in status.files]} for status in statuses])
        return
    rows = [(status.client, "installed" if status.installed else "not found", status.state) for status in statuses]
    show_table(("client", "program", "mnemo"), rows, empty="")
    for status in statuses:
        if status.problem:
            say(f"mnemo: warning: {status.problem}")


def _summary(plan: "Plan", dry_run: bool) -> str:
    if not plan.changes:
        return f"{plan.title} is {'already' if plan.launch else 'not'} set up; nothing to change"
    if dry_run:
        return "Dry run; nothing was changed"
    return f"{'Set up' if plan.launch else 'Removed mnemo from'} {plan.title}; restart it to load the change"


COMMANDS = [setup]
