"""The steps of the merge wizard. Each shows the request so far, and changes its own part of it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from mnemo.core import phrases
from mnemo.core.errors import MnemoError
from mnemo.core.model import Channel, Privacy, Strategy
from mnemo.core.retention import spell_retention
from mnemo.core.text import counted, shorten
from mnemo.memory import merge_report
from mnemo.memory.merge import MergePreview, MergeRequest
from mnemo.memory.overlap import Conflict
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.notes import about_typed, guard
from mnemo.tui.dialogs.working import look_up
from mnemo.tui.diff import word_diff
from mnemo.tui.dispatch import call
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.chooser import Choice, ChoiceList, Chooser
from mnemo.tui.widgets.row_list import RowList
from mnemo.tui.widgets.text_panel import TextPanel, facts_table

_STRATEGIES = {
    Strategy.KEEP_ALL: ("Keep all", "Every note moves, duplicates too."),
    Strategy.DROP_DUPLICATES: ("Drop duplicates", "Notes with the same text become one, with all sources."),
    Strategy.NEWEST_WINS: ("Newest wins", "Drops duplicates, and each key keeps its newest note."),
}


class Draft:
    """What the steps share."""

    plan: MergePreview  # what the request would do, as last worked out

    def __init__(self, desk: Desk) -> None:
        self.desk, self.request = desk, MergeRequest([], "")

    async def work_out(self, request: MergeRequest, then: Callable[[], object]) -> None:
        """If it is refused or stopped, the draft stays as it was."""

        async def keep(plan: MergePreview) -> None:
            self.request, self.plan = request, plan
            await call(then)

        await look_up(self.desk, "Working out the merge", partial(self.desk.store.merge.preview, request), keep)

    def open_channels(self) -> list[Channel]:
        return [channel for channel in self.desk.store.channels.all() if not channel.archived]


class Step(Vertical):
    ACTION_GROUPS: ClassVar[tuple[str, ...]] = ("merge", "marks", "list")
    NAME: ClassVar[str]
    QUESTION: ClassVar[str]
    SHOWS_PLAN: ClassVar[bool] = False
    main: Widget

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.border_title = self.QUESTION

    def compose(self) -> ComposeResult:
        yield self.main

    def enter(self) -> bool:
        """Gets ready to be shown. False means that there is nothing to ask."""
        return True

    async def leave(self) -> bool:
        """Puts the answer in the request. False stays on this step."""
        return True

    def hints(self) -> list[Text]:
        return []


class Sources(Step):
    NAME, QUESTION = "Sources", "Which channels should be merged?"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.main = self.rows = RowList(self._draw, lambda channel: channel.name, click_action="mark")

    def reload(self) -> None:
        channels = self.draft.open_channels()
        self.rows.marks &= {channel.name for channel in channels}
        self.rows.show(channels)
        self._count_marks()

    async def leave(self) -> bool:
        if not self.rows.marks:
            raise MnemoError(f"mark the channels to merge with {self.draft.desk.keymap.label('mark')} first")
        self.draft.request = MergeRequest(sorted(map(str, self.rows.marks)), "", self.draft.request.strategy)
        return True

    def hints(self) -> list[Text]:
        return [self.draft.desk.hint("mark")]

    def action_mark(self) -> None:
        self.rows.toggle_mark()
        self._count_marks()

    def clear(self) -> None:
        self.rows.set_marks(set())
        self._count_marks()

    def _count_marks(self) -> None:
        self.border_subtitle = f"{len(self.rows.marks):,} marked"

    def _draw(self, channel: Channel, width: int) -> Text:
        name, guarded = min(30, width // 3), max(11, len(guard(channel)) + 2)
        return (
            Text(" ")
            + cell(channel.name, name)
            + cell(counted(channel.notes, "note"), 14, "muted", right=True)
            + cell(spell_retention(channel.retention_days), 11, "muted", right=True)
            + "  "
            + cell(guard(channel), guarded, "muted")
            + cell(", ".join(channel.keywords), width - name - 29 - guarded, "muted")
        )


class PickStrategy(Step):
    NAME, QUESTION = "Strategy", "What should happen to notes that overlap?"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.main = self.rows = ChoiceList([Choice(label, detail=detail) for label, detail in _STRATEGIES.values()])

    async def leave(self) -> bool:
        self.draft.request = replace(self.draft.request, strategy=list(_STRATEGIES)[self.rows.cursor])
        return True


class Target(Step):
    """It comes before the conflicts, because an existing target's notes can be in conflict too."""

    NAME, QUESTION = "Target", "Into which channel?"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._chooser = Chooser(
            [], "Type a new name, or pick a channel", lambda name: Choice(name, detail=about_typed(draft.desk, name))
        )
        self.main = self._chooser.field

    def compose(self) -> ComposeResult:
        yield self._chooser

    def enter(self) -> bool:
        sources = self.draft.request.sources
        channels = sorted(self.draft.open_channels(), key=lambda channel: channel.name not in sources)
        self._chooser.offer(
            [
                Choice(
                    each.name,
                    detail=counted(each.notes, "note") + ("; one of the sources" if each.name in sources else ""),
                )
                for each in channels
                if [each.name] != sources
            ]
        )
        return True

    def clear(self) -> None:
        self._chooser.field.clear()

    async def leave(self) -> bool:
        if choice := self._chooser.current:
            self.draft.request = replace(self.draft.request, into=choice.label, keep={}, retention=None, privacy=None)
        return choice is not None


