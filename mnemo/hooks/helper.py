"""The processes that a hook leaves behind, for what it has no time for. Each ends by itself."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo.config.home import Home
from mnemo.core.errors import MnemoError
from mnemo.hooks.caller import Caller, cause_of
from mnemo.hooks.events import Event, to_person

if TYPE_CHECKING:
    from mnemo.store import Store

_SETTLING = 3_000  # milliseconds; a client may write its last reply after its last hook
_LOOK_SECONDS = 1


def work(caller: Caller) -> None:
    """Does the due jobs until the conversations are quiet and distilled. One such process runs for each memory."""
    from filelock import FileLock, Timeout

    from mnemo.importers.watchlist import Watchlist

    if hasattr(os, "nice"):
        os.nice(10)
    lock = FileLock(Watchlist(caller.home, caller.agent, caller.user).folder / "helper.lock", timeout=0, mode=0o600)
    with suppress(Timeout):
        while True:
            with lock, caller.open_store() as store:
                _work_until_quiet(store)
            if store.live.idle() >= _SETTLING:  # or else a hook came just now, and its helper found the lock taken
                return


def _work_until_quiet(store: "Store") -> None:
    from mnemo.jobs.schedule import QUIET

    def is_removed() -> bool:
        return not store.home.database.exists()

    while not is_removed():
        awaits_quiet = store.settings.current.auto_distill and store.live.has_undistilled()
        is_last = store.live.idle() >= _SETTLING + QUIET * awaits_quiet and not store.live.is_due()
        done = store.maintain(background=True, cancelled=is_removed) if store.jobs.due() else None
        if not (done and done.embedded) and (is_last or store.live.idle() >= _SETTLING + QUIET):
            return
        time.sleep(_LOOK_SECONDS)


def command(caller: Caller) -> None:
    """Runs the command of the event on stdin, and prints the answer for the hook, which may have gone by then."""
    from mnemo.commands import parse
    from mnemo.hooks.typed import answer

    event = Event(**json.load(sys.stdin))
    try:
        with caller.open_store() as store:
            parsed = parse(event.prompt, store)
            said = answer(store, event, parsed) if parsed else {}
    except Exception as error:
        said = to_person(f"mnemo: {cause_of(error)}")
        if not _tell(said) or not isinstance(error, MnemoError):
            raise
    else:
        _tell(said)


def _tell(answer: object) -> bool:
    """Whether the hook was still listening."""
    try:
        print(json.dumps(answer), flush=True)
    except OSError:
        return False
    return True


def main(task: str, home: str, agent: str, user: str) -> None:
    caller = Caller(Home(Path(home)), agent, user)
    try:
        if caller.home.path.is_dir():
            {"work": work, "command": command}[task](caller)
    except Exception as error:
        if caller.home.path.is_dir():
            caller.note_failure(f"{task} in the background", error)


if __name__ == "__main__":
    main(*sys.argv[1:])
