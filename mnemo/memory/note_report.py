"""A note's details in words."""

from mnemo.core import phrases
from mnemo.core.model import Author, State
from mnemo.core.text import counted, one_line
from mnemo.memory.notes import NoteDetail
from mnemo.memory.published import describe

EXCERPT_CHARS = 320
_WRITTEN = {
    Author.PERSON: "by you",
    Author.IMPORT: "by an import",
    Author.DISTILLER: "from a proposal",
    Author.AGENT: "by an agent",
}


def facts(detail: NoteDetail) -> list[tuple[str, str]]:
    """Labelled lines. A line with no label continues the one before."""
    note = detail.note
    if note.state == State.ACTIVE:
        life = f"{'pinned' if note.pinned else note.tier}, {phrases.lifetime(note)}"
    else:
        life = note.state + (f": {note.state_reason}" if note.state_reason else "")
        life += f", in favour of note {note.successor}" if note.successor else ""
    names = [f"id {note.id}", *([f"key {note.key}"] if note.key else []), f"topic {note.topic}", life]
    lines = [("note", " · ".join(names)), ("channel", f"{note.channel}, {note.routed}")]
    lines += [("on chain", describe(each)) for each in detail.onchain]

    for message in reversed(detail.sources):
        place = f'"{phrases.conversation_name(message)}", message {message.position} ({message.ref})'
        words = one_line(phrases.excerpt(message.text, note.text, EXCERPT_CHARS))
        lines += [("source", place), ("", f"{phrases.speaker(message)}: {words}")]
    if unshown := len(note.sources) - len(detail.sources) - detail.sources_gone:
        lines.append(("source", f"and {counted(unshown, 'earlier message')}"))
    if detail.sources_gone:
        lines.append(("source", f"gone: {counted(detail.sources_gone, 'message')} no longer in the store"))

    lines.append(("written", f"{phrases.local_time(note.created)} {_WRITTEN[note.author]}, revision {note.revision}"))
    if note.recalled:
        lines.append(("recalled", f"{counted(note.uses, 'time')}, last on {phrases.local_time(note.recalled)}"))
    lines += [("was", f"{old.text} (until {phrases.local_time(old.replaced)})") for old in detail.revisions]
    for position, change in enumerate(detail.changes):
        lines.append(("" if position else "history", f"{phrases.local_time(change.time)} {change.summary}"))
    return lines
