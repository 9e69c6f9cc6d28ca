"""Which module holds each command. A module loads only when one of its commands is wanted."""

from importlib import import_module

import click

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


class Tree(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *" ".join(MODULES.values()).split()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in MODULES.items():
            if cmd_name in names.split():
                commands: list[click.Command] = import_module(f"mnemo.cli.{module}").COMMANDS
                return next((command for command in commands if command.name == cmd_name), None)
        return self.commands.get(cmd_name)
