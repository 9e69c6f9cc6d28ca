"""The command that clients run on their events. `main` reaches it without Click, unless help is asked for."""

import click


@click.command()
def hook() -> None:
    """Answer a client's event, given as JSON on stdin. It always exits with 0; `mnemo doctor` shows its failures."""
    from mnemo.hooks.main import main

    chosen = click.get_current_context().find_root().params
    main([f"--{name}={value}" for name, value in chosen.items() if value is not None])


COMMANDS = [hook]
