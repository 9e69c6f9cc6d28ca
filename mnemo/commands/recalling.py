"""`@memory QUERY` and saved recalls: text for an agent. It was asked for, so it gives more than a prompt alone gets."""

from typing import TYPE_CHECKING

from mnemo.commands.model import Command, Conversation, Lookup, Reply
from mnemo.core import frame, limits, phrases
from mnemo.core.errors import MnemoError
from mnemo.core.model import LOCKED, Message, Note, State, View
from mnemo.core.refs import ref_of
from mnemo.recall.context import MOST_TOKENS, Context

if TYPE_CHECKING:
    from mnemo.store import Store

_LATEST, _CLOSEST = 8, 3
_Item = Note | Message


def recall(store: "Store", command: Command, conversation: Conversation | None) -> Reply:
    app, name = conversation or (None, None)
    assistant, given = store.assistant(app=app, conversation=name), set[str]()
    budget = store.settings.current.recall_budget * max(len(command.lookups), 1)
    context = Context(min(budget + frame.tokens(command.text), MOST_TOKENS))
    if command.text and not context.instruct("What the user asks for", command.text):
        raise MnemoError("what this saved recall asks for does not fit: shorten it, or raise recall_budget")

    def add(heading: str, items: list[_Item], about: str) -> None:
        for item in items:
            if ref_of(item) not in given and item.text != LOCKED and context.add_item(heading, item, about):
                given.add(ref_of(item))

    for place, lookup in enumerate(command.lookups):
        with context.sparing(context.room - context.room // (len(command.lookups) - place)):
            recalled = assistant.recall(lookup.query, channel=lookup.channel, given=given, context=context)
            given.update(recalled.why)
            # "Yesterday's tasks" and "what is new here?" share no word with their answers.
            if not recalled.messages and all(note.pinned for note in recalled.notes):
                add("Closest matches, which may be unrelated", _closest(store, lookup), lookup.query)
            if lookup.channel:
                latest = store.notes.page(View(channel=lookup.channel), 0, _LATEST)
                add(f"Latest notes in {lookup.channel}", [*latest], lookup.query)
    return Reply(context.text, prompt=True) if context.text else Reply("Nothing in memory bears on that")


def _closest(store: "Store", lookup: Lookup) -> list[_Item]:
    from mnemo.screening import screen

    def is_sound(message: Message) -> bool:
        """It must not bring back what was forgotten or corrected as a note."""
        stands = all(n.state == State.ACTIVE and n.revision == 1 for n in store.conversations.notes_from(message.ref))
        return stands and not (message.guest or screen(phrases.excerpt(message.text, lookup.query, limits.NOTE_CHARS)))

    found = store.search(lookup.query, limit=_CLOSEST, channel=lookup.channel)
    return [*found.notes, *filter(is_sound, found.messages)]
