"""Copies of the store, in `backups/` beside it."""

import time
from pathlib import Path

from mnemo.db.connection import Connection


def back_up(sql: Connection, label: str) -> None:
    folder = _folder(sql)
    folder.mkdir(mode=0o700, exist_ok=True)
    # A copy gets its real name only once it is whole.
    partial = folder / "mnemo-partial.db"
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    sql.run("VACUUM INTO ?", str(partial))
    partial.replace(folder / f"mnemo-{time.strftime('%Y%m%d-%H%M%S')}-{label}.db")


def replace_backups(sql: Connection) -> None:
    """Swaps all backups for one of the store as it is now."""
    old = list(_folder(sql).glob("mnemo-*"))
    for backup in old:
        backup.unlink(missing_ok=True)
    if old:
        back_up(sql, "after-erase")


def _folder(sql: Connection) -> Path:
    return sql.path.with_name("backups")
