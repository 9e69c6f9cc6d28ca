"""Commands on the Algorand chain. They reach it through the store, so that help loads no SDK."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from mnemo.cli.options import TAKES_ANY_TEXT, Session, channel_option, json_option, yes_option
from mnemo.cli.output import confirm, say, show, show_facts, show_json, show_result, show_table
from mnemo.core import phrases
from mnemo.core.errors import MnemoError
from mnemo.core.text import one_line

if TYPE_CHECKING:
    from mnemo.onchain.messages import Heard
    from mnemo.onchain.onchain import Card, OnChain


@click.group()
def algorand() -> None:
    """Publish notes and send messages on a LocalNet."""


@algorand.command()
@click.option("--from", "source", metavar="PATH", help="Take it from an identity file, such as Merlin's.")
@json_option
@click.pass_obj
def init(session: Session, source: str | None, as_json: bool) -> None:
    """Make your identity: an account and an encryption key."""
    onchain = session.store.onchain
    _show_card(onchain.create_identity(source), as_json)
    say(f"Back up identity.json in {onchain.folder}: nothing else can read what you publish.")


@algorand.command()
@json_option
@click.pass_obj
def identity(session: Session, as_json: bool) -> None:
    """Show your address and public key."""
    _show_card(session.store.onchain.identity(), as_json)


@algorand.command()
@json_option
@click.pass_obj
def status(session: Session, as_json: bool) -> None:
    """Ask the node what your account can spend."""
    onchain = session.store.onchain
    address, node, spendable = onchain.identity().address, onchain.options().node.algod_url, onchain.spendable()
    if as_json:
        show_json({"address": address, "algod_url": node, "spendable": spendable})
    else:
        funds = f"{spendable:,.3f} ALGO" if spendable > 0 else "nothing: the account needs funds"
        show_facts([("address", address), ("node", node), ("can spend", funds)])


@algorand.command()
@click.argument("note_id", metavar="ID")
@click.option("--include-private", is_flag=True, help="With --yes: even from a private or encrypted channel.")
@yes_option
@json_option
@click.pass_obj
def publish(session: Session, note_id: str, include_private: bool, yes: bool, as_json: bool) -> None:
    """Publish a note, or update its asset. It can never be erased, and its key is public."""
    onchain = session.store.onchain
    plan = onchain.plan(note_id)
    if plan.guarded and yes and not include_private:
        raise MnemoError(
            f"channel {plan.note.channel} is private or encrypted: add --include-private to publish from it"
        )
    _ask(plan.question, plan.warnings, yes)
    show_result(onchain.publish(plan), as_json)


@algorand.command()
@click.argument("ids", nargs=-1, metavar="ID...")
@click.option("--asset", "assets", multiple=True, metavar="N", help="An asset by its id, as when its note is erased.")
@yes_option
@json_option
@click.pass_obj
def destroy(session: Session, ids: tuple[str, ...], assets: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Destroy the assets of mutable notes. The notes stay here, and their history on the chain."""
    if not (ids or assets):
        raise click.UsageError("give a note's ID, or --asset")
    onchain = session.store.onchain
    plan = onchain.plan_destroy(ids, assets)
    _ask(plan.question, plan.warnings, yes)
    show_result(onchain.destroy(plan), as_json)


@algorand.command("list")
@json_option
@click.pass_obj
def list_published(session: Session, as_json: bool) -> None:
    """List what this store has published or rebuilt."""
    found = session.store.onchain.published()
    if as_json:
        show_json(found)
        return
    keys = {note.id: note.key for note in session.store.notes.many([each.note for each in found if each.note])}
    rows = [(each.note or "gone", keys.get(each.note or 0), each.state, each.asset, each.transaction) for each in found]
    empty = "Nothing is published. `mnemo algorand publish ID` publishes a note."
    show_table(["id", "key", "state", "asset", "transaction"], rows, empty)


@algorand.command()
@channel_option("Put the new notes here.")
@json_option
@click.pass_obj
def rebuild(session: Session, channel: str | None, as_json: bool) -> None:
    """Add the notes on the chain that this store lacks."""
    rebuilt = session.store.onchain.rebuild(channel)
    show_result(rebuilt, as_json)
    for reason in [] if as_json else rebuilt.skipped:
        say(f"Skipped {reason}")


@algorand.group()
def contacts() -> None:
    """The accounts that you write to, and that are answered."""


