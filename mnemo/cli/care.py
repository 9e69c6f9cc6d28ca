"""Commands that look after the store."""

import os
import sys

import click

from mnemo.cli.options import Session, json_option, one_of
from mnemo.cli.output import as_plain_data, say, show, show_facts, show_json, show_result, show_table, status_line
from mnemo.core import phrases
from mnemo.core.errors import StorageError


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
@click.option("--background", is_flag=True, hidden=True)  # as the app and the MCP server run it
@json_option
@click.pass_obj
def maintain(session: Session, background: bool, as_json: bool) -> None:
    """Do all the work that is due, such as distilling and embedding. It downloads the model the first time."""
    if background:
        parent = os.getppid()
        if hasattr(os, "nice"):
            os.nice(10)
        done = session.store.maintain(background=True, cancelled=lambda: os.getppid() != parent)
        show(", ".join(done.news).capitalize())
        return
    with status_line() as tell:
        done = session.store.maintain(on_progress=tell)
    show_result(done, as_json)
    for failure in done.failures:
        say(f"mnemo: warning: {failure}")


@click.command()
@json_option
@click.pass_obj
def doctor(session: Session, as_json: bool) -> None:
    """Check the store, the settings and the themes. Exits with 1 if the store is damaged."""
    from mnemo.tui.preferences import load_preferences

    home, problems = session.home, load_preferences(session.home).problems
    meaning = None
    try:
        store = session.open_store()
        if not (damage := list(store.damage())):
            problems += store.jobs.failures()
            meaning = store.meaning.status().summary
    except StorageError as error:
        damage = [str(error)]
    if as_json:
        show_json({"ok": not damage, "home": str(home.path), "damage": damage, "problems": problems, "search": meaning})
    else:
        findings = [*(("damage", line) for line in damage), *(("problem", line) for line in problems)]
        show_facts([("home", home.path), *(findings or [("store", "sound")]), ("search", meaning or "unknown")])
    if damage:
        say(f"mnemo: the store cannot be trusted: {damage[0]}")
        sys.exit(1)


@click.command()
@json_option
@click.pass_obj
def config(session: Session, as_json: bool) -> None:
    """Print the settings in force, with every key of the app, in the form that config.toml takes."""
    import tomli_w

    from mnemo.config.settings import SettingsFile
    from mnemo.tui.preferences import load_preferences

    home = session.home
    preferences = load_preferences(home)
    for problem in preferences.problems:
        say(f"mnemo: warning: {problem}")
    values = as_plain_data(SettingsFile(home.settings).current) | {"theme": preferences.theme, "keys": preferences.keys}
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


COMMANDS = [undo, history, maintain, doctor, config, completion]
