"""Commands that pause memory, and that lock and unlock its encrypted channels."""

import os
import sys

import click

from mnemo.cli.options import Session, json_option
from mnemo.cli.output import say, show_result
from mnemo.core.errors import MnemoError
from mnemo.memory.vault import PASSPHRASE_VARIABLE

NEW_PASSPHRASE_VARIABLE = "MNEMO_NEW_PASSPHRASE"


@click.command()
@json_option
@click.pass_obj
def pause(session: Session, as_json: bool) -> None:
    """Stop saving and recalling. What is said until `mnemo resume` is never stored."""
    show_result(session.store.pause(), as_json)


@click.command()
@json_option
@click.pass_obj
def resume(session: Session, as_json: bool) -> None:
    """Start saving and recalling again."""
    show_result(session.store.resume(), as_json)


@click.group()
def encryption() -> None:
    """Look after the key of the encrypted channels. `channels edit NAME --encryption` encrypts one."""


@encryption.command()
@json_option
@click.pass_obj
def status(session: Session, as_json: bool) -> None:
    """Say which channels are encrypted, and whether they are unlocked."""
    show_result(found := session.open_store().vault.status(), as_json)
    if found.problem:
        say(f"mnemo: warning: {found.problem}")


@encryption.command()
@click.option("--keyring", is_flag=True, help="Keep the key in the system keyring alone, with no passphrase.")
@json_option
@click.pass_obj
def setup(session: Session, keyring: bool, as_json: bool) -> None:
    """Make the key, or change its passphrase. Off a terminal, the new one comes from MNEMO_NEW_PASSPHRASE."""
    vault = session.store.vault
    if vault.status().has_key:
        vault.require_key()
    variable = (
        NEW_PASSPHRASE_VARIABLE
        if vault.status().has_key or NEW_PASSPHRASE_VARIABLE in os.environ
        else PASSPHRASE_VARIABLE
    )
    show_result(vault.set_up(None if keyring else _passphrase(variable, "New passphrase", twice=True)), as_json)
    say(f"Without {'the keyring' if keyring else 'the passphrase'}, nothing encrypted can ever be read again.")


@click.command()
@json_option
@click.pass_obj
def unlock(session: Session, as_json: bool) -> None:
    """Open the encrypted channels to every mnemo process of this login, through the system keyring."""
    vault = session.open_store().vault
    show_result(vault.unlock(_passphrase(PASSPHRASE_VARIABLE, "Passphrase"), remember=True), as_json)


@click.command()
@json_option
@click.pass_obj
def lock(session: Session, as_json: bool) -> None:
    """Take the passphrase out of the system keyring again."""
    show_result(session.store.vault.lock(), as_json)
    if os.environ.get(PASSPHRASE_VARIABLE):
        say(f"{PASSPHRASE_VARIABLE} is set, and still unlocks them.")


def _passphrase(variable: str, question: str, twice: bool = False) -> str:
    if given := os.environ.get(variable):
        return given
    if not sys.stdin.isatty():
        raise MnemoError(f"there is no terminal to ask for a passphrase in: set {variable}")
    return str(click.prompt(question, hide_input=True, confirmation_prompt=twice, err=True))


COMMANDS = [pause, resume, encryption, unlock, lock]
