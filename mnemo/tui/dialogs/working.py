"""Long work: it runs off the screen's thread, behind a dialog that shows how far it is."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from rich.text import Text
from textual.widget import Widget
from textual.widgets import ProgressBar

from mnemo.core.errors import LockedError
from mnemo.tui.desk import NOTICED_SECONDS, Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dispatch import call
from mnemo.tui.text import plain
from mnemo.tui.widgets.line import Line

Result = TypeVar("Result")
Then = Callable[[Result], Awaitable[object] | None]
Stop = Callable[[asyncio.Future[Any]], object]


class Job:
    """What the work and its dialog tell each other. The work calls it from its own thread."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.doing = "Working…"
        self.fraction: float | None = None
        self.stopping = False

    def tell(self, doing: str, fraction: float | None = None) -> None:
        self.doing, self.fraction = doing, fraction

    def stop(self) -> None:
        self.stopping = True

    def cancelled(self) -> bool:
        return self.stopping or self._desk.closing


async def work_on(
    desk: Desk, title: str, work: Callable[[Job], Result], then: Then[Result], stoppable: bool = False
) -> None:
    """`then` gets the result. With `stoppable`, Escape asks the work to stop."""
    job = Job(desk)
    stop = (lambda _: job.stop()) if stoppable else None
    await _wait(desk, title, job, partial(desk.background, partial(work, job)), then, stop)


async def look_up(desk: Desk, title: str, read: Callable[[], Result], then: Then[Result]) -> None:
    """For work that changes nothing, so that Escape can simply walk away from it."""
    await _wait(desk, title, Job(desk), partial(desk.background, read), then, asyncio.Future.cancel)


async def wait_for(
    desk: Desk, title: str, change: Callable[[], Awaitable[Result]], then: Then[Result] = lambda _: None
) -> None:
    """For a `desk.change` that grows with the store. Escape rolls it back, if it has not been committed."""
    job = Job(desk)

    def stop(_: object) -> None:
        job.stop()
        desk.stop_writing.set()

    await _wait(desk, title, job, change, then, stop)


async def _wait(
    desk: Desk, title: str, job: Job, start: Callable[[], Awaitable[Result]], then: Then[Result], stop: Stop | None
) -> None:
    """Work that ends at once shows no dialog. A refusal is shown where the work was started."""
    desk.store.report_progress_to(lambda step: job.tell(f"{step.partition(';')[0].capitalize() or 'Working'}…"))
    running = asyncio.ensure_future(start())
    dialog = _Working(desk, title, job, stop and partial(stop, running))
    app = dialog.actions

    async def finish() -> None:
        await dialog.close()
        if running.cancelled():
            return
        try:
            result = running.result()
        except LockedError:
            await app.offer_key(partial(_wait, desk, title, job, start, then, stop))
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
    DEFAULT_CSS = "_Working PercentageStatus { max-width: 5; }"

    def __init__(self, desk: Desk, title: str, job: Job, stop: Callable[[], object] | None) -> None:
        super().__init__(desk, title)
        self._job, self._stop = job, stop
        self._line, self._bar = Line(plain(job.doing)), ProgressBar(total=1, show_eta=False)
        self._bar.visible, self._started = False, time.monotonic()

    def body(self) -> Iterable[Widget]:
        return [self._line, self._bar]

    def hints(self) -> list[Text]:
        return [self.desk.hint("back", "Stop") if self._stop else plain("This cannot be stopped halfway.", "muted")]

    def on_mount(self) -> None:
        self.set_interval(0.1, self._draw)

    async def action_back(self) -> None:
        if self._stop:
            self._stop()

    def _draw(self) -> None:
        job = self._job
        elapsed = plain(f"{time.monotonic() - self._started:.0f} s", "muted")
        self._line.show(plain("Stopping…" if job.stopping else job.doing), right=elapsed)
        self._bar.visible = job.fraction is not None  # Textual would draw it full
        self._bar.update(progress=job.fraction or 0)
