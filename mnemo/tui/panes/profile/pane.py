"""A profile's tables, over the rest of its text."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from mnemo.core.errors import MnemoError
from mnemo.core.model import Outcome
from mnemo.documents.page import gist
from mnemo.documents.profile import Profile, Row, Section
from mnemo.memory.document_places import Document
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import Menu, Picker
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.document_pane import DocumentPane
from mnemo.tui.markdown import PROTECTED, document_parts
from mnemo.tui.panes.profile import tables
from mnemo.tui.panes.profile.tables import Entry
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.drawing import SCROLLBAR
from mnemo.tui.widgets.row_list import GUTTER, Heading, RowList
from mnemo.tui.widgets.text_panel import TextPanel

BORDERS = 2


class ProfilePane(DocumentPane):
    ACTION_GROUPS = ("profile", "list")
    ABOUT = (
        "What agents know of you. Each guest and group has a profile of its own. "
        f"{PROTECTED} marks text within <permanent_instruction> tags, which only you can change."
    )
    DEFAULT_CSS = "ProfilePane #prose { padding-left: 1; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, desk.store.documents.places.profile)
        no_rows = partial(desk.keymap.prose, "No rows. {add_row} adds one.")
        self.rows: RowList[Entry] = RowList(lambda entry, _: tables.draw(entry) or no_rows(), id="tables")
        self._prose = TextPanel(id="prose")
        self._prose.border_title = "Other text"
        for panel in (self.rows, self._prose):
            panel.add_class("panel")
        self._profile = Profile([], "")
        self._lines: list[Entry | Heading] = []

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._prose)

    @property
    def main(self) -> Widget:
        return self.rows

    def hints(self) -> list[Text]:
        names = ["add_row", "edit_row", "remove_row", "pick_profile", "edit_profile", "profile_in_editor", "undo"]
        return [*map(self.desk.hint, names)]

    def draw(self, document: Document) -> None:
        self.rows.border_title = plain(f"{_whose(document)}: {document.name}")
        before = self._profile
        try:
            self._profile = self.documents.profile(document)
        except MnemoError as error:
            self._profile = Profile([], "")
            way_out = self.desk.keymap.prose("The file is left alone. {edit_profile} opens it.")
            self.rows.empty = plain(f"✗ {error}\n", "error") + way_out
        profile = self._profile
        prose = gist(profile.prose)
        if not prose and self._prose.has_focus:
            self.go_to(self.rows)
        self._prose.display = bool(prose)
        self._prose.styles.height = "35%" if any(each.rows for each in profile.sections) else "55%"
        if profile.prose != before.prose:
            self._prose.show(*document_parts(prose))
        self.on_resize()

    def on_resize(self) -> None:
        current = self.rows.current
        self._lines = tables.lines(self._profile.sections, self.size.width - BORDERS - GUTTER - SCROLLBAR)
        self._point_at(*((current.section.name, _key(current.row)) if current else ("", "")))

    def on_row_list_moved(self) -> None:
        if self.rows.cursor == tables.FIRST_ROW:  # the list itself keeps only one line above the cursor in view
            self.rows.scroll_home(animate=False)

    def pick(self, document: Document) -> None:
        self.rows.show([], 0)
        super().pick(document)

    async def action_add_row(self) -> None:
        section = self._entry().section
        work = partial(self.documents.upsert_rows, section.name, of=self.document)
        await self._row_form(f"New row in {section.name}", section, {}, lambda values: work([values]))

    async def action_edit_row(self) -> None:
        section, row = self._entry().section, self._entry().row
        if row is None:
            await self.action_add_row()
        else:
            work = partial(self.documents.edit_row, section.name, row, of=self.document)
            await self._row_form(f"Edit row in {section.name}", section, row.values, work)

    async def action_remove_row(self) -> None:
        entry = self._entry()
        if entry.row is None:
            raise MnemoError("there is no row here")
        await self.desk.change(partial(self.documents.remove_rows, entry.section.name, [entry.row], self.document))

    action_edit_profile = DocumentPane.edit_here
    action_profile_in_editor = DocumentPane.edit_outside

    async def action_pick_profile(self) -> None:
        places = self.documents.places
        choices = [
            Choice(each.visitor or "You", partial(self.pick, each), each.kind if each.visitor else each.name)
            for each in [places.profile(), *await self.desk.read(places.visitors)]
        ]

        async def ask_kind(name: str) -> None:
            kinds = [
                Choice("A guest", lambda: self.pick(places.profile(guest=name))),
                Choice("A group", lambda: self.pick(places.profile(group=name))),
            ]
            await Menu(self.desk, "New profile", plain(f"What is {name}?"), kinds).open()

        def new(name: str) -> Choice:
            return Choice(name, partial(ask_kind, name), "a new guest or group")

        await Picker(self.desk, "Whose profile", choices, new).open()

    async def action_open(self) -> None:
        await (self.action_edit_row() if self.screen.focused is self.rows else self.edit_here())

    def action_left(self) -> None:
        self.go_to(self.rows)

    def action_right(self) -> None:
        self.go_to(self._prose)

    def action_back(self) -> None:
        if self.picked and self.screen.focused is self.rows:
            self.pick(self.documents.places.profile())
        self.go_to(self.rows)

    async def _row_form(
        self, title: str, section: Section, values: dict[str, str], change: Callable[[dict[str, str]], Outcome]
    ) -> None:
        key_column = section.columns[0]

        async def save(new: dict[str, str]) -> None:
            key = new[key_column].strip().lower()
            if not values and key in map(_key, section.rows):
                raise MnemoError(f'there is a row "{key}" already: edit that one, or choose another {key_column}')
            await self.desk.change(partial(change, new))
            self._point_at(section.name, key)

        fields = [
            Field(name, values.get(name, ""), long=name == section.columns[-1] or "\n" in values.get(name, ""))
            for name in section.columns
        ]
        await (form := Form(self.desk, title, fields, save)).open()
        if values:
            form.focus_next()  # a value changes more often than its key

    def _point_at(self, section: str, key: str) -> None:
        """The cursor stays where it is if that row is there, or is gone."""
        places = [
            at
            for at, line in enumerate(self._lines)
            if isinstance(line, Entry) and line.section.name == section and _key(line.row) == key
        ]
        self.rows.show(self._lines, places[0] if places and self.rows.cursor not in places else None)

    def _entry(self) -> Entry:
        if self.rows.current is None:
            raise MnemoError("the file cannot be understood; mend it first")
        return self.rows.current


def _key(row: Row | None) -> str:
    return next(iter(row.values.values())).lower() if row else ""


def _whose(document: Document) -> str:
    return f"{document.kind.capitalize()} {document.visitor}" if document.visitor else "You"
