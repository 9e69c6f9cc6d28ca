"""The hook's process. A client waits for it, and takes exit code 2 as a veto, so it always exits 0, and in time."""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from mnemo.config.home import Home
from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten
from mnemo.hooks.caller import Caller
from mnemo.hooks.events import MOST_BYTES, is_set, read_event
from mnemo.hooks.turn import Turn

SECONDS = 1.5
_LAST_SECONDS = 0.25  # for what is left to do after that


def main(arguments: Sequence[str]) -> NoReturn:
    """`arguments` are those of the whole command line, without the word "hook"."""
    gc.disable()  # it would only walk the modules that are loading, and the process is short
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin while the hook works
    try:
        caller, unknown = _read_options(arguments)
        turn, seconds = Turn(caller), _seconds()

        def work() -> None:
            if unknown:  # it may be a misspelt --agent, and the memory someone else's
                raise MnemoError(f'cannot understand "{shorten(unknown[0].partition("=")[0], 40)}", so did nothing')
            turn.take(read_event(_read_stdin()))

        failure = _within(seconds, work)
        _within(_LAST_SECONDS + max(seconds - SECONDS, 0), lambda: _finish(caller, turn, failure))
    finally:
        os._exit(0)  # the work may still be waiting for a lock; what it has not committed stays due


def _read_options(arguments: Sequence[str]) -> tuple[Caller, list[str]]:
    """By hand, since Click takes long to load and exits with 2."""
    chosen, unknown, rest = {}, [], iter(arguments)
    for argument in rest:
        name, joined, value = argument.partition("=")
        if name in ("--home", "--agent", "--user") and (given := value if joined else next(rest, None)) is not None:
            chosen[name.removeprefix("--")] = given
        else:
            unknown.append(argument)
    return Caller(Home.find(chosen.pop("home", None)), **chosen), unknown


def _seconds() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("MNEMO_HOOK_SECONDS", ""))) <= 600:
            return seconds
    return SECONDS


def _read_stdin() -> bytes:
    return b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(MOST_BYTES + 1)


def _within(seconds: float, work: Callable[[], None]) -> BaseException | None:
    """Returns what went wrong. A thread can be left behind on any system, wherever it is stuck."""
    outcome: list[BaseException | None] = [TimeoutError()]

    def attempt() -> None:
        try:
            work()
            outcome.append(None)
        except BaseException as error:
            outcome.append(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    return outcome[-1]


def _finish(caller: Caller, turn: Turn, failure: BaseException | None) -> None:
    if isinstance(failure, TimeoutError):
        late = f"gave up after {_seconds():g} s; the store may be locked, or the machine busy"
        failure = None if turn.handed_over else MnemoError(late)
    if answer := turn.answer_despite(failure):
        with suppress(OSError):
            print(json.dumps(answer), flush=True)
    if failure:
        with suppress(MnemoError, OSError):
            caller.note_failure(turn.name, failure)
    if turn.leaves_work and not is_set("MNEMO_NO_BACKGROUND"):
        caller.start("work")
