"""Copies of the store, in `backups/` beside it."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from mnemo.core import clock
from mnemo.core.errors import StorageError
from mnemo.db.connection import Connection
from mnemo.db.scrubbing import scrub

DAILY = "daily"
PARTIAL = "mnemo-partial-"  # starts the name of a folder in which a copy is being made
_SLACK = 60_000  # milliseconds
_HOUR = 3_600  # seconds


@dataclass(frozen=True, slots=True)
class Backup:
    name: str
    time: datetime
    bytes: int


def folder_of(database: Path) -> Path:
    return database.with_name("backups")


def new_path(database: Path, label: str) -> Path:
    folder_of(database).mkdir(mode=0o700, exist_ok=True)
    stem = f"mnemo-{clock.to_datetime(clock.now()):%Y%m%d-%H%M%S}"
    paths = (folder_of(database) / f"{stem}{f'.{number}' * bool(number)}-{label}.db" for number in count())
    return next(path for path in paths if not path.exists())


def list_backups(database: Path) -> list[Backup]:
    """The newest first. One from the future was made by a clock that was wrong, and counts as the oldest."""
    found = []
    for path in folder_of(database).glob("mnemo-*.db"):
        with suppress(ValueError, FileNotFoundError):  # not named by mnemo, or just rotated away
            made = datetime.strptime(f"{path.name[:21]}Z", "mnemo-%Y%m%d-%H%M%S%z")
            is_past = clock.from_datetime(made) <= clock.now() + _SLACK
            found.append(((is_past, made, path.stat().st_mtime_ns), Backup(path.name, made, path.stat().st_size)))
    return [backup for _, backup in sorted(found, key=lambda each: each[0], reverse=True)]


def back_up(sql: Connection, label: str, whole: bool = False) -> Path:
    """Unless `whole`, it leaves out the channels that ask for no backup."""
    import tempfile

    try:
        path = new_path(sql.path, label)
        with (
            sql.doing("making a backup"),
            tempfile.TemporaryDirectory(prefix=PARTIAL, dir=path.parent) as folder,
        ):
            partial = Path(folder, "mnemo.db")  # a copy gets its real name only once it is whole
            partial.touch(mode=0o600)
            with closing(Connection(partial)) as copy:
                sql.copy_to(copy)
                copy.rows("PRAGMA journal_mode = DELETE")  # so that it is one file, whoever opens it
                if not whole:
                    _trim(copy)
            return partial.replace(path)
    except OSError as error:
        raise StorageError(f"cannot write a backup in {folder_of(sql.path)}: {error.strerror}") from None


def rotate(database: Path, label: str, keep: int) -> None:
    """It also removes what a backup that was cut short has left."""
    folder = folder_of(database)
    old = [folder / each.name for each in list_backups(database) if each.name.endswith(f"-{label}.db")][keep:]
    with suppress(OSError):  # Windows keeps a file that is open, and then the next rotation takes it
        _remove([*old, *(each for each in folder.glob(f"{PARTIAL}*") if each.stat().st_mtime < time.time() - _HOUR)])


def replace_backups(sql: Connection) -> None:
    """Swaps all backups, unfinished ones too, for one of the store as it is now."""
    old = list(folder_of(sql.path).glob("mnemo-*"))
    try:
        _remove(old)
    except OSError as error:
        raise StorageError(f"{error.filename} cannot be removed: {error.strerror}") from None
    if old:
        back_up(sql, DAILY)


def _remove(paths: list[Path]) -> None:
    import shutil

    for path in paths:
        with suppress(FileNotFoundError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _trim(copy: Connection) -> None:
    from mnemo.db.erasure import Erasure

    copy.run("UPDATE fact SET value = 0 WHERE name = 'purges_due'")
    if unwanted := copy.rows("SELECT scope, id FROM channel WHERE NOT backup"):
        with copy.writing():
            for scope, channel in unwanted:
                Erasure(copy, scope, bury=False).erase_contents(channel)
            copy.run("DELETE FROM seen_file")
        scrub(copy)
