"""The @memory and @channel commands, from a shell."""

import click

from mnemo.cli.options import TAKES_ANY_TEXT, Session, json_option, yes_option
from mnemo.cli.output import confirm, show, show_json
from mnemo.core.errors import MnemoError


@click.command(context_settings=TAKES_ANY_TEXT)
@click.argument("text", nargs=-1, required=True)
@click.option("--conversation", nargs=2, metavar="ORIGIN ID", help="The one that @memory:private is about.")
@yes_option
@json_option
@click.pass_obj
def do(session: Session, text: tuple[str, ...], conversation: tuple[str, str] | None, yes: bool, as_json: bool) -> None:
    """Run an @memory or @channel command, or a saved recall. `mnemo @memory:help` lists them."""
    from mnemo.commands import parse, run

    store = session.store
    if (command := parse(" ".join(text), store)) is None:
        raise MnemoError("that is not a command or a saved recall; `mnemo @memory:help` lists them")
    reply = run(store, command, confirmed=yes, conversation=conversation)
    if reply.question:
        confirm(reply.question, yes)
        reply = run(store, command, confirmed=True, conversation=conversation)
    if as_json:
        show_json(reply)
    else:
        show(reply.text)


COMMANDS = [do]
