"""The part of the app that turns keys and clicks into actions.

Actions run one at a time, each before the next key is looked at. With Textual's own bindings, a quickly typed
"/deploy" reaches the list before the search field has the focus, and its "d" forgets a note.
"""

import asyncio
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.widgets import Input, TextArea

from mnemo.core.errors import LockedError, MnemoError
from mnemo.tui.actions import ACTIONS, Action
from mnemo.tui.keymap import Keymap
from mnemo.tui.widgets.clicks import Clicked


class ActionApp(App[Any]):
    keymap: Keymap
    on_row = False  # true while an action runs for a click on one row

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            typing = isinstance(self.focused, Input | TextArea)
            for action in self.keymap.actions(event, typing):
                if self.handler(action):
                    if typing:
                        await self._let_typing_land()
                    await self.perform(action.name)
                    return
        await super().on_event(event)

    async def on_clicked(self, message: Clicked) -> None:
        self.on_row = message.on_row
        await self.perform(message.action)
        self.on_row = False

    async def perform(self, name: str) -> None:
        if handler := self.handler(ACTIONS[name]):
            self.refuse(None)
            await self.attempt(handler)

    def handler(self, action: Action) -> Callable[[], object] | None:
        """The method of the widget nearest the focus that offers the action."""
        for node in (self.focused or self.screen).ancestors_with_self:
            if action.group in getattr(node, "ACTION_GROUPS", ()):
                method: Callable[[], object] | None = getattr(node, f"action_{action.name}", None)
                if method:
                    return method
            if node.is_modal:
                break
        return None

    async def attempt(self, work: Callable[[], object]) -> None:
        """A refusal is shown, and the app goes on."""
        try:
            await call(work)
        except LockedError:
            await self.attempt(self.offer_key)
        except MnemoError as error:
            self.refuse(str(error))

    async def offer_key(self, then: Callable[[], object] | None = None) -> None:
        """Asks for the passphrase. `then` tries the refused work again."""
        raise NotImplementedError

    def refuse(self, reason: str | None) -> None:
        """Shows why an action was refused; None takes the last reason away."""
        raise NotImplementedError

    async def _let_typing_land(self) -> None:
        landed = asyncio.Event()
        if self.focused and self.focused.call_later(landed.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(landed.wait(), 1)


async def call(work: Callable[[], object]) -> None:
    if inspect.isawaitable(result := work()):
        await result
