"""Commands that look after the store."""

import os
import sys

import click

from mnemo.cli.options import Session, json_option, one_of, yes_option
from mnemo.cli.output import (
    as_plain_data,
    confirm,
    say,
    show,
    show_facts,
    show_json,
    show_result,
    show_table,
    status_line,
)
from mnemo.cli.records import show_changes
from mnemo.core import phrases
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.text import suggestion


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
    show_json(changes) if as_json else show_changes(changes)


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
@click.option("--last", is_flag=True, help="Show what the latest run did, instead of running.")
@click.option("--revert", is_flag=True, help="Bring back what the latest run archived.")
@click.option("--shared", is_flag=True, help="The agent's shared memory, instead of yours.")
@json_option
@click.pass_obj
def consolidate(session: Session, last: bool, revert: bool, shared: bool, as_json: bool) -> None:
    """Merge duplicates, replace changed facts and retire stale notes now, as happens each night."""
    consolidation = session.store.shared_consolidation if shared else session.store.consolidation
    if revert:
        show_result(consolidation.revert(), as_json)
        return
    with status_line() as tell:
        done = consolidation.last() if last else consolidation.run(on_progress=tell)
    if done is None:
        show_json(None) if as_json else say("No consolidation has changed anything yet.")
        return
    show_result(done, as_json)
    if done.details and not as_json:
        rows = [
            (each.note.id, each.note.text, each.note.state_reason, each.kept and each.kept.text)
            for each in done.details
        ]
        show_table(["id", "archived", "as", "kept"], rows, "")


@click.command()
@click.option("--now", is_flag=True, help="Make one first.")
@json_option
@click.pass_obj
def backups(session: Session, now: bool, as_json: bool) -> None:
    """List the backups of the database, the newest first."""
    from mnemo.memory.backups import list_backups

    if now:
        say(f"Made {session.store.back_up()}")
    found = list_backups(session.home)
    rows = [(each.name, phrases.local_time(each.time), f"{each.bytes / 1e6:,.1f} MB") for each in found]
    empty = "There is no backup yet. `mnemo backups --now` makes one."
    show_json(found) if as_json else show_table(["backup", "made", "size"], rows, empty)


@click.command()
@click.argument("backup", required=False)
@yes_option
@json_option
@click.pass_obj
def restore(session: Session, backup: str | None, yes: bool, as_json: bool) -> None:
    """Put the newest backup, or the one named, in the place of the store. The store as it is now is kept beside it."""
    from mnemo.memory.backups import restore_backup

    # With nobody to ask it goes ahead, since nothing is lost.
    confirm("Go back to the backup, for every agent and user?", yes or not sys.stdin.isatty())
    with status_line() as tell:
        restored = restore_backup(session.home, backup, tell)
    show_result(restored, as_json)


@click.command()
@json_option
@click.pass_obj
def doctor(session: Session, as_json: bool) -> None:
    """Check the store, its permanent notes, the settings and the background work. Exits with 1 on damage."""
    from mnemo.config import hook_failures
    from mnemo.tui.preferences import load_preferences

    home, problems = session.home, load_preferences(session.home).problems
    meaning = None
    try:
        store = session.open_store()
        if not (damage := list(store.damage())):
            problems += store.problems()
            meaning = store.meaning.status().summary
    except StorageError as error:
        damage = [str(error)]
    problems += hook_failures.recent(home) if damage else []
    if as_json:
        show_json({"ok": not damage, "home": str(home.path), "damage": damage, "problems": problems, "search": meaning})
    else:
        findings = [*(("damage", line) for line in damage), *(("problem", line) for line in problems)]
        show_facts([("home", home.path), *(findings or [("store", "sound")]), ("search", meaning or "unknown")])
    if damage:
        # A full or read-only disk is no reason to go back to a backup.
        is_about_the_file = str(home.database) in damage[0]
        cure = "" if is_about_the_file else "; the store is damaged, and `mnemo restore` brings back a backup"
        say(f"mnemo: {damage[0]}{cure}")
        sys.exit(1)


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@json_option
@click.pass_obj
def config(session: Session, name: str | None, value: str | None, as_json: bool) -> None:
    """Print the settings in force, in the form that config.toml takes; or change one."""
    import tomli_w

    from mnemo.config.settings import SettingsFile, from_text
    from mnemo.tui.preferences import load_preferences

    home, file = session.home, SettingsFile(session.home.settings)
    if name and value is not None:
        home.create()
        file.save(**{name.lower(): from_text(name.lower(), value)})
    preferences = load_preferences(home)
    for problem in preferences.problems:
        say(f"mnemo: warning: {problem}")
    values = as_plain_data(file.current) | {"theme": preferences.theme, "keys": preferences.keys}
    if name and name.lower() not in values:
        raise MnemoError(f'there is no setting "{name}"{suggestion(name, values)}')
    values = {name.lower(): values[name.lower()]} if name else values
    show_json(values) if as_json else show(f"# {home.settings}\n{tomli_w.dumps(values)}".rstrip())


@click.command()
@click.argument("shell", type=one_of(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and channel names in a shell."""
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "mnemo", "_MNEMO_COMPLETE", f"{shell}_source")


COMMANDS = [undo, history, maintain, consolidate, backups, restore, doctor, config, completion]
