"""Six panels of figures. Enter opens the notes behind the one under the cursor."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import ScrollableContainer
from textual.geometry import Offset, Region
from textual.widget import Widget

from mnemo.analytics.charts import size
from mnemo.analytics.figures import WEEKDAYS, Figures, Step
from mnemo.analytics.periods import Period
from mnemo.core.errors import MnemoError
from mnemo.core.model import State, View
from mnemo.core.retention import SOON_DAYS
from mnemo.core.text import counted
from mnemo.store import Stats
from mnemo.tui.desk import Desk
from mnemo.tui.pane import Pane
from mnemo.tui.panes.analytics.bars import Bar, Bars, Opener
from mnemo.tui.panes.analytics.plots import Activity, Growth, Plot
from mnemo.tui.text import plain
from mnemo.tui.widgets.line import Line
from mnemo.tui.widgets.row_list import Heading

_PERIODS = list(Period)


class _Panels(ScrollableContainer, can_focus=False):
    def scroll_to_region(self, region: Region, **options: Any) -> Offset:
        """Just far enough. Textual would centre the focused panel, and cut both of its neighbours in half."""
        options.update(center=False, animate=False)
        return super().scroll_to_region(region, **options)

    def on_resize(self) -> None:
        """The panels have been laid out anew."""
        if (focused := self.screen.focused) and focused.parent is self:
            self.scroll_to_widget(focused, force=True, immediate=True)


class AnalyticsPane(Pane):
    ACTION_GROUPS = ("analytics", "list")
    ABOUT = (
        "What is stored, when it was written and how it is used. The period narrows growth, activity, learning and the "
        "most recalled. The arrow keys move among the figures, and Enter opens the notes behind one."
    )
    SCOPED_CSS = False  # the class -narrow is the screen's
    DEFAULT_CSS = """
    AnalyticsPane #period { padding: 0 1; }
    AnalyticsPane #panels { layout: grid; grid-size: 2; grid-rows: 1fr 10 1fr; overflow: hidden auto; }
    AnalyticsPane #panels > .panel { height: 100%; }
    AnalyticsPane.-short #panels { grid-rows: 10; }
    .-narrow AnalyticsPane #panels { grid-size: 1; grid-rows: 10; }
    """

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._period = Period.ALL
        self._shown: Period | None = None
        self._top = Line(id="period")
        self._channels = Bars("Channels: notes, then messages", 0.25, self._leave)
        self._growth, self._activity = Growth(self._leave, self._of_step), Activity(self._leave, self._of_hour)
        self._learning, self._storage = Bars("Learning", 0.3, self._leave), Bars("Storage", 0.3, self._leave)
        self._recall = Bars("Recall", 0.65, self._leave)
        self._panels: tuple[Bars | Plot, ...]
        self._panels = self._channels, self._growth, self._learning, self._activity, self._recall, self._storage
        self._last: Bars | Plot = self._channels

    def compose(self) -> ComposeResult:
        yield self._top
        yield _Panels(*(panel.add_class("panel") for panel in self._panels), id="panels")

    def on_resize(self) -> None:
        self.set_class(self.size.height < 28, "-short")

    def on_click(self, event: events.Click) -> None:
        if period := event.style.meta.get("period"):
            self._period = Period(period)
            self.reload()

    @property
    def main(self) -> Widget:
        return self._current

    @property
    def _current(self) -> Bars | Plot:
        """The panel that has the focus, or had it last."""
        self._last = next((panel for panel in self._panels if panel is self.screen.focused), self._last)
        return self._last

    def reload(self) -> None:
        self._draw_top(plain("Counting…" * (self._shown != self._period), "muted"))
        self.start(self._load)

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        return [hint("open", "Its notes"), hint("previous_period"), hint("next_period"), hint("next_panel")]

    def action_next_period(self) -> None:
        self._turn(1)

    def action_previous_period(self) -> None:
        self._turn(-1)

    async def action_open(self) -> None:
        if self._shown != self._period:
            await self._load()
        if (opener := self._current.opener) is None:
            raise MnemoError("no notes are behind this figure")
        await opener()

    def _turn(self, step: int) -> None:
        self._period = _PERIODS[(_PERIODS.index(self._period) + step) % len(_PERIODS)]
        self.reload()

    def _leave(self, across: int, down: int) -> None:
        width = 1 if self.screen.has_class("-narrow") else 2
        row, column = divmod(self._panels.index(self._current), width)
        if 0 <= column + across < width and 0 <= (to := (row + down) * width + column + across) < len(self._panels):
            self.go_to(self._panels[to])

    async def _load(self) -> None:
        store, period = self.desk.store, self._period
        figures, totals = await self.desk.read(lambda: (store.analytics.figures(period), store.stats()))
        self._shown = period
        held = f"{counted(totals.notes, 'note')}, {counted(totals.messages, 'message')}"
        if figures.undated_messages:
            held += f" ({figures.undated_messages:,} undated)"
        self._draw_top(plain(held if totals.notes or totals.messages else "Write or import notes first", "muted"))
        self._channels.show_bars(
            [
                Bar(each.name, (each.notes, each.messages), self._of_view(each.name, View(channel=each.name)))
                for each in figures.by_channel
            ]
        )
        self._growth.show(figures.growth, figures.undated_messages)
        self._activity.show(figures.heat_map)
        self._show_learning(figures, totals)
        self._show_recall(figures, totals)
        self._show_storage(figures, totals)

    def _draw_top(self, right: Text) -> None:
        names = [plain(f"[{each}]", "heading") if each == self._period else plain(each, "muted") for each in _PERIODS]
        for name, period in zip(names, _PERIODS, strict=True):
            name.stylize(Style(meta={"period": period.value}))
        self._top.show(Text("  ").join([plain("Period"), *names]), right=right)

    def _show_learning(self, figures: Figures, totals: Stats) -> None:
        learning, review = figures.learning, partial(self.desk.show_pane, "review")
        accepted = self._notes("Accepted", partial(self.desk.store.analytics.accepted, figures.period))
        tokens = self.desk.store.jobs.tokens().values()
        used = f"  A language model has used {sum(map(sum, tokens)):,} tokens"
        self._learning.border_subtitle = learning.summary
        self._learning.show_bars(
            [
                Bar("Proposed", (learning.proposed,), review),
                Bar("Accepted", (learning.accepted,), accepted),
                Bar("Rejected", (learning.rejected,)),
                Bar("Waiting now", (totals.waiting,), review),
                *[Heading(Text()), Heading(plain(used, "muted"))] * bool(tokens),
            ]
        )

    def _show_recall(self, figures: Figures, totals: Stats) -> None:
        store, top, of_all = self.desk.store, figures.most_recalled, (totals.notes,)
        never = self._notes("Never recalled", store.analytics.never_recalled)
        expiring = self._notes("Expiring soon", store.notes.expiring)
        ids = [note.id for note in top]
        self._recall.show_bars(
            [
                Bar("Never recalled", (figures.never_recalled,), never, of_all),
                Bar(f"Expiring within {SOON_DAYS} days", (figures.expiring_soon,), expiring, of_all),
                Heading(plain("  Most recalled" if top else "  No agent has recalled a note in this period", "muted")),
                *(
                    Bar(
                        note.text,
                        (note.uses,),
                        self._notes("Most recalled", partial(list, ids[place:])),
                        (top[0].uses,),
                    )
                    for place, note in enumerate(top)
                ),
            ]
        )

    def _show_storage(self, figures: Figures, totals: Stats) -> None:
        storage = figures.storage
        states = {State.ACTIVE: totals.notes, State.ARCHIVED: totals.archived, State.FORGOTTEN: totals.forgotten}
        characters = {"In notes": storage.note_characters, "In messages": storage.message_characters}
        files = {"Store file": storage.store_bytes, counted(storage.backups, "backup"): storage.backup_bytes}
        rows: list[Bar | Heading] = []
        for state, count in states.items():
            opener = self._of_view(name := f"{state.capitalize()} notes", View(state=state))
            rows.append(Bar(name, (count,), opener, (max(states.values()),)))
        rows.append(Heading(plain("  Characters", "muted")))
        rows += [Bar(name, (count,), None, (max(characters.values()),)) for name, count in characters.items()]
        rows.append(Heading(plain("  On the disk, for all agents and users", "muted")))
        rows += [Bar(name, (count,), None, (max(files.values()),), size(count)) for name, count in files.items()]
        self._storage.show_bars(rows)

    def _of_view(self, title: str, view: View) -> Opener:
        return self._notes(title, partial(self.desk.store.notes.ids, view))

    def _of_step(self, step: Step) -> Opener:
        title = f"Written in the week of {step.label}" if step.unit == "week" else f"Written {step.label}"
        return self._notes(title, partial(self.desk.store.analytics.notes_in, step))

    def _of_hour(self, day: int, hour: int) -> Opener:
        find = partial(self.desk.store.analytics.notes_at, day, hour, self._period)
        return self._notes(f"Written {WEEKDAYS[day]} {hour:02}:00", find)

    def _notes(self, title: str, find: Callable[[], Sequence[int]]) -> Opener:
        async def show() -> None:
            if not (ids := await self.desk.read(find)):
                raise MnemoError("no notes are behind this figure")
            await self.desk.show_notes(title, ids)

        return show
