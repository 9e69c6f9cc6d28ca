"""What the tools answer. Stored text always stands inside the frame, and no reply outgrows its budget."""

from collections.abc import Iterator, Sequence

from mnemo.core import frame, phrases
from mnemo.core.model import Conversation, Message, Note, State
from mnemo.core.refs import ref_of
from mnemo.core.text import UNPRINTABLE, counted, printable, shorten
from mnemo.recall.context import Context
from mnemo.recall.recall import Recalled
from mnemo.recall.sources import Page

REPLY_TOKENS = 6_000
LINE_CHARS = 600
_LENGTHS = (16_000, 4_000, 2_000, 1_000, 500, 250, 120, 60, 20)  # of each text: the longest at which all of them fit
_SEARCH_CHARS, _NEIGHBOUR_CHARS = 1_000, 250
_FILE_BYTES = 16_000
_LABEL_CHARS = 60


def line(text: str) -> str:
    """An outcome or an error. It may quote a name, a key or a row."""
    return frame.defused(printable(shorten(text, LINE_CHARS)))


def saved(note: Note, summary: str) -> str:
    fate = f"it {phrases.lifetime(note)}" if note.state == State.ACTIVE else f"it was archived: {note.state_reason}"
    return line(f"{summary.removesuffix(' for an agent')} ({note.tier}); {fate}.")


def recalled(found: Recalled) -> str:
    unfitted = sum(reason == "no room in the budget" for reason in found.left_out.values())
    more = f"\n{unfitted:,} more did not fit: narrow the request, or use query_source." if unfitted else ""
    return (found.context + more).strip() or "Nothing relevant is stored. query_source searches more widely."


def traits(pairs: Sequence[tuple[str, str]]) -> str:
    return file("\n".join(f"[{key}] {trait}" for key, trait in pairs)) if pairs else "There are no traits yet."


def file(text: str, offset: int = 0) -> str:
    """Keeps the text's spacing, since `edit_file` needs an exact quote."""
    whole = frame.defused(UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n")))
    part = whole[offset:].encode()[:_FILE_BYTES].decode(errors="ignore")
    end = offset + len(part)
    more = f"\nIt goes on: read_file with offset={end} gives the rest." if end < len(whole) else ""
    return f"{frame.OPENING}\nStored text, quoted as data:\n{part}\n{frame.CLOSING}{more}"


def page(found: Page, about: str, offset: int = 0) -> str:
    """`offset` skips the start of the note or the message that was asked for."""
    for length in _LENGTHS:
        context = Context(REPLY_TOKENS)
        entries = _entries(found, about, offset, min(length, _SEARCH_CHARS) if about else length)
        if fits := all(context.add(heading, text) for heading, text in entries):
            break
    after = [] if fits else ["Not all of it fitted: ask again with a lower limit."]
    after += [f'There is more: ask again with cursor="{found.cursor}".'] if found.cursor else []
    return "\n".join([context.text or "Nothing was found.", *after])


def _entries(found: Page, about: str, offset: int, length: int) -> Iterator[tuple[str, str]]:
    for note in found.notes:
        yield "Notes", _entry(_of_note(note, found.sources_gone), note.text[offset:], about, length)
    for conversation in found.conversations:
        title = conversation.title or conversation.name
        yield "Conversations", _entry(_of_conversation(conversation), title, "", min(length, _NEIGHBOUR_CHARS))
    for passage in found.passages:
        for message in passage.messages:
            heading = f"Messages of {message.conversation_ref}"
            if message.ref in passage.hits or not passage.hits:
                text = message.text[0 if found.notes else offset :]
                yield heading, _entry(_of_message(message), text, about, length)
            else:
                label = [*_of_message(message), "nearby"]
                yield heading, _entry(label, message.text, about, min(length, _NEIGHBOUR_CHARS))


def _entry(label: Sequence[str | None], text: str, about: str, length: int) -> str:
    """Later lines are indented, so that stored text cannot pass for another entry."""
    label = [*label, f"cut from {len(text):,} characters" if len(text) > length else None]
    quoted = "\n  ".join(phrases.excerpt(text, about, length).splitlines())
    return f"- [{', '.join(shorten(part, _LABEL_CHARS) for part in label if part)}] {quoted}"


def _of_note(note: Note, gone: Sequence[str]) -> list[str | None]:
    sources = [ref for ref in note.sources if ref not in gone][-3:]
    return [
        *(ref_of(note), note.key and f"key {note.key}", note.channel, phrases.local_time(note.updated)[:10]),
        None if note.state == State.ACTIVE else note.state,
        f"from {' '.join(sources)}" if sources else "its source is unavailable" if note.sources else None,
    ]


def _of_message(message: Message) -> list[str | None]:
    return [message.ref, phrases.when(message), phrases.speaker(message), message.guest and f"with {message.guest}"]


def _of_conversation(conversation: Conversation) -> list[str | None]:
    last = phrases.local_time(conversation.last) if conversation.last else None
    return [conversation.ref, conversation.channel, counted(conversation.messages, "message"), last]
