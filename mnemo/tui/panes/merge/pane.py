"""The wizard: one step at a time, Enter to go on and Escape to go back."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.encrypting import ask_to_encrypt
from mnemo.tui.dialogs.working import wait_for
from mnemo.tui.pane import Pane
from mnemo.tui.panes.merge.steps import Conflicts, Draft, PickStrategy, Preview, Sources, Step, Target
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.line import Line


class MergePane(Pane):
    ACTION_GROUPS = ("list",)
    ABOUT = (
        "Joins channels into one, and archives the sources. Keywords and routing follow the notes. The target gets the "
        "longest retention and the strictest privacy, unless you change them in the preview. One undo reverts it all."
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._draft = draft = Draft(desk)
        self._sources, self._target = Sources(draft), Target(draft)
        self._steps = [self._sources, PickStrategy(draft), self._target, Conflicts(draft), Preview(draft, self._merge)]
        self._step: Step = self._sources
        self._trail = Line(id="trail")

    def compose(self) -> ComposeResult:
        yield self._trail
        yield from self._steps

    def on_mount(self) -> None:
        self._show(self._sources)

    @property
    def main(self) -> Widget:
        return self._step.main

    def reload(self) -> None:
        self._sources.reload()

    def hints(self) -> list[Text]:
        hint, step = self.desk.hint, self._step
        go_on = hint("open", "Choose" if step is self._steps[-1] else "Next")
        return [*step.hints(), go_on, hint("undo") if step is self._sources else hint("back")]

    async def action_open(self) -> None:
        if await self._step.leave():
            await self._go(self._steps[self._steps.index(self._step) + 1 :])

    async def action_back(self) -> None:
        if self._step is self._sources:
            self._start_again()
        else:
            await self._go(self._steps[: self._steps.index(self._step)][::-1])

    async def _go(self, ahead: list[Step]) -> None:
        if ahead and ahead[0].SHOWS_PLAN:
            await self._draft.work_out(self._draft.request, partial(self._enter, ahead))
        else:
            self._enter(ahead)

    def _enter(self, ahead: list[Step]) -> None:
        """Goes to the first step that has something to ask."""
        if step := next((each for each in ahead if each.enter()), None):
            self._show(step)
            self.go_to(step.main)

    async def _merge(self) -> None:
        if any(each.encrypted for each in self.desk.store.channels.all()):  # perhaps only since the preview
            await self._draft.work_out(self._draft.request, self._ask_if_encrypted)
        else:
            await self._apply()

    async def _ask_if_encrypted(self) -> None:
        plan = self._draft.plan
        clear = sorted(each.name for each in [*plan.sources, plan.existing] if each and not each.encrypted)
        if not plan.encrypted:
            await self._apply()
        elif clear:
            await ask_to_encrypt(self.desk, f"all that is in {', '.join(clear)}", "Merge them", self._apply)
        else:
            question = plain(f"The notes leave their encrypted channels for {plan.into}, which is encrypted too.")
            await Menu(
                self.desk, "Merge encrypted notes?", question, [CANCEL, Choice("Merge them", self._apply)]
            ).open()

    async def _apply(self) -> None:
        merge = partial(self.desk.change, partial(self.desk.store.merge.apply, self._draft.request))
        await wait_for(self.desk, "Merging", merge, lambda _: self._start_again())

    def _start_again(self) -> None:
        self._sources.clear()
        self._target.clear()
        self._enter([self._sources])

    def _show(self, current: Step) -> None:
        self._step = current
        for step in self._steps:
            step.display = step is current
        names = [
            plain(f"[{step.NAME}]", "heading") if step is current else plain(step.NAME, "muted") for step in self._steps
        ]
        self._trail.show(plain(" › ", "muted").join(names))
        self.post_message(self.HintsChanged())
