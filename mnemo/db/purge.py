"""Removes what deleted or encrypted text leaves behind: in the indexes, in free pages, in the WAL and in backups."""

from mnemo.core.errors import StorageError
from mnemo.db.backups import replace_backups
from mnemo.db.connection import Connection


def purge_after_commit(sql: Connection) -> None:
    """If the process dies first, the purge stays due."""
    sql.run("UPDATE fact SET value = value + 1 WHERE name = 'purges_due'")
    sql.after_commit(lambda: purge(sql))


def purges_due(sql: Connection) -> int:
    return int(sql.value("SELECT value FROM fact WHERE name = 'purges_due'"))


def purge(sql: Connection) -> None:
    if not (due := purges_due(sql)):
        return
    sql.compact()
    busy = sql.value("PRAGMA wal_checkpoint(TRUNCATE)")
    replace_backups(sql)
    if busy:
        raise StorageError(f"the change is made, but {sql.path}-wal keeps the old text until other programs close it")
    sql.run("UPDATE fact SET value = max(0, value - ?) WHERE name = 'purges_due'", due)