class Conflicts(Step):
    NAME, QUESTION = "Conflicts", "These keys have more than one note. Which should stay?"
    SHOWS_PLAN = True
    SIDE_BY_SIDE = 3

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._conflicts: list[Conflict] = []
        self.main = self.rows = RowList(self._draw, id="conflicts")
        self._sides = TextPanel(id="sides")
        self._sides.can_focus = False

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self._sides

    def enter(self) -> bool:
        self._conflicts = list(self.draft.plan.conflicts)
        self.rows.styles.max_height = len(self._conflicts) + 1
        self.border_subtitle = counted(len(self._conflicts), "conflict")
        self.rows.show(self._conflicts, 0)
        self.on_row_list_moved()
        return bool(self._conflicts)

    def hints(self) -> list[Text]:
        hint = self.draft.desk.hint
        return [hint("left", "Keep left"), hint("right", "Keep right"), hint("keep_all")]

    def on_row_list_moved(self) -> None:
        if (conflict := self.rows.current) is None:
            return
        last = max(self.SIDE_BY_SIDE, self._place(conflict) + 1)
        notes = self.draft.desk.store.notes.many(conflict.notes[last - self.SIDE_BY_SIDE : last])
        table = Table.grid(padding=(0, 3), expand=True)
        for _ in notes:
            table.add_column(ratio=1, overflow="fold")
        stays = [conflict.keep in (None, note.id) or note.tier == "permanent" for note in notes]
        table.add_row(*(plain("✓ stays", "added") if kept else plain("✗ is archived", "error") for kept in stays))
        table.add_row(*(plain(f"{note.channel}, {phrases.local_time(note.updated)}", "muted") for note in notes))
        texts = [shorten(note.text, 1_000) for note in notes]
        table.add_row(*(word_diff(texts[0], texts[1], "match", "match") if len(texts) == 2 else map(plain, texts)))
        self._sides.show(table)

    def action_left(self) -> None:
        self._keep(lambda conflict: conflict.notes[max(self._place(conflict) - 1, 0)])

    def action_right(self) -> None:
        self._keep(lambda conflict: conflict.notes[min(self._place(conflict) + 1, len(conflict.notes) - 1)])

    def action_keep_all(self) -> None:
        self._keep(lambda _: None)

    def _keep(self, pick: Callable[[Conflict], int | None]) -> None:
        conflict, request = self._conflicts[self.rows.cursor], self.draft.request
        self._conflicts[self.rows.cursor] = replace(conflict, keep=pick(conflict))
        self.draft.request = replace(request, keep={**request.keep, conflict.key: pick(conflict)})
        self.rows.refresh()
        self.on_row_list_moved()

    @staticmethod
    def _place(conflict: Conflict) -> int:
        return 0 if conflict.keep is None else conflict.notes.index(conflict.keep)

    def _draw(self, conflict: Conflict, width: int) -> Text:
        if conflict.keep is None:
            decision = "keep both" if len(conflict.notes) == 2 else f"keep all {len(conflict.notes)}"
        else:
            decision = "keep the newest" if conflict.keep == conflict.notes[0] else "keep an older one"
        return cell(conflict.key, min(40, width - 20)) + plain(decision, "muted")


class Preview(Step):
    NAME, QUESTION = "Preview", "This is what will happen"
    SHOWS_PLAN = True
    DEFAULT_CSS = "Preview #facts { max-height: 15; }"

    def __init__(self, draft: Draft, apply: Callable[[], Awaitable[None]]) -> None:
        super().__init__(draft)
        self._apply = apply
        self._facts = TextPanel(id="facts")
        self.main = self.rows = ChoiceList()

    def compose(self) -> ComposeResult:
        yield self._facts
        yield self.rows

    def enter(self) -> bool:
        self._show(0)
        return True

    async def leave(self) -> bool:
        if (choice := self.rows.current) and choice.run:
            await call(choice.run)
        return False

    def _show(self, cursor: int | None = None) -> None:
        plan = self.draft.plan
        warnings = [plain(f"! {warning}", "warning") for warning in merge_report.warnings(plan)]
        safe = plain("No note will expire sooner, and none becomes less private.", "success")
        self._facts.show(*(warnings or [safe]), Text(), facts_table(merge_report.facts(plan)))

        own = [channel.retention_days for channel in [*plan.sources, *filter(None, [plan.existing])]]
        periods = [spell_retention(days) for days in sorted({7, 30, 90, 365, *filter(None, own)})] + ["forever"]
        period = spell_retention(plan.retention_days)
        other = Privacy.NORMAL if plan.privacy == Privacy.PRIVATE else Privacy.PRIVATE
        shorter = periods[periods.index(period) - 1]
        choices = [
            Choice(f"Merge into {plan.into}", self._apply, "encrypted" if plan.encrypted else "one undo reverts it"),
            Choice(f"Retention: {period}", partial(self._set, retention=shorter), f"change to {shorter}"),
            Choice(f"Privacy: {plan.privacy}", partial(self._set, privacy=other), f"change to {other}"),
        ]
        self.rows.offer(choices, cursor)

    async def _set(self, **choice: str) -> None:
        await self.draft.work_out(replace(self.draft.request, **choice), self._show)  # type: ignore[arg-type]
