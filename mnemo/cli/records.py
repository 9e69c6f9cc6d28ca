"""How notes, messages and conversations are printed for a person."""

from collections.abc import Collection, Sequence

from mnemo.cli.output import show, show_table
from mnemo.core import phrases
from mnemo.core.model import Change, Conversation, Message, Note


def show_notes(notes: Sequence[Note], empty: str) -> None:
    rows = [(note.id, note.text, note.channel, note.key, note.topic, _life(note)) for note in notes]
    show_table(["id", "note", "channel", "key", "topic", "expires"], rows, empty)


def show_conversations(conversations: Sequence[Conversation], empty: str) -> None:
    rows = [
        (
            each.ref,
            each.title or each.name,
            each.channel,
            each.messages,
            each.last and phrases.local_time(each.last),
            "private" * each.private,
        )
        for each in conversations
    ]
    show_table(["ref", "conversation", "channel", "messages", "last", ""], rows, empty)


def show_changes(changes: Sequence[Change]) -> None:
    rows = [(each.id, phrases.local_time(each.time), each.summary, "undone" * each.undone) for each in changes]
    show_table(["id", "time", "change", "state"], rows, "Nothing has changed yet.")


def show_dialogue(messages: Sequence[Message], hits: Collection[str] = (), about: str | None = None) -> None:
    """With `about`, a long message gives only the part that it points to."""
    for message in messages:
        text = message.text if about is None else phrases.excerpt(message.text, about, 400)
        mark = "» " if message.ref in hits else ""
        show(f"{mark}{message.ref}  {phrases.speaker(message)}  {phrases.when(message)}\n{text}\n")


def _life(note: Note) -> str:
    return "pinned" if note.pinned else phrases.time_left(note.expires) if note.state == "active" else note.state
