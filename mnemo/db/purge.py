"""Removes what deleted or encrypted text leaves behind: in the indexes, in free pages, in the WAL and in backups."""

from mnemo.core.errors import StorageError
from mnemo.db.backups import list_backups, replace_backups
from mnemo.db.connection import Connection
from mnemo.db.scrubbing import scrub

UNFINISHED = "erased or encrypted text may still be on the disk, until `mnemo maintain` clears it"


def purge_after_commit(sql: Connection) -> None:
    """If the process dies first, the purge stays due."""
    sql.run("UPDATE fact SET value = value + 1 WHERE name = 'purges_due'")
    sql.after_commit(lambda: purge(sql))


def backups_notice(sql: Connection) -> str:
    """The end of the summary of a change that purges."""
    return "; a fresh backup replaced the older ones" * bool(list_backups(sql.path))


def purges_due(sql: Connection) -> int:
    return int(sql.value("SELECT value FROM fact WHERE name = 'purges_due'"))


def purge(sql: Connection) -> None:
    if not (due := purges_due(sql)):
        return
    try:
        _clear_files(sql)
    except StorageError as error:
        raise StorageError(f"the change is made, but {error}; {UNFINISHED}") from error
    sql.run("UPDATE fact SET value = max(0, value - ?) WHERE name = 'purges_due'", due)


def _clear_files(sql: Connection) -> None:
    with sql.doing("clearing the old text; if you stop this, `mnemo maintain` finishes it"):
        scrub(sql)
        busy = sql.value("PRAGMA wal_checkpoint(TRUNCATE)")
    replace_backups(sql)
    if busy:
        raise StorageError(f"another program keeps {sql.path}-wal open")
