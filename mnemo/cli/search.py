"""Commands that find things, and commands on conversations."""

from collections.abc import Callable
from typing import Any

import click

from mnemo.cli.options import (
    TAKES_ANY_TEXT,
    Session,
    app_option,
    complete_channel,
    confirm_move,
    json_option,
    one_of,
    working_folder,
    yes_option,
)
from mnemo.cli.output import confirm, say, show, show_facts, show_json, show_result, show_table
from mnemo.cli.records import show_conversations, show_dialogue, show_notes
from mnemo.core import phrases

refs_argument = click.argument("refs", nargs=-1, required=True, metavar="REF...")


def where_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--channel", metavar="NAME", shell_complete=complete_channel, help="Only this channel."),
        click.option("--since", metavar="TIME", help="From this day or time, like 2026-05-08."),
        click.option("--until", metavar="TIME", help="Up to and including this day or time."),
        click.option("--include-private", is_flag=True, help="Private channels and conversations too."),
        click.option("--include-archived", is_flag=True, help="Archived notes too."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command(context_settings=TAKES_ANY_TEXT)
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(0, 100_000), default=10, metavar="N", help="At most N of each (10).")
@where_options
@click.option("--explain", is_flag=True, help="Say what each signal added to each score.")
@json_option
@click.pass_obj
def search(session: Session, /, query: tuple[str, ...], explain: bool, as_json: bool, **options: Any) -> None:
    """Search notes and messages."""
    text = " ".join(query)
    found = session.reader.search(text, **options)
    if as_json:
        scores = {"scores": {ref: hit.parts for ref, hit in found.hits.items()}} if explain else {}
        show_json({"notes": found.notes, "messages": found.messages, **scores})
        return
    show_notes(found.notes, "No notes match.")
    if found.notes and found.messages:
        show("")
    rows = [
        (message.ref, phrases.speaker(message), phrases.excerpt(message.text, text, 200), phrases.when(message))
        for message in found.messages
    ]
    show_table(["ref", "from", "message", "time"], rows, "No messages match.")
    if explain and found.hits:
        show("")
        show_facts([(ref, hit.summary) for ref, hit in found.hits.items()])
    if not session.store.vault.status().unlocked and (locked := session.store.vault.status().channels):
        say(f"(locked, and so not searched: {', '.join(locked)})")
    if (meaning := session.store.meaning.status()).waiting and not meaning.declined:
        say(f"({meaning.summary})")


@click.command(context_settings=TAKES_ANY_TEXT)
@click.argument("query", nargs=-1)
@click.option("--key", help="The notes with this key, instead.")
@click.option("--prefix", help="The notes whose key starts so, unless --key is given.")
@click.option("--budget", type=click.IntRange(0), metavar="TOKENS", help="800 by default, or as config.toml says.")
@click.option("--channel", metavar="NAME", shell_complete=complete_channel, help="Only this channel.")
@click.option("--include-private", is_flag=True, help="Private channels and conversations too.")
@click.option("--explain", "preview", is_flag=True, help="Say why each was given or not, and count none as used.")
@app_option
@json_option
@click.pass_obj
def recall(session: Session, /, query: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Print what an agent is given for a prompt: the pins, and what is relevant."""
    recalled = session.reader.recall(" ".join(query), folder=working_folder(), **options)
    if as_json:
        show_json(recalled)
    elif recalled.context:
        show(recalled.context)
    elif recalled.off:
        say(f"Nothing is recalled: {recalled.off}")
    else:
        say("Nothing is pinned, and nothing is relevant." if not recalled.left_out else "Nothing was recalled.")
    reasons = [*recalled.why.items(), *((ref, f"left out: {why}") for ref, why in recalled.left_out.items())]
    if options["preview"] and reasons and not as_json:
        show_facts(reasons, on_stderr=True)


@click.command(context_settings=TAKES_ANY_TEXT)
@click.argument("text", nargs=-1)
@click.option("--ref", help="Open a message with its neighbours, a conversation, or a note with its sources.")
@click.option("--table", type=one_of(["conversations", "messages", "notes"]), help="Only this kind of row.")
@where_options
@click.option("--limit", type=int, default=20, metavar="N", help="Rows on a page (20).")
@click.option("--cursor", help="Where the last page ended.")
@json_option
@click.pass_obj
def sources(session: Session, /, text: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Look through the record: by TEXT, with each hit in its dialogue; by --ref; or, with neither, by time."""
    about = " ".join(text)
    page = session.reader.sources.query(about, **options)
    if as_json:
        show_json(page)
        return
    if page.notes:
        show_notes(page.notes, "")
        show("")
    if page.sources_gone:
        say(f"These sources are gone or private: {' '.join(page.sources_gone)}")
    for passage in page.passages:
        for first in passage.messages[:1]:
            show(f"── {phrases.conversation_name(first)} ({first.conversation_ref}, {first.channel})")
        show_dialogue(passage.messages, passage.hits if about or options["ref"] else (), about or None)
    if not (page.notes or page.passages):
        show_conversations(page.conversations, "Nothing here.")
    if page.cursor:
        say(f"For more, add --cursor {page.cursor}")


@click.group()
def conversations() -> None:
    """Change whole conversations. `mnemo sources` lists them, with their refs."""


@conversations.command()
@refs_argument
@click.option("--off", is_flag=True, help="Make them ordinary again.")
@json_option
@click.pass_obj
def private(session: Session, refs: tuple[str, ...], off: bool, as_json: bool) -> None:
    """Keep conversations out of search, recall and review."""
    show_result(session.store.conversations.mark_private(refs, not off), as_json)


@conversations.command()
@refs_argument
@click.option("--to", "channel", required=True, metavar="NAME", shell_complete=complete_channel, help="The channel.")
@yes_option
@json_option
@click.pass_obj
def move(session: Session, refs: tuple[str, ...], channel: str, yes: bool, as_json: bool) -> None:
    """Move conversations to another channel. It asks first if that would decrypt them."""
    confirm_move(session.store, [session.store.conversations.get(ref).channel for ref in refs], channel, yes)
    show_result(session.store.conversations.move(refs, channel), as_json)


@conversations.command()
@refs_argument
@yes_option
@json_option
@click.pass_obj
def delete(session: Session, refs: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Erase conversations for good. Their notes stay, and say that the source is gone."""
    store = session.store
    whole = [store.conversations.get(ref).ref for ref in refs]
    confirm(f"Erase {store.eraser.plan(whole).describe(False)} for good?", yes)
    show_result(store.eraser.erase(whole), as_json)


COMMANDS = [search, recall, sources, conversations]
