"""The frame around the panes: tabs above, what just happened and the keys below, and the actions that work anywhere."""

from collections.abc import Sequence
from functools import partial, partialmethod
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from mnemo.core import phrases
from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER
from mnemo.core.text import shorten
from mnemo.store import Store
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.working import wait_for
from mnemo.tui.keymap import Keymap
from mnemo.tui.pane import Pane
from mnemo.tui.panes.memories.pane import MemoriesPane
from mnemo.tui.tab_bar import TabBar
from mnemo.tui.text import plain
from mnemo.tui.watch import broken_files, snapshot
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.clicks import clickable
from mnemo.tui.widgets.line import Line

if TYPE_CHECKING:
    from mnemo.memory.history import Undone

PANES = ("memories", "review", "sources", "soul", "profile", "merge", "analytics", "agents")


class MainScreen(Screen[None]):
    ACTION_GROUPS = ("app",)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    AUTO_FOCUS = "#notes"

    def __init__(self, store: Store, keymap: Keymap, demo: bool) -> None:
        super().__init__()
        self.desk = Desk(store, keymap, self)
        self.pane_name = "memories"
        self._demo = demo
        self._seen: object = None
        self._said, self._state = Text(), plain("demo: invented data" * demo, "warning")
        self._memories = MemoriesPane(self.desk)
        self._panes: dict[str, Pane] = {"memories": self._memories}
        self._body = Container(self.pane, id="body")
        self._tabs, self._status, self._keys = TabBar(keymap), Line(id="status"), Line(id="keys")
        self._problems, self._warning = Static(id="problems"), Static(id="warning")

    @property
    def pane(self) -> Pane:
        return self._panes[self.pane_name]

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._body, self._problems, self._warning, self._status, self._keys)

    def reload(self) -> None:
        self._seen = snapshot(self.desk.store)
        self.pane.reload()
        self._draw_tabs()
        if problems := broken_files(self.desk.store):
            self._problems.update(plain("\n".join(f"! {problem}" for problem in problems)))
        self._problems.display = bool(problems)

    def reload_if_changed(self) -> None:
        if not self.desk.closing and snapshot(self.desk.store) != self._seen:
            self.reload()

    def say(self, line: Text) -> None:
        self._said = line
        # What was just done matters more than what goes on behind.
        self._status.show(
            line, right=self._state if line.cell_len + self._state.cell_len < self.size.width - 2 else None
        )

    def show_state(self, state: str) -> None:
        """What is going on in the background."""
        if state != self._state.plain and not self._demo:
            self._state = plain(state, "muted")
            self.say(self._said)

    def warn(self, reason: str | None) -> None:
        """Takes the place of the status line, with as many lines as it needs."""
        if reason:
            reason = self.desk.keymap.instead_of_commands(reason)
            self._warning.update(plain(f"✗ {reason[0].upper()}{reason[1:]}"))
            self.say(Text())
        self._warning.display, self._status.display = reason is not None, reason is None

    def on_pane_hints_changed(self) -> None:
        hint = self.desk.hint
        always = [hint("help"), hint("quit")]
        right = always if self.has_class("-narrow") else [hint("palette"), *always]
        self._keys.show(*self.pane.hints(), right=Text("  ").join(right))

    def on_resize(self) -> None:
        self.call_next(self.on_pane_hints_changed)
        self.call_next(self._draw_tabs)
        self.say(self._said)
        if self.has_class("-narrow") and not (self.focused and self.focused.region):
            self.set_focus(self.pane.main)

    async def show_pane(self, name: str, ref: str | None = None) -> None:
        if name not in self._panes:
            module = await self.desk.load(f"panes.{name}.pane")
            self._panes[name] = getattr(module, f"{name.capitalize()}Pane")(self.desk)
            await self._body.mount(self._panes[name])
        self.pane_name = name
        for pane in self._panes.values():
            pane.display = pane is self.pane
        self.set_focus(self.pane.main)
        self.reload()
        if ref is not None:
            await self.pane.reveal(ref)
        self.on_pane_hints_changed()

    async def show_notes(self, title: str, ids: Sequence[int]) -> None:
        """Shows them as a place in Memories, until Escape leads back to the pane that is shown now."""
        came_from = self.pane_name
        await self.show_pane("memories")
        await self._memories.show_notes(title, lambda: ids, came_from)

    action_show_memories = partialmethod(show_pane, "memories")
    action_show_review = partialmethod(show_pane, "review")
    action_show_sources = partialmethod(show_pane, "sources")
    action_show_soul = partialmethod(show_pane, "soul")
    action_show_profile = partialmethod(show_pane, "profile")
    action_show_merge = partialmethod(show_pane, "merge")
    action_show_analytics = partialmethod(show_pane, "analytics")
    action_show_agents = partialmethod(show_pane, "agents")

    def action_next_panel(self) -> None:
        self.focus_next()

    def action_previous_panel(self) -> None:
        self.focus_previous()

    async def action_undo(self) -> None:
        desk = self.desk
        while desk.changes:
            if desk.changes[-1] in desk.shared_changes:
                desk.done((await desk.write(partial(desk.store.shared.undo, desk.changes.pop()))).summary)
                return
            change = desk.store.history.get(desk.changes[-1])
            if change and not change.undone:
                await self._undo(change.id)
                return
            desk.changes.pop()
        # The latest change is from another run or another program, so the person may not have it in mind.
        change = desk.store.history.last()
        if change is None or change.final:
            raise MnemoError("an erase cannot be undone" if change else "there is nothing to undo")
        question = plain(
            f"The latest change was not made here:\n\n{change.summary} ({phrases.local_time(change.time)})"
        )
        await Menu(desk, "Undo?", question, [CANCEL, Choice("Undo it", partial(self._undo, change.id))]).open()

    async def action_pause(self) -> None:
        store = self.desk.store
        if not store.is_paused() and (off := store.why_off()):
            raise MnemoError(f"{off}; the switches are in Agents ({self.desk.keymap.label('show_agents')})")
        pausing = f": nothing is saved or recalled until {self.desk.keymap.label('pause')} resumes it"
        await self.desk.change(
            store.resume if store.is_paused() else store.pause, lambda _: pausing * store.is_paused()
        )

    async def _undo(self, change: int) -> None:
        def show(undone: "Undone") -> None:
            self.desk.reload()
            self.pane.undone(undone.notes)
            self.say(plain(undone.summary))

        await wait_for(self.desk, "Undoing", partial(self.desk.write, partial(self.desk.store.undo, change)), show)

    def _badges(self) -> list[Text]:
        """How the memory stands. A click leads to what changes it."""
        store, badges = self.desk.store, []
        if (store.agent, store.user) != (DEFAULT_AGENT, DEFAULT_USER):
            whose = store.agent + f"/{store.user}" * (store.user != DEFAULT_USER)
            badges.append(clickable(plain(shorten(whose, 20), "accent"), "show_agents"))
        if active := store.channels.active():
            badges.append(clickable(plain(f"→ {shorten(active.name, 14)}", "primary"), "use_channel"))
        if (vault := store.vault.status()).channels and not vault.unlocked:
            badges.append(clickable(plain("locked", "warning"), "encryption"))
        state = "on" if store.why_off() is None else "paused" if store.is_paused() else "off"
        if state == "on" and store.channels.file.problem:
            return [*badges, plain("not saving", "warning")]
        state = state if self.has_class("-narrow") else f"memory {state}"
        return [*badges, clickable(plain(state, "success" if state.endswith("on") else "warning"), "pause")]

    def _draw_tabs(self) -> None:
        self._tabs.show_tabs(PANES, self.pane_name, self.desk.store.review.count(), self._badges())
