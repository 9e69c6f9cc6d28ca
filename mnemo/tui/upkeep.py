"""Keeps background work going while the app is open, and shows how it stands."""

from functools import cached_property
from typing import TYPE_CHECKING

from mnemo.tui.main_screen import MainScreen
from mnemo.tui.text import plain

if TYPE_CHECKING:
    from mnemo.jobs.background import Background

TICK_SECONDS = 1.0


class Upkeep:
    def __init__(self, screen: MainScreen) -> None:
        self._screen, self._desk = screen, screen.desk
        self._ticking = False

    def start(self) -> None:
        self._screen.set_interval(TICK_SECONDS, lambda: self._screen.run_worker(self._tick()))

    def stop(self) -> None:
        self._background.stop()

    @cached_property
    def _background(self) -> "Background":
        return self._desk.store.background()

    async def _tick(self) -> None:
        if self._ticking or self._desk.closing:
            return
        self._ticking = True
        news, state = await self._desk.background(self._poke)
        self._ticking = False
        self._screen.show_state(state)
        if news:
            self._screen.say(plain(news))

    def _poke(self) -> tuple[str, str]:
        store, news = self._desk.store, self._background.poke()
        if self._background.busy and (progress := store.jobs.progress()):
            return news, progress
        return news, "" if store.meaning.status().on else "meaning is off"
