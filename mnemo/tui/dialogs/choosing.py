"""Dialogs that ask for one of several things."""

from collections.abc import Callable, Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text
from textual.widget import Widget

from mnemo.core.errors import LockedError
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dispatch import call
from mnemo.tui.widgets.chooser import Choice, ChoiceList, Chooser
from mnemo.tui.widgets.text_panel import TextPanel

CANCEL, CLOSE = Choice("Cancel"), Choice("Close")
_NARROWEST, _LINES_IN_SIGHT = 70, 10  # of a menu's message, at 80x24


class _Choosing(Dialog):
    choices: ChoiceList | Chooser
    _leaving = "Cancel"

    def hints(self) -> list[Text]:
        return [self.desk.hint("open", "Choose"), self.desk.hint("back", self._leaving)]

    async def action_open(self) -> None:
        if choice := self.choices.current:
            actions = self.actions
            await self.close()
            if choice.run:
                try:
                    await call(choice.run)
                except LockedError:
                    await actions.offer_key(choice.run)


class _FewChoices(ChoiceList):
    """They are all in sight, so paging is left to the message above them."""

    action_page_down = action_page_up = None  # type: ignore[assignment]


class Menu(_Choosing):
    """A few choices under a message. For what cannot be undone, put `CANCEL` first."""

    def __init__(self, desk: Desk, title: str, message: RenderableType, choices: Sequence[Choice]) -> None:
        super().__init__(desk, title)
        self._message = TextPanel(message)
        self._message.can_focus = False
        self._is_long = isinstance(message, Text) and len(message.wrap(self.app.console, _NARROWEST)) > _LINES_IN_SIGHT
        self.choices = _FewChoices(choices)
        self.choices.styles.height = len(choices)
        if CANCEL not in choices:
            self._leaving = "Close"

    def body(self) -> Iterable[Widget]:
        return [self._message, self.choices]

    def hints(self) -> list[Text]:
        return [*super().hints(), *[self.desk.hint("page_down", "Scroll")] * self._is_long]

    def action_page_down(self) -> None:
        self._message.action_page_down()

    def action_page_up(self) -> None:
        self._message.action_page_up()


class Picker(_Choosing):
    """Many choices, narrowed by typing."""

    def __init__(
        self, desk: Desk, title: str, choices: Sequence[Choice], new: Callable[[str], Choice] | None = None
    ) -> None:
        super().__init__(desk, title)
        self.choices = Chooser(choices, "Type to narrow the list" + (", or to name a new one" if new else ""), new)
        self.choices.styles.height = min(len(choices) + 3, 16)

    def body(self) -> Iterable[Widget]:
        return [self.choices]
