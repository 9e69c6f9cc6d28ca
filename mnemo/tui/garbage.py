"""Keeps Python's garbage collector from stalling a key press.

A full collection walks every object, and an app that has been used for a while has enough for a third of a second. So
whatever survives one is set aside, and is looked at again only once the person has stopped typing for a while.
"""

import gc
import time

# A frame makes thousands of objects. At Python's 700 it collects many times in each; at 50,000, once takes 40 ms.
YOUNG_OBJECTS = 6_000
_FULL, _IDLE_SECONDS = 2, 30


class Collector:
    def __init__(self) -> None:
        self._last_input: float | None = None

    def __enter__(self) -> None:
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS, 2, 3)
        gc.callbacks.append(_set_survivors_aside)

    def __exit__(self, *_: object) -> None:
        gc.callbacks.remove(_set_survivors_aside)

    def note_input(self) -> None:
        self._last_input = time.monotonic()

    def tidy_if_idle(self) -> None:
        if self._last_input is not None and time.monotonic() - self._last_input > _IDLE_SECONDS:
            self._last_input = None
            gc.unfreeze()
            gc.collect()


def _set_survivors_aside(phase: str, about: dict[str, int]) -> None:
    if phase == "stop" and about["generation"] == _FULL:
        gc.freeze()
