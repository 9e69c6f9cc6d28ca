"""A list of choices that typing narrows down."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from mnemo.tui.text import cell
from mnemo.tui.widgets.row_list import RowList


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    run: Callable[[], Awaitable[object] | None] | None = None
    detail: str = ""
    key: str = ""


def draw_choice(choice: Choice, width: int, label_width: int) -> Text:
    label_width = min(label_width + 2, width)
    key = cell(choice.key, 8, "key", right=True) if choice.key else Text()
    return cell(choice.label, label_width) + cell(choice.detail, width - label_width - key.cell_len - 1, "muted") + key


class ChoiceList(RowList[Choice]):
    def __init__(self, choices: Sequence[Choice] = ()) -> None:
        super().__init__(lambda choice, width: draw_choice(choice, width, self._label_width), click_action="open")
        self._choices = choices
        self._label_width = 0

    def on_mount(self) -> None:
        self.offer(self._choices, 0)

    def offer(self, choices: Sequence[Choice], cursor: int | None = None) -> None:
        self._choices = choices
        self._label_width = max((Text(choice.label).cell_len for choice in choices), default=0)
        self.show(choices, cursor)


class Chooser(Vertical):
    ACTION_GROUPS = ("list",)

    def __init__(self, choices: Sequence[Choice], placeholder: str, new: Callable[[str], Choice] | None = None) -> None:
        """With `new`, typing a name that is not among the choices offers to make it."""
        super().__init__()
        self._choices, self._new = choices, new
        self.field = Input(placeholder=placeholder, compact=True, select_on_focus=False)
        self._list = ChoiceList(choices)
        self._list.can_focus = False
        self._list.empty = Text("Nothing matches.")
        self._typed = ""

    def compose(self) -> ComposeResult:
        yield self.field
        yield self._list

    @property
    def current(self) -> Choice | None:
        self.on_input_changed()
        return self._list.current

    def offer(self, choices: Sequence[Choice]) -> None:
        self._choices = choices
        self._narrow()

    def on_input_changed(self) -> None:
        if self.field.value != self._typed:
            self._narrow()

    def action_down(self) -> None:
        self.on_input_changed()
        self._list.action_down()

    def action_up(self) -> None:
        self._list.action_up()

    def _narrow(self) -> None:
        self._typed = self.field.value
        typed = self._typed.strip().lower()
        labelled = [(choice.label.lower(), choice) for choice in self._choices]
        labelled.sort(key=lambda pair: (pair[0] != typed, not pair[0].startswith(typed), typed not in pair[0]))
        if self._new:
            found = [choice for label, choice in labelled if typed in label]
            if typed and all(label != typed for label, _ in labelled):
                # Enter completes the start of a name, but never takes one that only has the typed name inside it.
                found.insert(sum(label.startswith(typed) for label, _ in labelled), self._new(self._typed.strip()))
        else:
            words = typed.split()
            found = [
                choice
                for label, choice in labelled
                if all(word in f"{label} {choice.detail.lower()}" for word in words)
            ]
        self._list.offer(found, 0)
