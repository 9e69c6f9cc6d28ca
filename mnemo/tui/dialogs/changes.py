"""Recent changes: the journal, any entry of which can be reverted."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from mnemo.core import phrases
from mnemo.core.errors import MnemoError
from mnemo.core.model import Change
from mnemo.core.text import counted, shorten
from mnemo.memory.history import Undone
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.listing import ListDialog
from mnemo.tui.dialogs.working import Then, wait_for
from mnemo.tui.text import cell, paragraphs, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.text_panel import facts_table

MOST_CHANGES = 1_000
_QUOTED = 8


async def ask_to_revert(desk: Desk, change: Change, revert: Callable[[], Undone], then: Then[Undone]) -> None:
    warning = plain("What was changed again since is left alone. A revert cannot itself be undone.")
    choices = [CANCEL, Choice("Revert it", partial(wait_for, desk, "Reverting", partial(desk.write, revert), then))]
    await Menu(desk, "Revert this change?", paragraphs([plain(change.summary, "bold"), warning]), choices).open()


class RecentChanges(ListDialog[Change]):
    def __init__(self, desk: Desk, shared: bool = False) -> None:
        super().__init__(desk, "Changes to shared memory" if shared else "Recent changes")
        self._shared = shared
        self._journal = desk.store.shared if shared else desk.store.history
        self._reverted: Undone | None = None
        self.rows.empty = plain("Nothing has changed yet.", "muted")

    def hints(self) -> list[Text]:
        notes = [] if self._shared else [self.desk.hint("open", "Show its notes")]
        return [self.desk.hint("revert"), *notes, *super().hints()]

    def load(self) -> Sequence[Change]:
        return self._journal.recent(MOST_CHANGES)

    def draw(self, item: Change, width: int) -> Text:
        remark = "reverted" if item.undone else "final" if item.final else "automatic" if item.automatic else ""
        summary = cell(item.summary, width - 16, "muted" if item.undone else "")
        age = cell(phrases.age(item.time), 5, "muted", right=True)
        return summary + cell(remark, 11, "muted" if remark == "automatic" else "warning", right=True) + age

    def describe(self, item: Change) -> list[RenderableType]:
        store, just_reverted = self.desk.store, self._reverted
        if just_reverted and just_reverted.change.id == item.id:
            return [plain(just_reverted.summary, "success")]
        ids = store.history.notes_of(item.id)
        about = [f"change {item.id}", phrases.local_time(item.time), *[counted(len(ids), "note")] * bool(ids)]
        quoted = [(f"note {note.id}", shorten(note.text, 160)) for note in store.notes.many(ids[:_QUOTED])]
        return [plain(item.summary, "bold"), plain(" · ".join(about), "muted"), facts_table(quoted)]

    async def action_open(self) -> None:
        if self._shared:
            return
        change = self.current()
        if not (ids := await self.desk.read(partial(self.desk.store.history.notes_of, change.id))):
            raise MnemoError("it was reverted" if change.undone else "it touched no note")
        await self.close()
        await self.desk.show_notes(change.summary, ids)

    async def action_revert(self) -> None:
        change = self.current()
        if change.undone or change.final:
            raise MnemoError("it was reverted already" if change.undone else "an erase cannot be reverted")
        await ask_to_revert(self.desk, change, partial(self._journal.undo, change.id), self._show_reverted)

    async def _show_reverted(self, undone: Undone) -> None:
        self._reverted = undone
        self.desk.changes[:] = [change for change in self.desk.changes if change != undone.change.id]
        self.desk.done(undone.summary)
        await self.reload()
