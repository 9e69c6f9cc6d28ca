"""Commands that bring things in."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from mnemo.cli.options import Session, channel_option, json_option
from mnemo.cli.output import say, show, show_json, show_result
from mnemo.core.errors import MnemoError
from mnemo.core.text import counted

if TYPE_CHECKING:
    from mnemo.importers.report import Progress


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="PATH...")
@click.option("--found", is_flag=True, help="Import the Claude Code and Codex histories found on this machine.")
@channel_option("Put everything in this channel.")
@json_option
@click.pass_obj
def import_files(session: Session, paths: tuple[str, ...], found: bool, channel: str | None, as_json: bool) -> None:
    """Import transcripts and note files, or folders of them. Only what is new is added."""
    if found:
        from mnemo.importers.discovery import find_histories

        paths += tuple(str(history.folder) for history in find_histories())
        if not paths:
            raise MnemoError("found no Claude Code or Codex history on this machine")
    if not paths:
        raise click.UsageError("give a PATH, or --found")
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
        show(f"{made}; {session.store.review.count():,} in all to review")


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


COMMANDS = [import_files, distill]
