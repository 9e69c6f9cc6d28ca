"""The tree of commands."""

import click

from mnemo.cli.options import Session
from mnemo.cli.output import require_terminal
from mnemo.cli.tree import Tree
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER


@click.group(cls=Tree, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--home", metavar="PATH", help="Where the store is, instead of MNEMO_HOME.")
@click.option("--agent", default=DEFAULT_AGENT, metavar="NAME", help="Whose memory: each named agent has its own.")
@click.option("--user", default=DEFAULT_USER, metavar="NAME", help="Of whom: each user has their own.")
@click.version_option(package_name="mnemo")
@click.pass_context
def mnemo(context: click.Context, home: str | None, agent: str, user: str) -> None:
    """The memory that your AI agents share, and that you can see and correct. With no command, opens the app."""
    context.obj = session = Session(context, home, agent, user)
    if context.invoked_subcommand is None:
        require_terminal()
        from mnemo.tui.launch import run_app

        store = session.open_store()
        context.exit(run_app(store, news="; ".join(f"Created {who}{hint}" for who, hint in store.absences)))


@mnemo.command()
@click.pass_context
def demo(context: click.Context) -> None:
    """Open the app on a throw-away store of invented data."""
    require_terminal()
    from mnemo.tui.launch import run_demo

    context.exit(run_demo())
