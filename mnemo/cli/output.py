"""Printing. Data goes to stdout and everything else to stderr, and no stored text can drive the terminal."""

import dataclasses
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePath
from typing import Any

import click

from mnemo.core.errors import MnemoError
from mnemo.core.text import UNPRINTABLE, one_line, printable, shorten

RICH_ROWS = 500  # Rich takes a second for a thousand rows, so longer tables are printed as plain lines
_PROGRESS_WIDTH = 70


def say(message: str) -> None:
    click.echo(printable(one_line(message)), err=True)


def show(line: str) -> None:
    click.echo(printable(line))


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, default=as_plain_data)
    click.echo(UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def as_plain_data(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, PurePath):
        return str(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def show_result(result: Any, as_json: bool) -> None:
    """For anything with a `summary`."""
    if as_json:
        show_json({"summary": result.summary, **as_plain_data(result)})
    else:
        show(result.summary)


def show_facts(facts: Sequence[tuple[str, object]], on_stderr: bool = False) -> None:
    width = max(len(name) for name, _ in facts) + 2
    for name, value in facts:
        click.echo(printable(f"{name:<{width}}{value}").replace("\n", "\n" + " " * width), err=on_stderr)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    """A Rich table in a terminal; in a pipe, tab-separated lines that other programs can read."""
    cells = [[printable(one_line("" if cell is None else str(cell))) for cell in row] for row in rows]
    if not cells:
        say(empty)
    elif sys.stdout.isatty() and len(cells) <= RICH_ROWS:
        _show_rich_table(headings, cells)
    else:
        click.echo("\n".join("\t".join(row) for row in cells))


def _show_rich_table(headings: Sequence[str], cells: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading in ("id", "ref"))
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)


def show_progress(progress: str) -> None:
    """A line on a terminal that says how far long work is. Each replaces the one before, and "" removes it."""
    if sys.stderr.isatty():
        click.echo(f"\r{printable(shorten(progress, _PROGRESS_WIDTH)):{_PROGRESS_WIDTH}}\r", err=True, nl=False)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    try:
        yield show_progress
    finally:
        show_progress("")


def confirm(question: str, yes: bool) -> None:
    """Goes on only with the person's consent."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise MnemoError(f"{question} Add --yes to confirm.")
    if not click.confirm(printable(question), default=False, err=True):
        raise MnemoError("cancelled; nothing was changed")


def read_stdin(what: str, most_characters: int) -> str:
    most = most_characters * 4  # bytes
    data = sys.stdin.buffer.read(most + 1)
    if len(data) > most:
        raise MnemoError(f"{what} can have at most {most_characters:,} characters")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MnemoError("stdin is not UTF-8 text") from None


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MnemoError("the app needs a terminal; `mnemo --help` lists the commands for scripts")
