"""Does what a command says. Only a person types these; an agent's tools do not reach them."""

from itertools import count
from typing import TYPE_CHECKING

from mnemo.commands.model import Command, Conversation, Reply, Verb
from mnemo.commands.parsing import EXPORT_FORMATS
from mnemo.commands.recalling import recall
from mnemo.config.home import expand, file_name
from mnemo.core import clock, phrases
from mnemo.core.errors import MnemoError
from mnemo.core.model import Outcome, State
from mnemo.core.refs import ref_of
from mnemo.core.text import counted, one_line, shorten

if TYPE_CHECKING:
    from mnemo.store import Store

HELP = """\
@memory QUERY                      recall what bears on the query
@memory:CHANNEL QUERY              the same, from one channel
@memory:search QUERY               list matching notes and messages
@memory:stats                      count what is stored
@memory:export [CHANNEL] [FORMAT]  write an archive, markdown, jsonl or csv file
@memory:delete ID|KEY|WORDS        forget a note
@memory:clear [CHANNEL]            forget all notes, or a channel's
@memory:pause, @memory:resume      stop and start saving and recalling
@memory:private                    erase this conversation, and keep the rest of it out
@memory:run NAME                   run a saved recall
@channel:NAME, @channel:auto       choose where new text goes"""
_FOUND = 8


def run(
    store: "Store", command: Command, *, confirmed: bool = False, conversation: Conversation | None = None
) -> Reply:
    match command.verb:
        case Verb.RECALL:
            return recall(store, command, conversation)
        case Verb.SEARCH:
            return _search(store, command.text)
        case Verb.STATS:
            return _stats(store)
        case Verb.EXPORT:
            return _export(store, command.text, command.channel)
        case Verb.CLEAR:
            return _clear(store, command.channel, confirmed)
        case Verb.DELETE:
            return _delete(store, command.notes, confirmed)
        case Verb.PRIVATE:
            return _private(store, conversation, confirmed)
        case Verb.PAUSE:
            return _told(store.pause())
        case Verb.RESUME:
            return _told(store.resume())
        case Verb.CHANNEL:
            return _told(store.channels.use(command.channel)) if command.channel else Reply(_routing(store))
        case Verb.HELP:
            saved = store.saved_recalls()
            return Reply(HELP + f"\nSaved recalls: {', '.join(saved)}" * bool(saved))


def _search(store: "Store", query: str) -> Reply:
    found = store.search(query, limit=_FOUND)
    rows = [(ref_of(note), note.channel, note.text) for note in found.notes]
    rows += [(message.ref, phrases.speaker(message), message.text) for message in found.messages]
    lines = [f"{ref} ({label}) {one_line(phrases.excerpt(text, query, 200))}" for ref, label, text in rows]
    return Reply("\n".join(lines) or "Nothing matches")


def _stats(store: "Store") -> Reply:
    stats = store.stats()
    lines = [
        f"{counted(stats.notes, 'note')} in {counted(stats.channels, 'channel')}; "
        f"{stats.archived:,} archived, {stats.forgotten:,} forgotten",
        f"{counted(stats.messages, 'message')} in {counted(stats.conversations, 'conversation')}",
        f"{counted(stats.waiting, 'proposal')} waiting for review",
        f"{stats.bytes / 1e6:,.1f} MB on disk",
        f"{_routing(store)}; {store.why_off() or 'memory is on'}",
    ]
    return Reply("\n".join(lines))


def _routing(store: "Store") -> str:
    active = store.channels.active()
    return f"New text goes to {active.name}" if active else "New text is routed by its content"


def _export(store: "Store", kind: str, channel: str | None) -> Reply:
    """Not in the working folder, which others may read, nor in mnemo's home, where no erased text may stay."""
    folder = expand("~/mnemo-exports")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    stem = f"{file_name(channel or 'mnemo')}-{clock.local_now():%Y-%m-%d}"
    paths = (folder / f"{stem}-{number}{EXPORT_FORMATS[kind]}" for number in count(1))
    path = next(path for path in paths if not path.exists())
    return Reply(store.exports.write(path, format=kind, channel=channel).summary)


def _clear(store: "Store", channel: str | None, confirmed: bool) -> Reply:
    notes = store.notes.count(channel=channel) + (0 if channel else store.notes.count(State.ARCHIVED))
    if not notes:
        return Reply("There are no notes to clear")
    if not confirmed:
        return _asked(f"Forget {counted(notes, 'note')} in {channel or 'all channels'}? Conversations stay.")
    return _told(store.channels.clear(channel) if channel else store.agents.clear(store.agent))


def _delete(store: "Store", ids: tuple[int, ...], confirmed: bool) -> Reply:
    if confirmed:
        return _told(store.forget(ids))
    named = [f'note {note.id}, "{shorten(note.text, 80)}"' for note in store.notes.many(ids[:3])]
    return _asked(f"Forget {'; '.join(named)}{f' and {len(ids) - 3:,} more' * (len(ids) > 3)}?")


def _private(store: "Store", conversation: Conversation | None, confirmed: bool) -> Reply:
    if conversation is None:
        raise MnemoError("@memory:private is typed in a conversation; `mnemo conversations delete` erases a stored one")
    if not confirmed and (stored := store.conversations.stored_of(*conversation)):
        what = store.eraser.plan(stored).describe(False)
        return _asked(f"Erase {what} of this conversation for good, and keep the rest of it out of memory?")
    stored = store.conversations.exclude(*conversation)
    erased = f". {store.eraser.erase(stored).summary}" if stored else ""
    return Reply(f"This conversation is private: nothing of it is stored, and nothing is recalled in it{erased}")


def _asked(question: str) -> Reply:
    return Reply(question, question=question)


def _told(outcome: Outcome) -> Reply:
    return Reply(outcome.summary, change=outcome.change)
