"""A dialog of fields. When saving is refused it stays open with the reason, so that nothing typed is lost."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Label, Static, TextArea

from mnemo.core.errors import MnemoError
from mnemo.core.text import UNPRINTABLE
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dispatch import call
from mnemo.tui.text import plain


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str = ""
    placeholder: str = ""
    long: bool = False
    suggester: Suggester | None = None

    @property
    def shown(self) -> str:
        return UNPRINTABLE.sub("\ufffd", self.value)


class Form(Dialog):
    ACTION_GROUPS = ("form", "list", "app")

    def __init__(
        self,
        desk: Desk,
        title: str,
        fields: Sequence[Field],
        save: Callable[[dict[str, str]], Awaitable[object] | None],
        save_label: str = "Save",
        then: Callable[[], object] | None = None,
    ) -> None:
        """`save` gets each field's text by name. `then` runs once the form has closed."""
        super().__init__(desk, title)
        self._fields = {field: _widget(field) for field in fields}
        self._save, self._save_label, self._then = save, save_label, then
        self._refusal = Static(id="refusal")
        self._warned_of: dict[str, str] = {}

    def body(self) -> Iterable[Widget]:
        for field, widget in self._fields.items():
            yield Horizontal(Label(field.name.capitalize()), widget, classes="field")
        yield self._refusal

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        new_line = [hint("new_line")] if any(field.long for field in self._fields) else []
        return [hint("save", self._save_label), hint("back", "Cancel"), hint("next_panel", "Next field"), *new_line]

    def on_mount(self) -> None:
        for editor in self.query(TextArea):
            editor.move_cursor(editor.document.end)

    async def action_back(self) -> None:
        values = self._values()
        if values != self._warned_of and any(
            field.long and values[field.name] != field.value for field in self._fields
        ):
            self._warned_of = values
            self._refuse(f"not saved: {self.desk.keymap.label('back')} again discards what you typed")
        else:
            await self.close()

    async def action_save(self) -> None:
        try:
            await call(lambda: self._save(self._values()))
        except MnemoError as error:
            self._refuse(str(error))
            return
        await self.close()
        if self._then:
            await call(self._then)

    def action_new_line(self) -> None:
        if isinstance(self.focused, TextArea):
            self.focused.insert("\n")

    def action_next_panel(self) -> None:
        self.focus_next()

    def action_previous_panel(self) -> None:
        self.focus_previous()

    def _values(self) -> dict[str, str]:
        values = {}
        for field, widget in self._fields.items():
            typed = widget.text if isinstance(widget, TextArea) else widget.value
            values[field.name] = field.value if typed == field.shown else typed
        return values

    def _refuse(self, reason: str) -> None:
        self._refusal.update(plain(f"✗ {reason}"))
        self._refusal.display = True


def _widget(field: Field) -> Input | TextArea:
    if field.long:
        return TextArea(field.shown, compact=True, highlight_cursor_line=False, placeholder=field.placeholder)
    return Input(field.shown, placeholder=field.placeholder, compact=True, suggester=field.suggester)
