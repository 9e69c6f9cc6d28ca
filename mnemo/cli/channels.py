"""Commands on channels."""

import sys
from collections.abc import Callable
from typing import Any

import click

from mnemo.cli.options import Session, channel_argument, complete_channel, json_option, one_of, yes_option
from mnemo.cli.output import confirm, say, show_facts, show_json, show_result, show_table
from mnemo.core.model import Channel, Privacy, Strategy
from mnemo.core.refs import parse_id
from mnemo.core.retention import spell_retention


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--description", help="What it is for."),
        click.option("--keywords", metavar="A,B", help="Notes with one of these words go here."),
        click.option("--retention", metavar="TIME", help="Like 7d, 12w, 1y or forever; a new channel has 30d."),
        click.option("--privacy", type=one_of(Privacy), help="A private channel is searched only when asked for."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group()
def channels() -> None:
    """List, make, change and merge channels."""


@channels.command("list")
@json_option
@click.pass_obj
def list_channels(session: Session, as_json: bool) -> None:
    """List the channels, archived ones included."""
    found = session.store.channels.all()
    if as_json:
        show_json(found)
        return
    names = {channel.id: channel.name for channel in found}

    def state(channel: Channel) -> str:
        if channel.merged_into is not None:
            return f"merged into {names[channel.merged_into]}"
        return "archived" if channel.archived else ""

    rows = [
        (
            each.name,
            each.notes,
            spell_retention(each.retention_days),
            each.privacy,
            ", ".join(each.keywords),
            state(each),
        )
        for each in found
    ]
    show_table(["channel", "notes", "keeps", "privacy", "keywords", "state"], rows, "No channels.")


@channels.command()
@click.argument("name")
@settings_options
@json_option
@click.pass_obj
def create(session: Session, /, name: str, as_json: bool, **settings: Any) -> None:
    """Make a channel."""
    show_result(session.store.channels.create(name, **settings), as_json)


@channels.command()
@channel_argument
@settings_options
@json_option
@click.pass_obj
def edit(session: Session, /, name: str, as_json: bool, **settings: Any) -> None:
    """Change a channel's settings."""
    show_result(session.store.channels.edit(name, **settings), as_json)


@channels.command()
@channel_argument
@click.argument("new_name")
@json_option
@click.pass_obj
def rename(session: Session, name: str, new_name: str, as_json: bool) -> None:
    """Rename a channel."""
    show_result(session.store.channels.rename(name, new_name), as_json)


@channels.command()
@channel_argument
@json_option
@click.pass_obj
def archive(session: Session, name: str, as_json: bool) -> None:
    """Archive a channel with its notes."""
    show_result(session.store.channels.archive(name), as_json)


@channels.command()
@channel_argument
@json_option
@click.pass_obj
def restore(session: Session, name: str, as_json: bool) -> None:
    """Bring back an archived channel with its notes."""
    show_result(session.store.channels.restore(name), as_json)


@channels.command()
@channel_argument
@json_option
@click.pass_obj
def clear(session: Session, name: str, as_json: bool) -> None:
    """Forget all of a channel's notes. `mnemo undo` brings them back."""
    show_result(session.store.channels.clear(name), as_json)


@channels.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", shell_complete=complete_channel)
@click.option(
    "--into", required=True, metavar="NAME", shell_complete=complete_channel, help="A new or existing channel."
)
@click.option("--strategy", type=one_of(Strategy), default=Strategy.KEEP_ALL.value, help="keep-all by default.")
@click.option("--keep", multiple=True, metavar="KEY=ID", help="Settle a conflict: keep this note, or KEY=all.")
@click.option("--retention", metavar="TIME", help="Instead of the longest of the channels.")
@click.option("--privacy", type=one_of(Privacy), help="Instead of the strictest of the channels.")
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@yes_option
@json_option
@click.pass_obj
def merge(session: Session, /, keep: tuple[str, ...], dry_run: bool, yes: bool, as_json: bool, **asked: Any) -> None:
    """Merge channels into one, and archive the sources. `mnemo undo` reverts it."""
    from mnemo.memory import merge_report
    from mnemo.memory.merge import MergeRequest

    store, request = session.store, MergeRequest(keep=dict(map(_choice, keep)), **asked)
    if dry_run or not yes:
        plan = store.merge.preview(request)
        if dry_run and as_json:
            show_json(plan)
            return
        if dry_run or sys.stdin.isatty():
            show_facts(merge_report.facts(plan), on_stderr=not dry_run)
            for warning in merge_report.warnings(plan):
                say(warning)
        if dry_run:
            kept = {note: conflict.keep in (None, note) for conflict in plan.conflicts for note in conflict.notes}
            rows = [
                (note.key, note.id, note.text, note.channel, "keep" if kept[note.id] else "archive")
                for note in store.notes.many(list(kept))
            ]
            show_table(["key", "id", "note", "channel", "will"], rows, "Nothing was changed.")
            return
        confirm(f"Merge {', '.join(channel.name for channel in plan.sources)} into {plan.into}?", yes)
    show_result(store.merge.apply(request), as_json)


def _choice(spelling: str) -> tuple[str, int | None]:
    key, _, note = spelling.rpartition("=")
    if not key:
        raise click.UsageError("--keep takes KEY=ID or KEY=all")
    return key, None if note.lower() == "all" else parse_id(note, "note")


COMMANDS = [channels]
