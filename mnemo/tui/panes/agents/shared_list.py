"""The notes that every user of the open agent reads, over their latest changes."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from mnemo.core import phrases
from mnemo.core.errors import MnemoError
from mnemo.core.model import Note
from mnemo.core.text import counted
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.changes import RecentChanges
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.row_list import RowList
from mnemo.tui.widgets.text_panel import TextPanel, facts_table

_CHANGES_SHOWN = 8


class SharedList(Vertical):
    ACTION_GROUPS = ("shared", "list")

    def __init__(self, desk: Desk) -> None:
        super().__init__(classes="panel")
        self.desk, self._shared = desk, desk.store.shared
        self.rows: RowList[Note] = RowList(_draw)
        self.rows.empty = desk.keymap.prose(
            "Nothing is shared. An administrator adds a note here with {add_shared}; with several users, mnemo also "
            "suggests notes to share in Review."
        )
        self._changes = TextPanel()
        self._changes.can_focus = False
        self.border_title = plain(f"Shared memory of {desk.store.agent}")

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self._changes

    def hints(self) -> list[Text]:
        names = ["add_shared", "edit_shared", "pin_shared", "delete_shared", "shared_changes", "undo"]
        return [*map(self.desk.hint, [*names, "shared_consolidation"])]

    async def reload(self, go_to: int | None = None) -> None:
        store = self.desk.store
        notes, changes = await self.desk.read(lambda: (self._shared.list(), self._describe_changes()))
        wanted = go_to or (self.rows.current and self.rows.current.id)
        self.rows.show(notes, next((row for row, note in enumerate(notes) if note.id == wanted), None))
        self._changes.show(*changes)
        self._changes.display = bool(changes)
        is_off = not store.agents.get(store.agent).sharing
        self.border_subtitle = "sharing is off, so nobody is given these · " * is_off + counted(len(notes), "note")

    async def action_open(self) -> None:
        note = self._current()
        await Reader(self.desk, f"Shared note {note.id}", plain(note.text)).open()

    async def action_add_shared(self) -> None:
        self.desk.store.require_admin()

        async def save(values: dict[str, str]) -> None:
            add = partial(self._shared.add, values["text"], key=values["key"].strip() or None)
            await self.reload((await self.desk.change_shared(add)).notes[0])

        fields = [
            Field("text", placeholder="What should every user's agent know?", long=True),
            Field("key", placeholder="Optional: saving with a known key revises that note"),
        ]
        await Form(self.desk, "New shared note", fields, save).open()

    async def action_edit_shared(self) -> None:
        self.desk.store.require_admin()
        note = self._current()

        async def save(values: dict[str, str]) -> None:
            await self.desk.change_shared(partial(self._shared.edit, note.id, values["text"]))
            await self.reload()

        await Form(self.desk, f"Edit shared note {note.id}", [Field("text", note.text, long=True)], save).open()

    async def action_pin_shared(self) -> None:
        await self.desk.change_shared(partial(self._shared.pin, self._current().id, not self._current().pinned))
        await self.reload()  # before the next key, which acts on the row that is then under the cursor

    async def action_delete_shared(self) -> None:
        await self.desk.change_shared(partial(self._shared.delete, self._current().id))
        await self.reload()

    async def action_shared_changes(self) -> None:
        await RecentChanges(self.desk, shared=True).open()

    async def action_shared_consolidation(self) -> None:
        from mnemo.tui.dialogs.consolidation import LastConsolidation

        await LastConsolidation(self.desk, shared=True).open()

    def _current(self) -> Note:
        if self.rows.current is None:
            raise MnemoError("there is no shared note here")
        return self.rows.current

    def _describe_changes(self) -> list[RenderableType]:
        if not self.desk.store.is_admin():
            return [plain("Only administrators change shared memory, and see its changes.", "muted")]
        changes = self._shared.recent(_CHANGES_SHOWN)
        rows = [(phrases.age(each.time), each.summary + " (reverted)" * each.undone) for each in changes]
        return [plain("Recent changes", "heading"), facts_table(rows)] if rows else []


def _draw(note: Note, width: int) -> Text:
    age = cell(phrases.age(note.updated), 5, "muted", right=True)
    return plain("* " if note.pinned else "  ", "key") + cell(note.text, width - 8) + age
