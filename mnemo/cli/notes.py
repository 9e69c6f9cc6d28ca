"""Commands on notes."""

from typing import Any

import click

from mnemo.cli.options import (
    Session,
    app_option,
    channel_option,
    complete_channel,
    confirm_move,
    ids_argument,
    json_option,
    one_of,
    working_folder,
    yes_option,
)
from mnemo.cli.output import confirm, read_stdin, say, show, show_facts, show_json, show_result, show_table
from mnemo.cli.records import show_dialogue, show_notes
from mnemo.core import limits, phrases
from mnemo.core.model import Order, State, Tier, View
from mnemo.core.refs import kind_of, parse_ids
from mnemo.core.text import counted


@click.command()
@click.argument("text")
@channel_option("Save it here, making the channel if need be.")
@click.option("--key", help="A short name. Saving with a known key revises that note.")
@click.option("--topic", help="What to group it under.")
@click.option("--tier", type=one_of(Tier), help="How long it lives; mutable (the channel's retention) by default.")
@click.option("--pin", is_flag=True, help="Keep it on top, and never let it expire.")
@click.option("--source", "sources", multiple=True, metavar="REF", help="A message that it rests on.")
@app_option
@json_option
@click.pass_obj
def remember(session: Session, /, text: str, as_json: bool, **details: Any) -> None:
    """Save a note. A TEXT of - reads stdin."""
    text = _text_or_stdin(text)
    saved = session.store.notes.save(text, folder=working_folder(), **details)
    note = session.store.notes.get(saved.notes[0])
    if note.text.count("[redacted]") > text.count("[redacted]"):
        say("A secret in it was replaced with [redacted].")
    if as_json:
        show_json(note)
    else:
        show(f"{saved.summary} ({note.routed}); it {phrases.lifetime(note)}")


@click.command("list")
@channel_option("Only this channel.")
@click.option("--key", help="Only notes with this key.")
@click.option("--prefix", help="Only notes whose key starts so.")
@click.option("--state", type=one_of(State), default=State.ACTIVE.value, help="Active notes by default.")
@click.option("--sort", type=one_of(Order), default=Order.NEWEST.value, help="Pinned, then newest, by default.")
@click.option("--by-topic", is_flag=True, help="Group the notes by topic.")
@click.option("--expiring", is_flag=True, help="Only notes that expire within a week, the soonest first.")
@click.option("--families", is_flag=True, help="Count the notes in each key family instead.")
@json_option
@click.pass_obj
def list_notes(
    session: Session,
    channel: str | None,
    key: str | None,
    prefix: str | None,
    state: str,
    sort: str,
    by_topic: bool,
    expiring: bool,
    families: bool,
    as_json: bool,
) -> None:
    """List notes."""
    store = session.reader
    if families:
        counts = store.notes.key_families()
        show_json(counts) if as_json else show_table(["family", "notes"], counts.items(), "No note has a key.")
        return
    notes = store.notes.all(View(channel, State(state), key, prefix, Order(sort), by_topic))
    if expiring:
        wanted = {note.id: note for note in notes}
        notes = [wanted[each] for each in store.notes.expiring() if each in wanted]
    if as_json:
        show_json(notes)
    else:
        show_notes(notes, "No notes here. `mnemo remember TEXT` saves one.")


@click.command("show")
@click.argument("target", metavar="ID|REF")
@json_option
@click.pass_obj
def show_one(session: Session, target: str, as_json: bool) -> None:
    """Show a note with its sources and history, or a message with its neighbours."""
    if kind_of(target) == "message":
        dialogue = session.store.conversations.around(target)
        if as_json:
            show_json(dialogue)
        else:
            show_dialogue(dialogue)
        return
    detail = session.store.notes.detail(target)
    if as_json:
        show_json(detail)
    else:
        from mnemo.memory.note_report import facts

        show_facts([("text", detail.note.text), *facts(detail)])


