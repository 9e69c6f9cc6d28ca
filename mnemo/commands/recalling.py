"""`@memory QUERY` and saved recalls: text for an agent."""

from typing import TYPE_CHECKING

from mnemo.commands.model import Command, Conversation, Reply
from mnemo.core import frame
from mnemo.core.errors import MnemoError
from mnemo.core.model import LOCKED, View
from mnemo.core.refs import ref_of
from mnemo.recall.context import MOST_TOKENS, Context

if TYPE_CHECKING:
    from mnemo.store import Store

_LATEST = 8


def recall(store: "Store", command: Command, conversation: Conversation | None) -> Reply:
    app, name = conversation or (None, None)
    assistant, given = store.assistant(app=app, conversation=name), set[str]()
    budget = store.settings.current.recall_budget * max(len(command.lookups), 1)
    context = Context(min(budget + frame.tokens(command.text), MOST_TOKENS))
    if command.text and not context.instruct("What the user asks for", command.text):
        raise MnemoError("what this saved recall asks for does not fit: shorten it, or raise recall_budget")
    for place, lookup in enumerate(command.lookups, 1):
        with context.sparing(context.room - context.room // (len(command.lookups) - place + 1)):
            given.update(assistant.recall(lookup.query, channel=lookup.channel, given=given, context=context).why)
            # "What is new here?" shares no word with its answer, so a channel that is named gives its latest too.
            for note in store.notes.page(View(channel=lookup.channel), 0, _LATEST) if lookup.channel else []:
                is_new = ref_of(note) not in given and note.text != LOCKED
                if is_new and context.add_item(f"Latest notes in {lookup.channel}", note, lookup.query):
                    given.add(ref_of(note))
    return Reply(context.text, prompt=True) if context.text else Reply("Nothing in memory bears on that")
