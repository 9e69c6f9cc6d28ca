"""From typed text to a command. Names are looked up here, so that what is confirmed later is what was asked about."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mnemo.commands.model import CONFIRM, Command, Lookup, Verb
from mnemo.core import typed
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.text import shorten, suggestion

if TYPE_CHECKING:
    from mnemo.store import Store

EXPORT_FORMATS = {"archive": ".zip", "markdown": ".md", "jsonl": ".jsonl", "csv": ".csv"}
_VERBS = {verb.value: verb for verb in Verb if verb not in (Verb.RECALL, Verb.CHANNEL)}
_RUN = "run"
_CANDIDATES = 20
_Steps = Sequence[Sequence[str]]


def parse(text: str, store: "Store") -> Command | None:
    """None for text that is no command. Raises MnemoError for a malformed one."""
    if match := typed.CHANNEL.match(text):
        return _channel(match["name"], text[match.end() :].strip())
    match, saved = typed.MEMORY.match(text), store.saved_recalls()
    if not match:
        steps = saved.get(text.strip().lower())
        return None if steps is None else _saved(steps, store)
    name, rest = (match["name"] or "").lower(), text[match.end() :].strip()
    if name in _VERBS or name == _RUN:
        if match["others"]:
            raise MnemoError(f"@memory:{name} must come first")
        return _run(rest.lower(), store) if name == _RUN else _operation(_VERBS[name], rest, store)
    if not (name or rest):
        return Command(Verb.HELP)
    if name in saved and not _channel_named(name, store):
        return _saved(saved[name], store, rest)
    return Command(Verb.RECALL, lookups=(_lookup(name, rest, store),))


def _channel(name: str | None, rest: str) -> Command:
    if name == "":
        raise MnemoError("@channel: needs a name straight after the colon, as in @channel:work or @channel:auto")
    return Command(Verb.CHANNEL, channel=name, unused=rest)


def _operation(verb: Verb, rest: str, store: "Store") -> Command:
    if verb == Verb.SEARCH:
        if not rest:
            raise MnemoError("@memory:search needs something to look for")
        return Command(verb, text=rest)
    words = rest.split()
    if verb == Verb.EXPORT:
        chosen = words.pop().lower() if words and words[-1].lower() in EXPORT_FORMATS else "archive"
        return Command(
            verb, chosen, _one_channel(words, f"@memory:export [CHANNEL] [{'|'.join(EXPORT_FORMATS)}]", store)
        )
    if verb not in (Verb.CLEAR, Verb.DELETE, Verb.PRIVATE):
        return Command(verb, unused=rest)
    confirming = bool(words) and words[-1].lower() == CONFIRM
    words = words[:-1] if confirming else words
    if verb == Verb.CLEAR:
        return Command(verb, channel=_one_channel(words, "@memory:clear [CHANNEL]", store), confirming=confirming)
    if verb == Verb.DELETE:
        return Command(verb, notes=_notes(words, store), confirming=confirming)
    return Command(verb, confirming=confirming, unused=" ".join(words))


def _one_channel(words: list[str], usage: str, store: "Store") -> str | None:
    if len(words) > 1:
        raise MnemoError(f"too many words; the command is {usage}")
    return store.channels.get(words[0]).name if words else None


def _notes(words: list[str], store: "Store") -> tuple[int, ...]:
    """By ids, by a key, or the one note that holds all of the words. A mere best match could be any note."""
    if not words:
        raise MnemoError("@memory:delete needs a note's id, its key, or some of its words")
    if all(re.fullmatch(r"(?:note:)?\d+,?", word) for word in words):
        return tuple(dict.fromkeys(store.notes.get(word.rstrip(",")).id for word in words))
    text = " ".join(words)
    if keyed := store.list(key=text):
        return tuple(note.id for note in keyed)
    found = store.search(text, limit=_CANDIDATES, include_private=True).notes
    notes = [note for note in found if not note.shared and all(w.casefold() in note.text.casefold() for w in words)]
    if not notes:
        raise NotFoundError(f'no note holds all of "{shorten(text, 60)}"; @memory:search shows ids')
    if len(notes) > 1:
        some = "; ".join(f'{note.id} "{shorten(note.text, 40)}"' for note in notes[:5])
        raise MnemoError(f"several notes hold those words, so give an id: {some}")
    return (notes[0].id,)


def _run(name: str, store: "Store") -> Command:
    if name not in (saved := store.saved_recalls()):
        known = f"there are {', '.join(saved)}" if saved else "expansion and workflow in channels.yaml define them"
        raise NotFoundError(f'there is no saved recall "{shorten(name, 64)}"; {known}')
    return _saved(saved[name], store)


def _saved(steps: _Steps, store: "Store", more: str = "") -> Command:
    """It only ever recalls: a line in a file cannot clear or delete."""
    lookups, tasks = [], []
    for kind, text in steps:
        match = typed.MEMORY.match(text)
        name, rest = ((match["name"] or "").lower(), text[match.end() :]) if match else ("", text)
        if name in _VERBS or name == _RUN or typed.CHANNEL.match(text):
            raise MnemoError(f'a saved recall can only recall, so it cannot hold "{shorten(text, 40)}"')
        if kind == "generate":
            tasks.append(f"Generate: {text}")
        else:
            lookups.append(_lookup(name, rest, store))
            tasks += [rest] * (kind == "content")
    return Command(Verb.RECALL, "\n".join(filter(None, [*tasks, more])), lookups=tuple(lookups))


def _lookup(name: str, query: str, store: "Store") -> Lookup:
    channel = _channel_named(name, store) if name else None
    if name and not channel:
        known = [*_VERBS, *store.saved_recalls(), *(each.name for each in store.channels.all())]
        raise NotFoundError(f'there is no command or channel "{shorten(name, 64)}"{suggestion(name, known)}')
    return Lookup(query, channel)


def _channel_named(name: str, store: "Store") -> str | None:
    try:
        return store.channels.get(name).name
    except NotFoundError:
        return None