@click.command()
@click.argument("note_id", metavar="ID")
@click.argument("text", required=False)
@click.option("--key", help='The new key; "" removes it.')
@click.option("--topic", help="The new topic.")
@json_option
@click.pass_obj
def edit(session: Session, note_id: str, text: str | None, key: str | None, topic: str | None, as_json: bool) -> None:
    """Change a note. Its old text stays in its history."""
    if text is None and key is None and topic is None:
        raise click.UsageError("give a new TEXT, --key or --topic")
    show_result(session.store.notes.edit(note_id, text and _text_or_stdin(text), key=key, topic=topic), as_json)


@click.command()
@ids_argument
@click.option("--off", is_flag=True, help="Unpin instead.")
@json_option
@click.pass_obj
def pin(session: Session, ids: tuple[str, ...], off: bool, as_json: bool) -> None:
    """Pin notes, so that they come first and never expire."""
    show_result(session.store.notes.pin(ids, not off), as_json)


@click.command()
@ids_argument
@click.option("--to", "tier", type=one_of(Tier), help="The next tier by default: ephemeral, mutable, permanent.")
@json_option
@click.pass_obj
def promote(session: Session, ids: tuple[str, ...], tier: str | None, as_json: bool) -> None:
    """Change notes' tier. A permanent note never expires, and its text cannot change."""
    show_result(session.store.notes.promote(ids, tier), as_json)


@click.command()
@ids_argument
@json_option
@click.pass_obj
def renew(session: Session, ids: tuple[str, ...], as_json: bool) -> None:
    """Start notes' retention afresh."""
    show_result(session.store.notes.renew(ids), as_json)


@click.command()
@ids_argument
@click.option("--to", "channel", required=True, metavar="NAME", shell_complete=complete_channel, help="The channel.")
@yes_option
@json_option
@click.pass_obj
def move(session: Session, ids: tuple[str, ...], channel: str, yes: bool, as_json: bool) -> None:
    """Move notes to another channel. It asks first if that would decrypt them."""
    notes = session.store.notes
    confirm_move(
        session.store, [note.channel for note in notes.many(parse_ids(ids, "note")) if not note.shared], channel, yes
    )
    show_result(notes.move(ids, channel), as_json)


@click.command()
@ids_argument
@click.option("--erase", is_flag=True, help="Remove the text from the disk for good. Takes refs of messages too.")
@click.option("--with-sources", is_flag=True, help="With --erase: erase the source messages too.")
@yes_option
@json_option
@click.pass_obj
def forget(session: Session, ids: tuple[str, ...], erase: bool, with_sources: bool, yes: bool, as_json: bool) -> None:
    """Forget notes. `mnemo undo` or `mnemo revive` brings them back, unless they were erased."""
    if not erase:
        if with_sources:
            raise click.UsageError("--with-sources goes with --erase")
        show_result(session.store.forget(*ids), as_json)
        return
    plan = session.store.eraser.plan(ids)
    if plan.stays and not yes:
        say(f"This erases only mnemo's copy{plan.stays}")
    confirm(f"Erase {plan.describe(with_sources)} for good?", yes)
    if plan.sources and not (with_sources or yes):
        with_sources = click.confirm(f"Erase {counted(len(plan.sources), 'source message')} too?", err=True)
    erased = session.store.eraser.erase(ids, with_sources)
    show_result(erased, as_json)
    if erased.still_in:
        say(f"The text is also elsewhere. To erase that too: mnemo forget --erase {' '.join(erased.still_in[:20])}")


@click.command()
@ids_argument
@json_option
@click.pass_obj
def revive(session: Session, ids: tuple[str, ...], as_json: bool) -> None:
    """Restore forgotten or archived notes."""
    show_result(session.store.notes.restore(ids), as_json)


def _text_or_stdin(text: str) -> str:
    return read_stdin("a note", limits.NOTE_CHARS) if text == "-" else text


COMMANDS = [remember, list_notes, show_one, edit, pin, promote, renew, move, forget, revive]
