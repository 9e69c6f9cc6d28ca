"""The open stores, the threads that work on them, and their background jobs. It does not import the slow SDK."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Self, TypeVar

from mnemo.core.errors import MnemoError
from mnemo.jobs.background import Background
from mnemo.store import Store

Result = TypeVar("Result")
Whose = tuple[str, str]  # an agent and a user

# A store keeps about 600 bytes in memory for each note and message, so its weight is counted in those.
LANE_WEIGHT = 250_000
EMPTY_WEIGHT = 10_000
ROUND_SECONDS = 3.0
_GLANCE_SECONDS = 0.1


@dataclass(slots=True)
class _Seat:
    store: Store
    background: Background
    weight: int = 0

    def weigh(self) -> None:
        stats = self.store.stats()
        self.weight = EMPTY_WEIGHT + stats.notes + stats.messages


class _Lane:
    """One thread, and the stores that only it uses: each then has one connection, and can be closed."""

    def __init__(self, open_store: Callable[[Whose], Store]) -> None:
        self.thread = ThreadPoolExecutor(1, "mnemo-lane")
        self.seats: OrderedDict[Whose, _Seat] = OrderedDict()  # the longest unused first
        self._open_store = open_store

    def store(self, whose: Whose) -> Store:
        if whose not in self.seats:
            store = self._open_store(whose)
            self.seats[whose] = _Seat(store, store.background())
            self.seats[whose].weigh()
        self.seats.move_to_end(whose)
        while self._is_overweight():
            self.seats.popitem(last=False)[1].store.close()
            gc.collect()  # a store's parts refer to each other, and would hold on to its vectors for long
        return self.seats[whose].store

    def _is_overweight(self) -> bool:
        """The heaviest is not counted, or a very large store and its neighbours would close each other in turn."""
        return sum(sorted(seat.weight for seat in self.seats.values())[:-1]) > LANE_WEIGHT

    def poke(self, whose: Whose) -> Background | None:
        if (seat := self.seats.get(whose)) is None:
            return None
        seat.weigh()
        seat.background.poke()
        return seat.background

    def close(self) -> None:
        while self.seats:
            self.seats.popitem()[1].store.close()


class Pool:
    """Each user has a `Store` of their own, so that no two share a key or anything that is kept in memory."""

    def __init__(self, open_store: Callable[[Whose], Store], lanes: int = 1) -> None:
        self._lanes = [_Lane(open_store) for _ in range(lanes)]
        self._lane_of: dict[Whose, _Lane] = {}
        self._stopping = threading.Event()
        self._rounds = threading.Thread(target=self._do_jobs, name="mnemo-jobs", daemon=True)

    def __enter__(self) -> Self:
        self._rounds.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_jobs()
        for lane in self._lanes:
            lane.thread.submit(lane.close)
            lane.thread.shutdown()

    def submit(self, whose: Whose, work: Callable[[Store], Result]) -> Future[Result]:
        lane = self._lane_of.setdefault(whose, self._lanes[len(self._lane_of) % len(self._lanes)])
        return lane.thread.submit(lambda: work(lane.store(whose)))

    def stop_jobs(self) -> None:
        self._stopping.set()
        self._rounds.join()

    def _do_jobs(self) -> None:
        """The open stores take turns, so there is one child process at a time."""
        while not self._stopping.wait(ROUND_SECONDS):
            for whose, lane in self._lane_of.copy().items():
                with suppress(MnemoError, OSError):  # it stays due, and `mnemo doctor` says what is wrong
                    self._see_out(lane.thread.submit(lane.poke, whose).result())
                if self._stopping.is_set():
                    return

    def _see_out(self, background: Background | None) -> None:
        if background is None:
            return
        while not self._stopping.wait(_GLANCE_SECONDS):
            if not background.busy:
                return  # the next poke collects it
        background.stop()
