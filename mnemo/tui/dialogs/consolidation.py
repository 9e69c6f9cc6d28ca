"""What the last consolidation did, with a way to run one and to revert it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from mnemo.core import phrases
from mnemo.core.errors import MnemoError
from mnemo.memory.history import Undone
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.changes import ask_to_revert
from mnemo.tui.dialogs.listing import ListDialog
from mnemo.tui.dialogs.working import Job, work_on
from mnemo.tui.diff import word_diff
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.row_list import Heading
from mnemo.tui.widgets.text_panel import facts_table

if TYPE_CHECKING:
    from mnemo.consolidation.consolidation import Consolidated, Consolidation, Tidied


class LastConsolidation(ListDialog["Tidied"]):
    def __init__(self, desk: Desk, shared: bool = False) -> None:
        super().__init__(desk, "Consolidation of shared memory" if shared else "Consolidation")
        self._shared, self._news = shared, ""

    @property
    def _consolidation(self) -> "Consolidation":
        """It is slow to load, so `load` is the first to ask for it."""
        return self.desk.store.shared_consolidation if self._shared else self.desk.store.consolidation

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        return [hint("run_now"), hint("revert"), hint("open", "Show the notes"), *super().hints()]

    def load(self) -> Sequence["Tidied | Heading"]:
        last, nightly = self._consolidation.last(), self.desk.store.settings.current.consolidate
        when = "once a night" if nightly else "when you ask"
        lines = [plain(f"It merges duplicates and replaces changed facts, {when}.", "muted")]
        lines += [plain(self._news, "success")] * bool(self._news)
        if last and last.change:
            lines.append(plain(last.summary, "bold") + plain(f"  {phrases.local_time(last.change.time)}", "muted"))
        else:
            lines.append(plain("No consolidation has changed anything yet."))
        return [*(Heading(Text("  ") + line) for line in [*lines, Text()]), *(last.details if last else ())]

    def draw(self, item: "Tidied", width: int) -> Text:
        return cell(item.note.text, width - 27) + cell(item.note.state_reason or "", 27, "muted", right=True)

    def describe(self, item: "Tidied") -> list[RenderableType]:
        note, kept = item.note, item.kept
        if kept is None:
            return [facts_table([(f"archived note {note.id}", note.text), ("why", note.state_reason or "")])]
        before, after = word_diff(note.text, kept.text)
        return [facts_table([(f"archived note {note.id}", before), (f"kept note {kept.id}", after)])]

    async def action_open(self) -> None:
        self.current()
        pairs = [row for row in await self.desk.read(self.load) if not isinstance(row, Heading)]
        ids = dict.fromkeys(note.id for pair in pairs for note in (pair.kept, pair.note) if note)
        await self.close()
        await self.desk.show_notes("The last consolidation", list(ids))

    async def action_run_now(self) -> None:
        def run(job: Job) -> "Consolidated":
            return self._consolidation.run(job.cancelled, job.tell)

        await work_on(self.desk, "Consolidating", run, self._tell, stoppable=True)

    async def action_revert(self) -> None:
        last = await self.desk.read(self._consolidation.last)
        if not (last and last.change) or last.change.undone:
            raise MnemoError("there is no consolidation to revert")
        await ask_to_revert(self.desk, last.change, self._consolidation.revert, self._tell)

    async def _tell(self, result: "Consolidated | Undone") -> None:
        self._news = f"Just now: {result.summary}"
        self.desk.done(result.summary)
        await self.reload()
