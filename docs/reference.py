"""Remakes commands.md, keys.md and settings.md from the code: python docs/reference.py"""

import json
from dataclasses import fields
from pathlib import Path

import click

from mnemo.cli.commands import mnemo
from mnemo.config.settings import Settings
from mnemo.tui.actions import ACTIONS, GROUP_TITLES

MADE = "<!-- Made by docs/reference.py. -->"
COMMANDS = f"""{MADE}
# Commands

Data goes to stdout; progress and messages go to stderr. The exit status is 0 on success (an empty result included),
1 on a refusal or failure, with one line that names the cause, and 2 on wrong usage. `--json` prints one JSON value,
with times in ISO 8601. Lists are tables in a terminal (up to 500 rows) and tab-separated lines otherwise. Nothing
prompts unless stdin is a terminal: a command that would ask is refused without `--yes`.

For completion, add `eval "$(mnemo completion bash)"` (or `zsh`) to your shell's start-up file; for fish,
`mnemo completion fish | source`.
"""
KEYS = f"""{MADE}
# Keys

To change a key, name its action in `config.toml`. `mnemo config` prints the whole table in that form.

```toml
[keys]
forget = "x,delete"
```

A key that is unknown, or taken by another action of the same pane, is named at start-up and left out.
"""
SETTINGS = f"""{MADE}
# Settings

They are in `config.toml`, in the home, beside the [theme](app.md#themes), the [keys](keys.md), and the tables for
[language models](language-models.md) and [Algorand](algorand.md).

| setting | default | meaning |
|---|---|---|
"""


def describe(command, path):
    context = click.Context(command, info_name=path)
    usage = " ".join(command.collect_usage_pieces(context)).replace("[OPTIONS]", "").strip()
    options = [
        option.get_help_record(context)
        for option in command.params
        if isinstance(option, click.Option) and not option.hidden
    ]
    lines = [f"\n## `{f'{path} {usage}'.strip()}`\n", command.help, *([""] if options else [])]
    lines += [f"- `{name}`: {text}" for name, text in options]
    for name in command.list_commands(context) if isinstance(command, click.Group) else []:
        if child := command.get_command(context, name):
            lines.append(describe(child, f"{path} {name}"))
    return "\n".join(lines)


def key_tables():
    lines = []
    for group, title in GROUP_TITLES.items():
        lines += [f"\n## {title}\n", "| keys | action | what it does |", "|---|---|---|"]
        for action in ACTIONS.values():
            if action.group == group:
                keys = " ".join(f"`{key}`" for key in action.keys.split(","))
                lines.append(f"| {keys} | `{action.name}` | {action.help} |")
    return "\n".join(lines)


def setting_rows():
    described = [each for each in fields(Settings) if each.metadata]
    choices = {each.name: "".join(f" `{word}`" for word in each.metadata["choices"]) for each in described}
    return "".join(
        f"| `{each.name}` | `{json.dumps(each.default)}` | {each.metadata['help']}{choices[each.name] and ':'}"
        f"{choices[each.name]} |\n"
        for each in described
    )


def pages():
    return {
        "settings.md": SETTINGS + setting_rows(),
        "commands.md": f"{COMMANDS}{describe(mnemo, 'mnemo')}\n",
        "keys.md": f"{KEYS}{key_tables()}\n",
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
