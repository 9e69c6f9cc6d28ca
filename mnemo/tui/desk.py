"""What every pane and dialog works with: the store, a thread for writes, and a way to tell the person."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Protocol, TypeVar

from rich.text import Text

from mnemo.core.model import Outcome
from mnemo.core.refs import Ids
from mnemo.store import Store
from mnemo.tui.actions import ACTIONS
from mnemo.tui.keymap import Keymap
from mnemo.tui.text import plain
from mnemo.tui.widgets.clicks import clickable

Result = TypeVar("Result")
NOTICED_SECONDS = 0.15  # work that takes longer says that it is going on


@dataclass(frozen=True, slots=True)
class Reopen:
    """What the app returns to be started again, on this agent's memory."""

    agent: str
    news: str = ""


class Frame(Protocol):
    """What a pane may ask of the screen around it."""

    def say(self, line: Text) -> None: ...

    def reload(self) -> None: ...

    async def show_pane(self, name: str, ref: str | None = None) -> None: ...

    async def show_notes(self, title: str, ids: Sequence[int]) -> None: ...


class Desk:
    def __init__(self, store: Store, keymap: Keymap, frame: Frame) -> None:
        self.store, self.keymap = store, keymap
        self.say, self.reload, self.show_pane = frame.say, frame.reload, frame.show_pane
        self.show_notes = frame.show_notes
        self.changes: list[int] = []  # made here, so that undo never takes back another process's write
        self.shared_changes: set[int] = set()  # those of them that are in the shared memory's journal
        self.closing = False
        store.report_progress_to(lambda _: None)  # not to the terminal, which the app has now
        self.stop_writing = threading.Event()  # rolls back the write in hand
        # A write may wait for another process's lock, and a search may be slow; the screen waits for neither.
        self._lanes = {lane: ThreadPoolExecutor(1) for lane in ("write", "read", "load", "aside", "background")}

    async def write(self, work: Callable[[], Result]) -> Result:
        notice = asyncio.get_running_loop().call_later(NOTICED_SECONDS, self.say, plain("Working…", "muted"))

        def unless_stopped() -> Result:
            with self.store.stoppable(self.stop_writing.is_set):
                return work()

        self.stop_writing.clear()
        try:
            return await self._run("write", unless_stopped)
        finally:
            notice.cancel()
            self.say(Text())

    async def read(self, work: Callable[[], Result]) -> Result:
        return await self._run("read", work)

    async def aside(self, work: Callable[[], Result]) -> Result:
        """For a read that nobody waits for, and that must not hold up one that somebody does."""
        return await self._run("aside", work)

    async def background(self, work: Callable[[], Result]) -> Result:
        """For long work, which should stop once `closing` is set."""
        return await self._run("background", work)

    async def load(self, module: str) -> ModuleType:
        """Panes and dialogs load when they are first wanted, so that the app opens sooner."""
        return await self._run("load", partial(import_module, f"mnemo.tui.{module}"))

    async def change(self, work: Callable[[], Outcome], about: Callable[[Outcome], str] | None = None) -> Outcome:
        """Makes an undoable change, shows its result, and says what it did."""
        outcome = await self.write(work)
        self.done(outcome.summary + (about(outcome) if about else ""), outcome.change)
        return outcome

    async def change_shared(self, work: Callable[[], Outcome]) -> Outcome:
        outcome = await self.change(work)
        self.shared_changes.update(filter(None, [outcome.change]))
        return outcome

    def done(self, summary: str, change: int | None = None) -> None:
        """Shows the store as some work has left it, and says what that did."""
        if change is not None:
            self.changes.append(change)
        self.reload()
        self.say(plain(summary))

    async def erase(self, ids: Ids, with_sources: bool = False) -> None:
        erased = await self.write(lambda: self.store.eraser.erase(ids, with_sources))
        self.changes.clear()
        self.reload()
        elsewhere = f"; its text is also in {', '.join(erased.still_in[:5])}" if erased.still_in else ""
        self.say(plain(erased.summary + elsewhere))

    def hint(self, action: str, label: str | None = None) -> Text:
        """An action's key and label, which can be clicked."""
        return clickable(
            Text.assemble((self.keymap.label(action), "key"), f" {label or ACTIONS[action].label}"), action
        )

    def close(self) -> None:
        self.closing = True
        for lane in self._lanes.values():
            lane.submit(self.store.close)  # each thread has a connection of its own
            lane.shutdown()

    async def _run(self, lane: str, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._lanes[lane], work)
