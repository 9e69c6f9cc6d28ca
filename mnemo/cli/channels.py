"""Commands on channels."""

import sys
from collections.abc import Callable
from typing import Any

import click

from mnemo.channel_file.values import SETTINGS, plain_settings, spelt_settings
from mnemo.cli.options import (
    TAKES_ANY_TEXT,
    Session,
    app_option,
    channel_argument,
    complete_channel,
    json_option,
    one_of,
    working_folder,
    yes_option,
)
from mnemo.cli.output import as_plain_data, confirm, say, show, show_facts, show_json, show_result, show_table
from mnemo.core.model import Channel, Privacy, Strategy
from mnemo.core.refs import parse_id
from mnemo.core.retention import spell_retention


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, setting in reversed(SETTINGS.items()):
        flag = name.replace("_", "-")
        spelling = f"--{flag}/--no-{flag}" if isinstance(setting.default, bool) else f"--{flag}"
        command = click.option(spelling, name, default=None, help=f"{setting.help}.")(command)
    return command


@click.group()
def channels() -> None:
    """List, make, change and merge channels."""


@channels.command("list")
@json_option
@click.pass_obj
def list_channels(session: Session, as_json: bool) -> None:
    """List the channels, archived ones included."""
    found = session.reader.channels.all()
    if as_json:
        show_json(found)
        return
    names, active = {channel.id: channel.name for channel in found}, session.store.channels.active()

    def state(channel: Channel) -> str:
        if channel.merged_into is not None:
            return f"merged into {names[channel.merged_into]}"
        return "archived" if channel.archived else "active" * (channel == active)

    rows = [
        (
            each.name,
            each.notes,
            spell_retention(each.retention_days),
            each.privacy + ", encrypted" * each.encrypted,
            ", ".join(each.keywords),
            state(each),
        )
        for each in found
    ]
    show_table(["channel", "notes", "keeps", "privacy", "keywords", "state"], rows, "No channels.")


@channels.command("show")
@channel_argument
@json_option
@click.pass_obj
def show_channel(session: Session, name: str, as_json: bool) -> None:
    """Show all of a channel's settings."""
    channel = session.reader.channels.get(name)
    if as_json:
        show_json({"name": channel.name, **plain_settings(channel)})
    else:
        show_facts(
            [("name", channel.name), *spelt_settings(channel).items(), ("file", session.store.channels.file.path)]
        )


@channels.command()
@channel_argument
@json_option
@click.pass_obj
def use(session: Session, name: str, as_json: bool) -> None:
    """Send all new text that names no channel here. A NAME of auto leaves it to the rules again."""
    show_result(session.store.channels.use(name), as_json)


@channels.command(context_settings=TAKES_ANY_TEXT)
@click.argument("text", nargs=-1)
@app_option
@json_option
@click.pass_obj
def test(session: Session, text: tuple[str, ...], app: str | None, as_json: bool) -> None:
    """Say where a text would go and why, and list the keywords that match more than one channel."""
    routing = session.reader.routing
    tested = routing.test(" ".join(text), app=app, folder=working_folder()) if text else None
    if as_json:
        show_json({**(as_plain_data(tested) if tested else {}), "conflicts": routing.conflicts()})
        return
    if tested:
        show(tested.summary)
        for name, words in tested.keywords.items():
            show(f"Matches {name} by {', '.join(words)}")
    for keyword, names in routing.conflicts().items():
        show(f'Conflict: "{keyword}" goes to {names[0]}, and also matches {", ".join(names[1:])}')
    if not (tested or routing.conflicts()):
        say("No keyword matches more than one channel.")


@channels.command()
@click.argument("name")
@settings_options
@json_option
@click.pass_obj
def create(session: Session, /, name: str, as_json: bool, **settings: Any) -> None:
    """Make a channel. It keeps notes for 30 days unless told otherwise."""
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
