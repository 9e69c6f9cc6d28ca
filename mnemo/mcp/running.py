"""What both servers do as processes: open their users' stores, and leave no child behind."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mnemo.config.home import Home
from mnemo.core.errors import MnemoError
from mnemo.mcp.pool import Pool, Whose
from mnemo.memory.vault import PASSPHRASE_VARIABLE
from mnemo.store import Store

TEAM_LANES = 4


def own_pool(home: Home) -> Pool:
    return Pool(lambda whose: Store.open(home.path, agent=whose[0], user=whose[1]))


def team_pool(home: Home, operator: str) -> Pool:
    """MNEMO_PASSPHRASE is the passphrase of the user who starts the server. No one else's store, or job, sees it."""
    passphrase = os.environ.pop(PASSPHRASE_VARIABLE, None)

    def open_store(whose: Whose) -> Store:
        store = Store.open(home.path, agent=whose[0], user=whose[1])
        if passphrase and store.user == operator:
            with suppress(MnemoError):  # the channels stay locked, and say so when they are asked for
                store.vault.unlock(passphrase)
        return store

    return Pool(open_store, TEAM_LANES)


@contextmanager
def running(pool: Pool) -> Iterator[Pool]:
    def stop(*_: object) -> None:
        pool.stop_jobs()
        os._exit(0)  # the thread that reads stdin cannot be interrupted; a write that is cut short rolls back

    with pool:
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
                signal.signal(getattr(signal, name), stop)
        yield pool
