"""Long work: it runs off the screen's thread, behind a dialog that shows how far it is."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

from rich.text import Text
from textual.widget import Widget
from textual.widgets import ProgressBar

from mnemo.core.errors import LockedError, MnemoError
from mnemo.tui.desk import NOTICED_SECONDS, Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.dispatch import call
from mnemo.tui.text import plain
from mnemo.tui.widgets.line import Line

Result = TypeVar("Result")


class Job:
    """What the work and its dialog tell each other. The work calls it from its own thread."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.doing = "Working…"
        self.fraction: float | None = None
        self.stopping = False

    def tell(self, doing: str, fraction: float | None = None) -> None:
        self.doing, self.fraction = doing, fraction

    def cancelled(self) -> bool:
        return self.stopping or self._desk.closing


async def work_on(
    desk: Desk,
    title: str,
    work: Callable[[Job], Result],
    then: Callable[[Result], Awaitable[object] | None],
    stoppable: bool = False,
) -> None:
    """`then` gets the result. Work that ends at once shows no dialog."""
    job = Job(desk)
    dialog, running = _Working(desk, title, job, stoppable), asyncio.ensure_future(desk.background(partial(work, job)))
    app = dialog.actions

    async def finish() -> None:
        await dialog.close()
        try:
            result = running.result()
        except LockedError:
            await app.offer_key(partial(work_on, desk, title, work, then, stoppable))
        except MnemoError as error:
            await Reader(desk, f"{title} stopped", plain(str(error), "error")).open()
        else:
            await call(partial(then, result))

    async def wait() -> None:
        await asyncio.wait([running])
        app.call_later(app.attempt, finish)  # in turn with the keys, like any action

    await asyncio.wait([running], timeout=NOTICED_SECONDS)
    if running.done():
        await finish()
    else:
        await dialog.open()
        app.run_worker(wait())


class _Working(Dialog):
    def __init__(self, desk: Desk, title: str, job: Job, stoppable: bool) -> None:
        super().__init__(desk, title)
        self._job, self._stoppable = job, stoppable
        self._line, self._bar = Line(plain(job.doing)), ProgressBar(show_eta=False)

    def body(self) -> Iterable[Widget]:
        return [self._line, self._bar]

    def hints(self) -> list[Text]:
        return [self.desk.hint("back", "Stop")] if self._stoppable else []

    def on_mount(self) -> None:
        self.set_interval(0.1, self._draw)

    async def action_back(self) -> None:
        self._job.stopping = self._stoppable

    def _draw(self) -> None:
        job = self._job
        self._line.show(plain("Stopping…" if job.stopping else job.doing))
        self._bar.update(total=None if job.fraction is None else 1, progress=job.fraction or 0)
