"""Commands that look after the store."""

import sys

import click

from mnemo.cli.options import Session, json_option, one_of
from mnemo.cli.output import as_plain_data, say, show, show_facts, show_json, show_result, show_table
from mnemo.config.home import Home
from mnemo.core import phrases
from mnemo.core.errors import StorageError
from mnemo.core.text import counted


@click.command()
@click.argument("change", required=False)
@json_option
@click.pass_obj
def undo(session: Session, change: str | None, as_json: bool) -> None:
    """Undo the latest change, or one that `mnemo history` lists. Later edits are kept."""
    show_result(session.store.undo(change), as_json)


@click.command()
@click.option("--limit", type=click.IntRange(1, 100_000), default=20, metavar="N", help="20 by default.")
@json_option
@click.pass_obj
def history(session: Session, limit: int, as_json: bool) -> None:
    """List recent changes."""
    changes = session.store.history.recent(limit)
    if as_json:
        show_json(changes)
        return
    rows = [(each.id, phrases.local_time(each.time), each.summary, "undone" * each.undone) for each in changes]
    show_table(["id", "time", "change", "state"], rows, "Nothing has changed yet.")


@click.command()
@json_option
@click.pass_obj
def maintain(session: Session, as_json: bool) -> None:
    """Do the work that is due: distil new messages, and archive expired notes."""
    done = session.store.maintain()
    if as_json:
        show_json(done)
    else:
        show(f"Made {counted(done.proposals, 'proposal')}, and archived {counted(done.expired, 'expired note')}")


@click.command()
@json_option
@click.pass_obj
def stats(session: Session, as_json: bool) -> None:
    """Count what is stored, and what waits for review."""
    figures = session.store.stats()
    if as_json:
        show_json(figures)
    else:
        show_facts([(name, f"{number:,}") for name, number in as_plain_data(figures).items()])


@click.command()
@json_option
@click.pass_obj
def doctor(session: Session, as_json: bool) -> None:
    """Check the store, the settings and the themes. Exits with 1 if the store is damaged."""
    from mnemo.tui.preferences import load_preferences

    home = Home.find()
    try:
        damage = list(session.open_store().damage())
    except StorageError as error:
        damage = [str(error)]
    problems = load_preferences(home).problems
    if as_json:
        show_json({"ok": not damage, "home": str(home.path), "damage": damage, "problems": problems})
    else:
        findings = [*(("damage", line) for line in damage), *(("problem", line) for line in problems)]
        show_facts([("home", home.path), *(findings or [("store", "sound")])])
    if damage:
        say(f"mnemo: the store cannot be trusted: {damage[0]}")
        sys.exit(1)


@click.command()
@json_option
def config(as_json: bool) -> None:
    """Print the settings in force, with every key of the app, in the form that config.toml takes."""
    import tomli_w

    from mnemo.tui.preferences import load_preferences

    home = Home.find()
    preferences = load_preferences(home)
    for problem in preferences.problems:
        say(f"mnemo: warning: {problem}")
    values = {"theme": preferences.theme, "keys": preferences.keys}
    if as_json:
        show_json(values)
    else:
        show(f"# {home.settings}\n{tomli_w.dumps(values)}".rstrip())


@click.command()
@click.argument("shell", type=one_of(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and channel names in a shell."""
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "mnemo", "_MNEMO_COMPLETE", f"{shell}_source")


COMMANDS = [undo, history, maintain, stats, doctor, config, completion]
