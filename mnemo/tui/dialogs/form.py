"""A dialog of fields. When saving is refused it stays open with the reason, so that nothing typed is lost."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Static, TextArea

from mnemo.core.errors import HeldForReviewError, LockedError, MnemoError
from mnemo.core.text import UNPRINTABLE
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dispatch import call
from mnemo.tui.text import plain
from mnemo.tui.widgets.line import Line
from mnemo.tui.widgets.toggle import Toggle

_ROOMY = 5  # a form with more fields has no blank lines between them
_ACRONYMS = ("api", "url")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str = ""
    placeholder: str = ""
    long: bool = False
    suggester: Suggester | None = None
    choices: tuple[str, ...] = ()  # the only values, if there are few
    secret: bool = False
    help: str = ""  # shown while it has the focus

    @property
    def label(self) -> str:
        return self.name.upper() if self.name in _ACRONYMS else self.name.replace("_", " ").capitalize()

    @property
    def shown(self) -> str:
        return UNPRINTABLE.sub("\ufffd", self.value)


def changed(fields: Sequence[Field], values: Mapping[str, str]) -> dict[str, str]:
    """Writing only these keeps what someone else has done to the rest meanwhile."""
    return {field.name: values[field.name] for field in fields if values[field.name] != field.value}


class Form(Dialog):
    ACTION_GROUPS = ("form", "list", "app")
    DEFAULT_CSS = "Form .field TextArea { padding: 0; }"

    def __init__(
        self,
        desk: Desk,
        title: str,
        fields: Sequence[Field],
        save: Callable[[dict[str, str]], Awaitable[object] | None],
        save_label: str = "Save",
        then: Callable[[], object] | None = None,
        explanation: str = "",
    ) -> None:
        """`save` gets each field's text by name. `then` runs once the form has closed.

        If `save` leaves another dialog on top, the form stays open under it.
        """
        super().__init__(desk, title)
        self._fields = {field: _widget(field) for field in fields}
        self._labels = {field: Line(plain(field.label)) for field in fields}
        for label in self._labels.values():
            label.styles.width = max([11, *(len(field.name) for field in fields)]) + 2
        self._save, self._save_label, self._then, self._explanation = save, save_label, then, explanation
        self._help = Line(id="field-help")

    def body(self) -> Iterable[Widget]:
        if self._explanation:
            yield Static(plain(self._explanation), id="explanation")
        dense = len(self._fields) > _ROOMY and self._has_help()
        for field, widget in self._fields.items():
            yield Horizontal(self._labels[field], widget, classes="field -dense" if dense else "field")

    def footer(self) -> Iterable[Widget]:
        return [self._help] if self._has_help() else []

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        hints = [hint("save", self._save_label), hint("back", "Cancel")]
        hints += [hint("next_panel", "Next field")] * (len(self._fields) > 1)
        hints += [hint("new_line")] * any(field.long for field in self._fields)
        return hints + [hint("mark", "Switch")] * any(field.choices for field in self._fields)

    def on_mount(self) -> None:
        for editor in self.query(TextArea):
            editor.move_cursor(editor.document.end)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for field, widget in self._fields.items():
            self._labels[field].set_class(widget is event.widget, "-current")
            if widget is event.widget:
                self._help.show(plain(field.help, "muted"))
        event.widget.scroll_visible(animate=False, immediate=True)  # Textual takes a field behind the footer for seen

    async def action_back(self) -> None:
        values = self._values()
        typed_much = any(field.long and values[field.name] != field.value for field in self._fields)
        if typed_much or len(changed(list(self._fields), values)) > 2:
            await self.discard(values)
        else:
            await self.close()

    async def action_save(self) -> None:
        try:
            await call(lambda: self._save(self._values()))
        except HeldForReviewError as held:
            await self.close()
            self.desk.done(f"Not a note yet: {held}")
        except LockedError:
            await self.actions.offer_key(self.action_save)
        except MnemoError as error:
            self.refuse(str(error))
        else:
            await self.close()
            if self._then:
                await call(self._then)

    async def action_quit(self) -> None:
        """A letter typed on a switch by mistake must not throw the form away."""

    def action_new_line(self) -> None:
        if isinstance(self.focused, TextArea):
            self.focused.insert("\n")

    def action_next_panel(self) -> None:
        """Takes the suggestion first, as in a shell."""
        if isinstance(field := self.focused, Input) and field.suggester:
            before = field.value
            field.action_cursor_right()
            if field.value != before:
                return
        self.focus_next()

    def action_previous_panel(self) -> None:
        self.focus_previous()

    def action_down(self) -> None:
        if isinstance(self.focused, TextArea):
            self.focused.action_cursor_down()
        else:
            self.focus_next()

    def action_up(self) -> None:
        if isinstance(self.focused, TextArea):
            self.focused.action_cursor_up()
        else:
            self.focus_previous()

    def _has_help(self) -> bool:
        return any(field.help for field in self._fields)

    def _values(self) -> dict[str, str]:
        values = {}
        for field, widget in self._fields.items():
            typed = widget.text if isinstance(widget, TextArea) else widget.value
            values[field.name] = field.value if typed == field.shown else typed
        return values


def _widget(field: Field) -> Input | TextArea | Toggle:
    if field.choices:
        return Toggle(field.choices, field.value)
    if field.long:
        return TextArea(field.shown, compact=True, highlight_cursor_line=False, placeholder=field.placeholder)
    return Input(
        field.shown, placeholder=field.placeholder, password=field.secret, compact=True, suggester=field.suggester
    )
