"""Puts a backup in the place of the store, which may be too damaged to open."""

import json
import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from mnemo.core.errors import MnemoError, NotFoundError, StorageError
from mnemo.core.text import shorten
from mnemo.db import backups
from mnemo.db.connection import Connection
from mnemo.db.migrate import migrate

_SET_ASIDE, _DAMAGED = "before-restore", "damaged"
_KEPT_ASIDE = 5


def damage(sql: Connection, thorough: bool = True) -> list[str]:
    """Unless `thorough`, it only checks that every page can be read, in a fifth of the time."""
    try:
        found = [line for line in sql.column(f"PRAGMA {'integrity' if thorough else 'quick'}_check(5)") if line != "ok"]
        orphans = sql.rows("PRAGMA foreign_key_check") if thorough else []
        found += [f"a row of {row[0]} refers to a missing {row[2]}" for row in orphans]
    except StorageError as error:
        return [str(error)]
    return found


def restore(database: Path, name: str | None, tell: Callable[[str], None]) -> tuple[Path, Path | None]:
    """Returns the backup that was used, and where the store that it replaced is kept."""
    chosen = _choose(database, name)
    tell("checking the backup")
    with tempfile.TemporaryDirectory(prefix=backups.PARTIAL, dir=chosen.parent) as folder:
        draft = Path(shutil.copy(chosen, Path(folder, database.name)))
        with closing(Connection(draft)) as copy, closing(Connection(database)) as live:
            if not _is_sound(copy):
                raise StorageError(f"the backup {chosen.name} is damaged; `mnemo backups` lists the others")
            migrate(copy)
            tell("setting the store aside")
            is_sound = database.exists() and _is_sound(live, thorough=False)  # every page of it is to be replaced
            valid = live.column("SELECT hash FROM token") if is_sound and _is_current(live, copy) else []
            # A token that was revoked since the backup must not work again.
            copy.run("DELETE FROM token WHERE hash NOT IN (SELECT value FROM json_each(?))", json.dumps(valid))
            if is_sound:
                kept = backups.back_up(live, _SET_ASIDE, whole=True)
                _carry_counters(live, copy)
                if _is_current(live, copy):
                    _carry_privacy(live, copy)
                tell("putting the backup in place")
                copy.copy_to(live)
                backups.rotate(database, _SET_ASIDE, _KEPT_ASIDE)
                return chosen, kept
            copy.rows("PRAGMA journal_mode = WAL")
        damaged = database.replace(backups.new_path(database, _DAMAGED)) if database.exists() else None
        for suffix in ("-wal", "-shm"):
            if (beside := Path(f"{database}{suffix}")).exists():
                beside.replace(f"{damaged or draft.with_name('old')}{suffix}")
        draft.replace(database)
    return chosen, damaged


def _choose(database: Path, name: str | None) -> Path:
    names = [backup.name for backup in backups.list_backups(database)]
    if name is None:
        usable = [each for each in names if not each.endswith((f"-{_DAMAGED}.db", f"-{_SET_ASIDE}.db"))]
        if not usable:
            raise MnemoError(f"there is no backup in {backups.folder_of(database)}")
        name = usable[0]
    elif Path(name).name not in names:
        raise NotFoundError(f'there is no backup "{shorten(name, 80)}"; `mnemo backups` lists them')
    return backups.folder_of(database) / Path(name).name


def _is_sound(sql: Connection, thorough: bool = True) -> bool:
    return not damage(sql, thorough) and bool(sql.value("PRAGMA user_version"))


def _is_current(live: Connection, copy: Connection) -> bool:
    return bool(live.value("PRAGMA user_version") == copy.value("PRAGMA user_version"))


def _carry_counters(live: Connection, copy: Connection) -> None:
    """No id is used twice, and processes that have the store open reload what they keep in memory."""
    with copy.writing():
        for table, last in live.rows("SELECT name, seq FROM sqlite_sequence"):
            copy.run("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", table, last)
            absent = "NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = ?1)"
            copy.run(f"INSERT INTO sqlite_sequence SELECT ?1, ?2 WHERE {absent}", table, last)
        for epoch, value in live.rows("SELECT name, value FROM fact WHERE name LIKE '%epoch'"):
            copy.run("UPDATE fact SET value = max(value, ?) + 1 WHERE name = ?", value, epoch)


def _carry_privacy(live: Connection, copy: Connection) -> None:
    """What was to be kept out stays out: its transcript is still on the disk, and may be imported again."""
    scopes = set(copy.column("SELECT id FROM scope"))
    with copy.writing():
        copy.run("DELETE FROM pause")
        for table in ("pause", "tombstone"):
            for row in live.rows(f"SELECT * FROM {table}"):
                if row[0] in scopes:
                    copy.run(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
        for row in live.rows("SELECT enabled, public, sharing, off_since, name FROM agent"):
            copy.run("UPDATE agent SET enabled = ?, public = ?, sharing = ?, off_since = ? WHERE name = ?", *row)
        for scope, identity in live.rows("SELECT scope, identity FROM conversation WHERE private"):
            marked = copy.run("UPDATE conversation SET private = 1 WHERE scope = ? AND identity = ?", scope, identity)
            if not marked.rowcount and scope in scopes:
                copy.run("INSERT OR IGNORE INTO tombstone VALUES (?, ?)", scope, identity)
