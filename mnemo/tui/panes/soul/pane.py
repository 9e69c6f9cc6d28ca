"""The persona beside the trait log, or else one of the other memory files."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from mnemo.core.errors import MnemoError
from mnemo.core.model import Outcome
from mnemo.documents.page import gist
from mnemo.documents.soul import Trait, parse_soul
from mnemo.memory.document_places import SOUL, Document
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.document_pane import DocumentPane
from mnemo.tui.markdown import PROTECTED, document_parts
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.row_list import Heading, RowList
from mnemo.tui.widgets.text_panel import TextPanel


class SoulPane(DocumentPane):
    ACTION_GROUPS = ("soul", "list")
    ABOUT = (
        "How the agent behaves: its persona, and the traits that it has gained. Other memory files open here too. "
        f"{PROTECTED} marks text within <permanent_instruction> tags, which only you can change."
    )
    DEFAULT_CSS = """
    SoulPane { layout: horizontal; }
    SoulPane > * { width: 1fr; }
    SoulPane TextPanel { padding-left: 1; }
    """

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, desk.store.documents.places.soul)
        self.rows: RowList[Trait] = RowList(_draw, id="traits")
        self.rows.border_title = "Traits"
        self.rows.empty = desk.keymap.prose("No traits yet. {add_trait} adds one.")
        self._text, self._trait = TextPanel(id="text"), TextPanel(id="trait")
        self._trait.can_focus = False
        self._trait.styles.height = 6
        self._log = Vertical(self.rows, self._trait)
        for panel in (self.rows, self._text, self._trait):
            panel.add_class("panel")
        self._rows: list[Trait | Heading] = []
        self._shown: tuple[str, str] | None = None

    def compose(self) -> ComposeResult:
        yield from (self._text, self._log)

    @property
    def main(self) -> Widget:
        return self._text if self.picked else self.rows

    def hints(self) -> list[Text]:
        hint, whole = self.desk.hint, ["edit_soul", "pick_file", "soul_in_editor", "undo"]
        first = (
            [hint("back", f"Back to {SOUL}")] if self.picked else map(hint, ["add_trait", "edit_trait", "remove_trait"])
        )
        return [*first, *map(hint, whole)]

    def draw(self, document: Document) -> None:
        self._log.display = not self.picked
        self._text.border_title = plain(document.name if self.picked else f"Persona: {document.name}")
        try:
            text = document.read()
        except MnemoError as error:
            self._shown = None
            self._text.show(plain(f"✗ {error}", "error"))
            self._show_traits([])
            return
        if not self.picked:
            soul = parse_soul(text)
            self._show_traits(soul.traits)
            text = gist(soul.persona)
        if self._shown != (document.name, text):
            empty = self.desk.keymap.prose("Nothing yet. {edit_soul} writes it.")
            same_file = self._shown is not None and self._shown[0] == document.name
            self._text.show(*(document_parts(text) or [empty]), keep_scroll=same_file)
            self._shown = document.name, text

    def on_row_list_moved(self) -> None:
        trait = self.rows.current
        self._trait.display = trait is not None
        self._trait.border_title = f"Key {trait.key}" + ", protected" * trait.protected if trait else ""
        self._trait.show(*([plain(trait.text[:1_000])] if trait else []))

    async def action_add_trait(self) -> None:
        self.pick(self.documents.places.soul())
        await self._trait_form("New trait", "", self.documents.add_trait)

    async def action_edit_trait(self) -> None:
        if self.picked:
            await self.edit_here()
        else:
            trait = self._current()
            await self._trait_form("Edit trait", trait.text, partial(self.documents.edit_trait, trait.key))

    async def action_remove_trait(self) -> None:
        await self.desk.change(partial(self.documents.remove_trait, self._current().key))

    action_edit_soul = DocumentPane.edit_here
    action_soul_in_editor = DocumentPane.edit_outside

    async def action_pick_file(self) -> None:
        places = self.documents.places
        choices = [Choice(SOUL, partial(self.pick, places.soul()), "the persona and traits")]
        choices += [Choice(each.name, partial(self.pick, each)) for each in await self.desk.read(places.memory_files)]

        async def make(name: str) -> None:
            self.pick(places.memory_file(name))
            await self.edit_here()

        def new(typed: str) -> Choice:
            name = typed if typed.lower().endswith(".md") else f"{typed}.md"
            return Choice(name, partial(make, name), "a new file")

        await Picker(self.desk, "Memory files", choices, new).open()

    async def action_open(self) -> None:
        await (self.action_edit_trait() if self.screen.focused is self.rows else self.edit_here())

    def action_left(self) -> None:
        self.go_to(self._text)

    def action_right(self) -> None:
        self.go_to(self.rows)

    def action_back(self) -> None:
        self.pick(self.documents.places.soul())

    async def _trait_form(self, title: str, text: str, change: Callable[[str], Outcome]) -> None:
        async def save(values: dict[str, str]) -> None:
            await self.desk.change(partial(change, values["trait"]))
            self._point_at(self.documents.spell_trait(values["trait"]))

        hint = "A lasting habit, such as: States the trade-off before the recommendation"
        await Form(self.desk, title, [Field("trait", text, hint, long=True)], save).open()

    def _show_traits(self, traits: list[Trait]) -> None:
        current = self.rows.current
        self._rows = []
        for day, some in groupby(traits, lambda trait: trait.date):
            self._rows += [Heading(plain(f" {day or 'undated'}", "heading")), *some]
        self.rows.border_subtitle = f"{len(traits):,} of {self.desk.store.settings.current.trait_cap:,}"
        self._point_at(current.text if current else "")

    def _point_at(self, text: str) -> None:
        places = (at for at, row in enumerate(self._rows) if isinstance(row, Trait) and row.text == text)
        self.rows.show(self._rows, next(places, None))
        self.on_row_list_moved()

    def _current(self) -> Trait:
        if self.picked or self.rows.current is None:
            raise MnemoError("there is no trait here")
        return self.rows.current


def _draw(trait: Trait, width: int) -> Text:
    sign = plain(f"{PROTECTED} " * trait.protected, "warning")
    return sign + cell(trait.text, width - sign.cell_len)
