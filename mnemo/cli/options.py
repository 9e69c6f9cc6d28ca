"""What the commands have in common: the store, and recurring options."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mnemo.cli.output import confirm, say, show_progress
from mnemo.cli.tree import may_create
from mnemo.config.home import Home
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER

if TYPE_CHECKING:
    from mnemo.store import Store


class Session:
    """Opens the store only for the commands that use it."""

    def __init__(self, context: click.Context, home: str | None, agent: str, user: str) -> None:
        self.home = Home.find(home)
        self._context, self._agent, self._user = context, agent, user

    def open_store(self) -> "Store":
        from mnemo.store import Store

        create = may_create(click.get_current_context())
        store = Store.open(self.home.path, agent=self._agent, user=self._user, create=create)
        for who, hint in store.absences:
            say(f"mnemo: created {who}{hint}" if create else f"mnemo: there is no {who}{hint}")
        store.report_progress_to(show_progress)
        return self._context.with_resource(store)

    @cached_property
    def store(self) -> "Store":
        store = self.open_store()
        for problem in filter(None, [store.settings.problem, store.vault.failure]):
            say(f"mnemo: warning: {problem}")
        return store

    @cached_property
    def reader(self) -> "Store":
        """For commands that go on while channels.yaml is broken. Those that save are refused, and say why."""
        if problem := self.store.channels.file.problem:
            say(f"mnemo: warning: {problem}; the last rules that could be read still hold")
        return self.store


def confirm_move(store: "Store", channels: Iterable[str], to: str, yes: bool) -> None:
    if exposed := store.vault.exposed_by_move(channels, to):
        store.vault.require_key()
        confirm(f"{to} is not encrypted. Decrypt what moves there from {', '.join(exposed)}?", yes)


def complete_channel(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from mnemo.store import Store

    scope = context.find_root().params
    if not (home := Home.find(scope.get("home"))).database.exists():
        return []
    agent, user = scope.get("agent") or DEFAULT_AGENT, scope.get("user") or DEFAULT_USER
    with Store.open(home.path, agent=agent, user=user, create=False) as store:
        return [channel.name for channel in store.channels.all() if channel.name.startswith(typed)]


def channel_option(description: str) -> Callable[..., Any]:
    return click.option("--channel", "-c", metavar="NAME", shell_complete=complete_channel, help=description)


def working_folder() -> str | None:
    try:
        return str(Path.cwd())
    except OSError:  # it has been removed
        return None


def one_of(words: Any) -> click.Choice[str]:
    return click.Choice([str(word) for word in words], case_sensitive=False)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
app_option = click.option("--app", metavar="NAME", help="The program that it comes from, for if_app rules.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
ids_argument = click.argument("ids", nargs=-1, required=True, metavar="ID...")
channel_argument = click.argument("name", shell_complete=complete_channel)
# For commands whose text may start with a dash, as in `mnemo search -flag`.
TAKES_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