@contacts.command("list")
@json_option
@click.pass_obj
def list_contacts(session: Session, as_json: bool) -> None:
    """List the contacts."""
    cards = session.store.onchain.contacts()
    if as_json:
        show_json(cards)
        return
    rows = [(each.name, each.address, "saved" * bool(each.public_key), "saved" * each.psk) for each in cards]
    empty = "No contacts. `mnemo algorand contacts add NAME ADDRESS` adds one."
    show_table(["name", "address", "public key", "psk"], rows, empty)


@contacts.command("add")
@click.argument("name")
@click.argument("address")
@click.option("--public-key", metavar="KEY", help="In hex or base64; otherwise it is looked up on the chain.")
@click.option("--psk", is_flag=True, help="Read a pre-shared key, in hex or base64, from stdin.")
@json_option
@click.pass_obj
def add_contact(session: Session, name: str, address: str, public_key: str | None, psk: bool, as_json: bool) -> None:
    """Add a contact."""
    onchain = session.store.onchain
    show_result(onchain.add_contact(name, address, public_key, _read_psk() if psk else None), as_json)


@contacts.command("remove")
@click.argument("name")
@json_option
@click.pass_obj
def remove_contact(session: Session, name: str, as_json: bool) -> None:
    """Remove a contact. Their conversation stays."""
    show_result(session.store.onchain.remove_contact(name), as_json)


@algorand.command()
@json_option
@click.pass_obj
def announce(session: Session, as_json: bool) -> None:
    """Put your public key on the chain, so that others need only your address."""
    show_result(session.store.onchain.announce(), as_json)


@algorand.command(context_settings=TAKES_ANY_TEXT)
@click.argument("contact")
@click.argument("text")
@json_option
@click.pass_obj
def send(session: Session, contact: str, text: str, as_json: bool) -> None:
    """Send an encrypted message. It can never be erased, and who wrote to whom is public."""
    show_result(session.store.onchain.send(contact, text.strip()), as_json)


@click.command()
@click.option("--once", is_flag=True, help="Take the waiting messages, and stop. --json does so too.")
@json_option
@click.pass_obj
def listen(session: Session, once: bool, as_json: bool) -> None:
    """Store AlgoChat messages, and let a handler answer contacts."""
    onchain = session.store.onchain
    if as_json:
        show_json(list(onchain.receive()))
        return
    _show_waiting(onchain)
    if not once:
        then = "contacts are answered" if onchain.options().handler else "messages are only logged"
        say(f"Listening as {onchain.identity().address}; {then}. Ctrl+C stops.")
        with suppress(KeyboardInterrupt):
            _keep_listening(onchain)


def _keep_listening(onchain: "OnChain") -> None:
    """A failure is said once, and the message in hand is tried again until its cause is mended."""
    failure, seconds = None, onchain.options().poll_seconds
    while True:
        time.sleep(seconds)
        try:
            _show_waiting(onchain)
        except MnemoError as error:
            if str(error) != failure:
                say(f"mnemo: warning: {error} (still trying)")
            failure = str(error)
        else:
            if failure:
                say("Listening again.")
            failure = None


def _show_waiting(onchain: "OnChain") -> None:
    for heard in onchain.receive():
        _show_heard(heard)


def _show_heard(heard: "Heard") -> None:
    """On one line each, so that a sender cannot write a line that looks like another's."""
    show(f"{phrases.local_time(heard.time)} {heard.contact or heard.sender}: {one_line(heard.text)}")
    remarks = [heard.left_out, heard.answer and f"answered: {heard.answer}"]
    for remark in filter(None, [*remarks, heard.unanswered and f"not answered: {heard.unanswered}"]):
        show(f"  {one_line(remark)}")


def _ask(question: str, warnings: tuple[str, ...], yes: bool) -> None:
    if yes or sys.stdin.isatty():
        for warning in warnings:
            say(warning)
        confirm(question, yes)
    else:
        confirm(" ".join([*warnings, question]), yes)  # a refusal is one line


def _read_psk() -> str:
    """Never an argument, which other users and the shell's history would see."""
    if sys.stdin.isatty():
        return str(click.prompt("Pre-shared key", hide_input=True, err=True))
    return sys.stdin.buffer.read(1024).decode("utf-8-sig", errors="replace")


def _show_card(card: "Card", as_json: bool) -> None:
    if as_json:
        show_json({"address": card.address, "public_key": card.public_key})
    else:
        show_facts([("address", card.address), ("public key", card.public_key)])


COMMANDS = [algorand, listen]
