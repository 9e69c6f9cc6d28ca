"""Using the app in tests the way a person does: by keys and clicks, and by reading the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Region

from mnemo.tui.app import MnemoApp

WIDE, NARROW = (120, 36), (80, 24)


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def row(self):
        """The row under the cursor of the list that has the focus."""
        rows = self.app.focused
        return next(line.text for line in rows.render_lines(Region(0, 0, *rows.outer_size)) if "›" in line.text)

    async def settle(self):
        await self.pilot.pause()
        while self.app.is_running and any(not worker.is_finished for worker in self.app.workers):
            await asyncio.sleep(0.01)
        await self.pilot.pause()
        if self.app.is_running and self.app.workers:  # what one led to
            await self.settle()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def type(self, text):
        """All at once, as from a fast typist."""
        for letter in text:
            self.app.post_message(events.Key({" ": "space", "\n": "enter", "\t": "tab"}.get(letter, letter), letter))
        done = asyncio.Event()
        self.app.call_later(done.set)
        while self.app.is_running and not done.is_set():
            await asyncio.sleep(0.005)
        await self.settle()

    async def click(self, text, on_line_with="", times=1):
        y, line = next(
            (y, line) for y, line in enumerate(self.screen.splitlines()) if text in line and on_line_with in line
        )
        await self.pilot.click(offset=(line.rindex(text), y), times=times)
        await self.settle()

    async def sees(self, text, shown=True):
        for _ in range(200):
            if (text in self.screen) == shown:
                return
            await self.pilot.pause(0.05)
        raise AssertionError(f"{text!r} is {'not' if shown else 'still'} on the screen:\n{self.screen}")

    async def sees_no(self, text):
        await self.sees(text, shown=False)


@asynccontextmanager
async def using(store, size=WIDE):
    async with MnemoApp(store).run_test(size=size) as pilot:
        person = Person(pilot)
        await person.settle()
        yield person
