"""Backups of the database. Listing and restoring need no open store, since it may be damaged."""

from collections.abc import Callable
from dataclasses import dataclass

from mnemo.config.home import Home
from mnemo.core.errors import StorageError
from mnemo.db import backups, restore
from mnemo.db.backups import Backup


@dataclass(frozen=True, slots=True)
class Restored:
    summary: str
    backup: str
    set_aside: str | None  # the backup that now holds the store as it was


def list_backups(home: Home) -> list[Backup]:
    """The newest first."""
    return backups.list_backups(home.database)


def restore_backup(
    home: Home, name: str | None = None, on_progress: Callable[[str], None] = lambda _: None
) -> Restored:
    """The newest by default. It replaces every agent's and user's notes and conversations."""
    try:
        used, kept = restore.restore(home.database, name, on_progress)
    except OSError as error:
        raise StorageError(f"cannot restore {home.database}: {error.strerror}") from None
    aside = f"; the store as it was is kept as {kept.name}" if kept else ""
    return Restored(f"Restored {used.name}{aside}", used.name, kept.name if kept else None)
