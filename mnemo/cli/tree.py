"""Which module holds each command. A module loads only when one of its commands is wanted."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from mnemo.core.errors import LockedError

MODULES = {
    "notes": "remember list show edit pin promote renew move forget revive",
    "search": "search recall sources conversations",
    "imports": "import distill follow",
    "exports": "export",
    "review": "review",
    "channels": "channels",
    "privacy": "pause resume encryption unlock lock",
    "documents": "soul profile files",
    "agents": "agents shared",
    "care": "undo history maintain consolidate backups restore doctor config completion",
    "stats": "stats",
    "setup": "setup",
    "servers": "mcp serve tokens",
    "hook": "hook",
    "typed": "do",
    "algorand": "algorand listen",
}
# These only read, or change only what is there already.
_MAKE_NOTHING = (
    "list show search recall sources conversations export history stats doctor "
    "edit pin promote renew move forget revive undo review unlock lock"
)
_SUBCOMMANDS_THAT_MAKE_NOTHING = "list show status test history"


def may_create(context: click.Context) -> bool:
    """Whether the command in hand makes an agent or a user that the store does not have."""
    names = []
    while context.parent:
        names.append(context.info_name)
        context = context.parent
    return not names or not (names[-1] in _MAKE_NOTHING.split() or names[0] in _SUBCOMMANDS_THAT_MAKE_NOTHING.split())


class Tree(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """In a terminal, a command that meets a locked channel asks for the passphrase and runs again."""
        try:
            return super().main(*arguments, **options)
        except LockedError as error:
            from mnemo.memory.vault import PASSPHRASE_VARIABLE

            if not (error.has_key and sys.stdin.isatty()) or PASSPHRASE_VARIABLE in os.environ:
                raise
            try:
                os.environ[PASSPHRASE_VARIABLE] = click.prompt("Passphrase", hide_input=True, err=True)
            except click.Abort:
                raise LockedError from None
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *" ".join(MODULES.values()).split()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in MODULES.items():
            if cmd_name in names.split():
                commands: list[click.Command] = import_module(f"mnemo.cli.{module}").COMMANDS
                return next((command for command in commands if command.name == cmd_name), None)
        return self.commands.get(cmd_name)
