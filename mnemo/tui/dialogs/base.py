"""What all dialogs share: a titled box, a line of keys, and Escape to leave."""

from collections.abc import Iterable
from typing import ClassVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from mnemo.tui.desk import Desk
from mnemo.tui.dispatch import ActionApp
from mnemo.tui.text import plain
from mnemo.tui.widgets.line import Line


class Dialog(ModalScreen[None]):
    ACTION_GROUPS: ClassVar[tuple[str, ...]] = ("list", "app")
    DEFAULT_CSS = "Dialog .input--placeholder, Dialog .text-area--placeholder { text-style: italic; }"

    def __init__(self, desk: Desk, title: str) -> None:
        super().__init__()
        self.desk = desk
        self._title = title
        self._refusal = Static(id="refusal")
        self._warned_of: object = None

    @property
    def actions(self) -> ActionApp:
        return cast(ActionApp, self.app)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def footer(self) -> Iterable[Widget]:
        """What stays in sight, above the keys, while the body scrolls."""
        return []

    def hints(self) -> list[Text]:
        return [self.desk.hint("back", "Close")]

    def compose(self) -> ComposeResult:
        footer = Vertical(*self.footer(), self._refusal, Line(*self.hints(), id="keys"), id="footer")
        box = Vertical(*self.body(), footer, id="box")
        box.border_title = plain(self._title)
        yield box

    async def open(self) -> None:
        await self.app.push_screen(self)
        self.set_focus(next(iter(self.focus_chain), None))  # at once, so that what is typed next lands here

    async def close(self) -> None:
        if self.is_active:
            await self.app.pop_screen()

    def refuse(self, reason: str | None) -> None:
        """The screen below is covered, so a reason is shown in the box. None takes it away."""
        if reason:
            reason = self.desk.keymap.instead_of_commands(reason, " (outside this dialog)")
            first, space, rest = reason.partition(" ")  # the name of a file or a setting keeps its case
            self._refusal.update(
                plain(f"✗ {first.capitalize() if first.isalpha() and first.islower() else first}{space}{rest}")
            )
        self._refusal.display = bool(reason)

    async def discard(self, typed: object) -> None:
        """Closes when it is asked twice in a row with the same `typed`."""
        if typed == self._warned_of:
            await self.close()
        else:
            self._warned_of = typed
            self.refuse(f"not saved: {self.desk.keymap.label('back')} again discards what you typed")

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self._refusal.update(plain("✓ Copied, if this terminal lets programs copy", "success"))
        self._refusal.display = True

    async def action_back(self) -> None:
        await self.close()

    async def action_quit(self) -> None:
        """Leaves the dialog, and not yet the app."""
        await self.action_back()
