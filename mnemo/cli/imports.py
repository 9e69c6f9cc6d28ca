"""Commands that bring things in."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from mnemo.cli.options import Session, channel_option, json_option
from mnemo.cli.output import read_stdin, say, show, show_json, show_result, show_table
from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.text import counted

if TYPE_CHECKING:
    from mnemo.importers.report import Progress


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="PATH...")
@click.option("--found", is_flag=True, help="Import the Claude Code, Codex and Gemini CLI histories on this machine.")
@click.option("--paste", is_flag=True, help="Read another assistant's answer from stdin.")
@click.option("--prompt", is_flag=True, help="Print the prompt to give that assistant.")
@click.option("--dry-run", is_flag=True, help="Only say what would be read.")
@channel_option("Put everything in this channel.")
@json_option
@click.pass_obj
def import_files(
    session: Session,
    paths: tuple[str, ...],
    found: bool,
    paste: bool,
    prompt: bool,
    dry_run: bool,
    channel: str | None,
    as_json: bool,
) -> None:
    """Import transcripts, exports and note files, or folders of them. Only what is new is added."""
    if (paste or prompt) and (paths or found or dry_run or channel):
        raise click.UsageError("--paste and --prompt go alone")
    if prompt:
        show_json(session.store.imports.PROMPT) if as_json else show(session.store.imports.PROMPT)
        return
    paths += _histories() if found else ()
    if not (paths or paste):
        raise click.UsageError("give a PATH, --found or --paste")
    if dry_run:
        show_result(preview := session.store.imports.preview(*paths, channel=channel), as_json)
        for problem in preview.problems:
            say(f"Would skip {problem}")
        return
    if paste:
        if sys.stdin.isatty():
            say("Paste the answer, then press Ctrl+D (on Windows, Ctrl+Z and Enter).")
        report = session.store.imports.paste(read_stdin("a paste", limits.NOTE_CHARS))
    else:
        with _progress_bar() as on_progress:
            report = session.store.import_files(*paths, channel=channel, on_progress=on_progress)
    show_result(report, as_json)
    for reason in report.skipped:
        say(f"mnemo: {reason}" if reason in report.failed else f"Skipped {reason}")
    if report.messages and not as_json:
        say("`mnemo maintain` proposes notes and prepares search by meaning; the app does that by itself.")
    if report.failed:
        sys.exit(1)


@click.command()
@json_option
@click.pass_obj
def distill(session: Session, as_json: bool) -> None:
    """Propose notes from the messages that have not been read yet."""
    report = session.store.distill()
    if as_json:
        show_json(report)
    else:
        made = f"Read {counted(report.messages, 'message')} of yours and made {counted(report.proposals, 'proposal')}"
        made += f", of which {report.accepted:,} were accepted unasked" * bool(report.accepted)
        show(f"{made}; {session.store.review.count():,} in all to review")
        if report.held:
            say(f"{counted(report.held, 'weaker proposal')} had no room; `mnemo review more` adds them.")
        if report.input_tokens:
            say(f"The language model read {report.input_tokens:,} tokens and wrote {report.output_tokens:,}.")


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(readable=False), metavar="FOLDER...")
@click.option("--found", is_flag=True, help="The agents' history folders on this machine.")
@click.option("--off", is_flag=True, help="Stop following them.")
@json_option
@click.pass_obj
def follow(session: Session, folders: tuple[str, ...], found: bool, off: bool, as_json: bool) -> None:
    """Import a folder's new conversations unasked, whenever background work runs. With no FOLDER, list them."""
    imports = session.store.imports
    outcomes = [imports.follow(folder, not off) for folder in folders + (_histories() if found else ())]
    if as_json:
        show_json(imports.followed())
    elif outcomes:
        show("\n".join(outcome.summary for outcome in outcomes))
    else:
        show_table(["folder"], [[folder] for folder in imports.followed()], "No folder is followed.")


def _histories() -> tuple[str, ...]:
    from mnemo.importers.discovery import find_histories

    if not (histories := find_histories()):
        raise MnemoError("found no Claude Code, Codex or Gemini CLI history on this machine")
    return tuple(str(history.folder) for history in histories)


@contextmanager
def _progress_bar() -> Iterator["Callable[[Progress], None]"]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = ("Importing", progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda now: bar.update(task, completed=now.done_bytes, total=now.total_bytes)


COMMANDS = [import_files, distill, follow]
