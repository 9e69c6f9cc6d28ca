"""The MCP servers, and the tokens for the one that a team uses."""

import click

from mnemo.cli.options import Session, json_option, working_folder
from mnemo.cli.output import as_plain_data, say, show, show_json, show_result, show_table
from mnemo.core.phrases import local_time


@click.command()
@click.option("--guest", metavar="NAME", help="The agent is talking to this guest, and not to you.")
@click.option("--group", metavar="NAME", help="The agent is in this group chat.")
@click.option("--incognito", is_flag=True, help="Save and recall nothing.")
@click.option("--api", is_flag=True, help="The conversations are API traffic: save and recall nothing.")
@click.pass_context
def mcp(context: click.Context, guest: str | None, group: str | None, incognito: bool, api: bool) -> None:
    """Serve MCP to one client, on stdin and stdout."""
    from mnemo.agents.assistant import Occasion
    from mnemo.mcp.running import own_pool, running
    from mnemo.mcp.stdio import serve_stdio

    scope = context.find_root().params
    occasion = Occasion(folder=working_folder(), guest=guest, group=group, incognito=incognito, api=api)
    with running(own_pool(context.obj.home)) as pool:
        serve_stdio(pool, (scope["agent"], scope["user"]), occasion)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--port", default=8765, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="Another name that clients reach it by.")
@click.option("--rate", default=600, show_default=True, type=click.IntRange(1), help="Each token's requests a minute.")
@click.pass_obj
def serve(session: Session, host: str, port: int, names: tuple[str, ...], rate: int) -> None:
    """Serve MCP over HTTP to everyone who has a token."""
    from mnemo.mcp.http import Address, serve_http
    from mnemo.mcp.running import running, team_pool

    address, store = Address(host, port, names), session.store
    if not address.is_loopback:
        say("mnemo: warning: HTTP is not encrypted; beyond this machine, put a TLS proxy in front")
    with running(team_pool(store.home, store.user)) as pool:
        serve_http(pool, store.tokens, address, rate, lambda url: say(f"Serving MCP at {url}"))


@click.group()
def tokens() -> None:
    """Decide who may use `mnemo serve`."""


@tokens.command()
@click.option("--guest", metavar="NAME", help="Its bearer is this guest of the user's.")
@click.option("--app", metavar="NAME", help="The client that it is for, as if_app in channels.yaml names it.")
@json_option
@click.pass_obj
def create(session: Session, guest: str | None, app: str | None, as_json: bool) -> None:
    """Print a new token for the agent and the user: `mnemo --user ana tokens create`."""
    token, secret = session.store.tokens.create(guest=guest, app=app)
    if as_json:
        show_json(as_plain_data(token) | {"token": secret})
        return
    whom = f"guest {token.guest} of {token.user}" if token.guest else token.user
    say(f"Token {token.id} is for {whom}, with agent {token.agent}. It is shown only this once.")
    show(secret)


@tokens.command("list")
@click.option("--all", "everyone", is_flag=True, help="Every user's; for administrators.")
@json_option
@click.pass_obj
def list_tokens(session: Session, everyone: bool, as_json: bool) -> None:
    """List your tokens, without their secrets."""
    found = session.store.tokens.list(everyone)
    if as_json:
        show_json(found)
        return
    rows = [(each.id, each.agent, each.user, each.guest, each.app, local_time(each.created)) for each in found]
    empty = f"{'Nobody has a token' if everyone else 'You have no tokens'}. `mnemo tokens create` makes one."
    show_table(["id", "agent", "user", "guest", "app", "created"], rows, empty)


@tokens.command()
@click.argument("token_id", metavar="ID")
@json_option
@click.pass_obj
def revoke(session: Session, token_id: str, as_json: bool) -> None:
    """Refuse a token from its next request on."""
    show_result(session.store.tokens.revoke(token_id), as_json)


COMMANDS: list[click.Command] = [mcp, serve, tokens]
