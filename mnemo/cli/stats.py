"""Figures about the memory."""

import click

from mnemo.cli.options import Session, json_option
from mnemo.cli.output import as_plain_data, show, show_facts, show_json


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
        show(session.store.meaning.status().summary)


COMMANDS = [stats]
