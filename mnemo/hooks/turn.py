"""One run of the hook. It may be cut short at any moment, so its fields always say how far it has come."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo.core.errors import MnemoError
from mnemo.core.typed import is_command
from mnemo.hooks.caller import Caller, cause_of
from mnemo.hooks.events import Answer, Event, Step, refusing_call, to_person, with_context

if TYPE_CHECKING:
    from mnemo.agents.briefing import Briefing
    from mnemo.importers.watchlist import Watched
    from mnemo.store import Store

READ_AT_ONCE = 2_000_000  # bytes of a transcript; more is left for the background


class Turn:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._answer: Answer = {}
        self._is_command = False
        self._holds_call = False  # a tool call waits to be told whether its conversation is private
        self.name = "before the event"
        self.leaves_work = False
        self.handed_over = False  # another process finishes it, so running out of time is no failure

    def take(self, event: Event) -> None:
        self.name = event.name
        if event.step is None:
            return
        self._is_command = event.step == Step.PROMPT and not event.by_agent and is_command(event.prompt)
        self._holds_call = event.step == Step.TOOL
        from mnemo.importers.watchlist import Watched, Watchlist

        caller, keep_out = self._caller, event.incognito or event.api
        watched = Watched(
            event.origin, event.conversation or Path(event.transcript or "").stem, event.transcript, keep_out
        )
        # On a prompt too, since an interrupted reply has no stop. Tool calls come many at once, and add nothing.
        if watched.conversation and (keep_out or (event.transcript and event.step != Step.TOOL)):
            Watchlist(caller.home, caller.agent, caller.user).add(watched)
        self.leaves_work = keep_out or event.step not in (Step.PROMPT, Step.TOOL)
        store = caller.open_store()
        if event.step == Step.PROMPT and not event.by_agent and self._obey(store, event):
            return
        if event.step == Step.TOOL:
            self._vet(store, event, watched)
            return
        briefing = store.briefing(**event.occasion)
        if event.step == Step.STOP or keep_out:
            if not keep_out and event.transcript and not Path(event.transcript).exists():
                raise MnemoError(f"there is no transcript at {event.transcript}")
            store.live.take(watched, READ_AT_ONCE)
        elif event.step == Step.COMPACT:
            briefing.forget()
        elif event.step == Step.START:
            self._open(briefing, event)
        else:
            self._answer = with_context(event, briefing.for_prompt(event.prompt))

    def answer_despite(self, failure: BaseException | None) -> Answer:
        """A person who typed a command must not be left to think that it worked."""
        if failure and self._is_command:
            return to_person(f"mnemo could not do that: {cause_of(failure)}")
        if failure and self._holds_call:
            cause = f"mnemo cannot tell whether this conversation is private: {cause_of(failure)}"
            return refusing_call(self.name, cause)
        return self._answer

    def _vet(self, store: "Store", event: Event, watched: "Watched") -> None:
        """The MCP server is not told which conversation calls it, so what depends on that is done here."""
        if off := store.assistant(**event.occasion).why_off():
            self._answer = refusing_call(event.name, f"mnemo saves and recalls nothing here, as {off}")
        self._holds_call = False
        if event.note and not (off or event.by_agent):
            store.live.take(watched, READ_AT_ONCE)
            with suppress(MnemoError):  # the server refuses such a note too, and says why
                store.briefing(**event.occasion).expect_note(event.note)

    def _open(self, briefing: "Briefing", event: Event) -> None:
        if event.afresh:
            briefing.forget()
        answer = with_context(event, briefing.opening())
        if answer and not event.afresh and (waiting := briefing.waiting()):
            answer["systemMessage"] = f"mnemo: {waiting}"
        self._answer = answer

    def _obey(self, store: "Store", event: Event) -> bool:
        """Whether the prompt is a command."""
        if not (self._is_command or store.saved_recalls()):
            return False
        from mnemo.hooks import typed

        if (answer := typed.answer_at_once(store, event)) is not None:
            self._answer = answer
            return bool(answer)
        helper = self._caller.start("command", talks=True)
        self._answer, self.handed_over = to_person(typed.UNFINISHED), True
        self._answer = json.loads(helper.communicate(json.dumps(asdict(event)).encode())[0])
        return True
