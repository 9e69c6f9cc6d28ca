"""Commands that are typed as prompts. A recall goes on to the agent; any other is answered in the agent's stead."""

from dataclasses import replace
from typing import TYPE_CHECKING

from mnemo.commands import CONFIRM, Command, Verb, parse, run
from mnemo.core.errors import MnemoError, StorageError
from mnemo.core.text import shorten
from mnemo.hooks.events import Answer, Event, to_person, with_context

if TYPE_CHECKING:
    from mnemo.store import Store

UNFINISHED = "mnemo is still at it, and carries on in the background. If that fails, `mnemo doctor` says why."
_READ_ONLY = (Verb.SEARCH, Verb.STATS, Verb.HELP)


def answer_at_once(store: "Store", event: Event) -> Answer | None:
    """Empty if the prompt is no command. None if it may change something, and must not be cut short."""
    try:
        command = parse(event.prompt, store)
        if command is None:
            return {}
        if command.verb != Verb.RECALL:
            return answer(store, event, command) if command.verb in _READ_ONLY else None
        if off := store.assistant(**event.occasion).why_off():
            return {"systemMessage": f"mnemo: nothing was recalled, as {off}"}
        store.briefing(**event.occasion).ask(None)
        reply = run(store, command, conversation=_conversation(event))
        return with_context(event, reply.text) if reply.prompt else {"systemMessage": f"mnemo: {reply.text}"}
    except StorageError:
        raise
    except MnemoError as error:
        return to_person(f"mnemo: {error}")


def answer(store: "Store", event: Event, command: Command) -> Answer:
    """A confirmation counts only as the next prompt after its question, so no single line can destroy anything."""
    briefing, asked = store.briefing(**event.occasion), replace(command, confirming=False, unused="")
    confirmed = command.confirming and briefing.was_asked(asked)
    reply = run(store, command, confirmed=confirmed, conversation=_conversation(event))
    briefing.ask(asked if reply.question else None)
    if reply.question:
        about = " ".join(map(str, command.notes)) or command.channel
        again = " ".join(filter(None, [f"@memory:{command.verb}", about, CONFIRM]))
        return to_person(f"{reply.question}\nNothing has been done yet. To go ahead, send: {again}")
    return to_person(reply.text + f'\nNot sent to the agent: "{shorten(command.unused, 200)}"' * bool(command.unused))


def _conversation(event: Event) -> tuple[str, str] | None:
    return (event.origin, event.conversation) if event.conversation else None
