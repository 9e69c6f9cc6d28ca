"""Creates a store, or brings an older one up to date. A store's version is the number of migrations it has had."""

from pathlib import Path

from mnemo.core.errors import StorageError
from mnemo.db.backups import back_up
from mnemo.db.connection import Connection

MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(sql: Connection) -> None:
    scripts = sorted(MIGRATIONS.glob("*.sql"))
    if not sql.path.exists():
        sql.path.touch(mode=0o600)  # SQLite gives its WAL the same mode
    if _version(sql, newest=len(scripts)) == len(scripts):
        return

    from filelock import FileLock  # slow to import, and rarely needed

    with FileLock(sql.path.with_suffix(".lock"), mode=0o600):
        version = _version(sql, newest=len(scripts))  # another process may have done the work meanwhile
        if version == 0:
            sql.rows("PRAGMA journal_mode = WAL")
        elif version < len(scripts):
            back_up(sql, f"version-{version}", whole=True)
        # With foreign keys on, a migration that rebuilds a table would delete the rows that refer to it.
        sql.run("PRAGMA foreign_keys = 0")
        for number, script in enumerate(scripts[version:], start=version + 1):
            sql.run_script(f"{script.read_text(encoding='utf-8')}\nPRAGMA user_version = {number};")
        sql.run("PRAGMA foreign_keys = 1")


def _version(sql: Connection, newest: int) -> int:
    version = int(sql.value("PRAGMA user_version"))
    if version > newest:
        raise StorageError(
            f"{sql.path} was written by a newer mnemo (store version {version}; this one reads up to {newest}): "
            "upgrade mnemo to open it"
        )
    return version
