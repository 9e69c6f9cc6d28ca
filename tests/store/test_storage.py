import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import import_records, run, run_json, said, sql, texts
from transcripts import write_jsonl

from mnemo import StorageError, Store
from mnemo.db import migrate, tables
from mnemo.db.connection import Connection

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions and limits")

FIRST_ROWS = """
INSERT INTO agent (name) VALUES ('default');
INSERT INTO scope (agent, user) VALUES ('default', 'owner'), ('default', '');
INSERT INTO channel (scope, name, purpose) VALUES (1, 'general', 'default'), (2, 'shared', 'default');
INSERT INTO note (
    scope, channel, topic, tier, pinned, importance, author, routed, fingerprint, created, updated, touched, vouched,
    text
) VALUES (1, 1, 'other', 'mutable', 0, 0.5, 'person', 'by default', 1, 1778241600000, 1778241600000, 0, 1, 'Kept');
PRAGMA user_version = 1;
"""
WRITER = """
import sys
from mnemo import Store
with Store.open() as store:
    for number in range(25):
        store.remember(f"Writer {sys.argv[1]} says {number}", channel="shared")
        store.remember("Everyone says this")
"""


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    def add(script):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        (folder / "9999_test.sql").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)

    return add


def test_models_agree_with_the_migrations(store, home):
    models = [each for each in vars(tables).values() if isinstance(each, type) and issubclass(each, tables.Table)]
    for model in set(models) - {tables.Table, tables.Scoped}:
        columns = {row[1] for row in sql(home, f"PRAGMA table_info({model._meta.table_name})")}
        assert columns == set(model._meta.columns), model


def test_an_older_store_is_backed_up_and_migrated_whole(home, next_migration):
    with Store.open(home) as store:
        said(store, "I prefer tabs over spaces.")
        store.review.accept(store.review.ids())
        before = store.list()
    [(version,)] = sql(home, "PRAGMA user_version")
    next_migration("ALTER TABLE note ADD COLUMN extra TEXT;")
    with Store.open(home) as store:
        assert store.list() == before
    assert sql(home, "PRAGMA user_version") == [(version + 1,)]
    [backup] = (home / "backups").iterdir()
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT count(*), user_version FROM note, pragma_user_version").fetchone() == (1, version)


def test_a_failed_migration_changes_nothing(store, home, next_migration):
    store.remember("Kept")
    version = sql(home, "PRAGMA user_version")
    next_migration("DELETE FROM note; SELECT nothing FROM nowhere;")
    with pytest.raises(sqlite3.OperationalError):
        Store.open(home)
    assert (texts(store.list()), sql(home, "PRAGMA user_version")) == (["Kept"], version)


def test_a_newer_store_is_refused_untouched(home):
    Store.open(home).close()
    sql(home, "PRAGMA user_version = 999")
    before = {path: path.read_bytes() for path in home.iterdir()}
    with pytest.raises(StorageError, match="newer mnemo"):
        Store.open(home)
    assert {path: path.read_bytes() for path in home.iterdir()} == before


def test_two_stores_can_be_open_at_once(store, tmp_path):
    with Store.open(tmp_path / "odd ?#% name") as other:
        store.remember("Here")
        other.remember("There")
        assert (texts(store.list()), texts(other.list())) == (["Here"], ["There"])


def test_eight_writers_and_an_import_on_a_new_store_lose_nothing(home, tmp_path):
    records = ({"conversation": f"c{number // 50}", "text": f"Message {number}"} for number in range(12_000))
    importing = ["-m", "mnemo", "import", write_jsonl(tmp_path / "long.jsonl", records)]
    commands = [importing, importing, *(["-c", WRITER, str(number)] for number in range(8))]
    processes = [subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0] * 10
    with Store.open(home) as store:
        assert (store.stats().notes, store.stats().messages, store.damage()) == (8 * 25 + 1, 12_000, [])


@posix_only
def test_only_the_owner_can_read_the_home(store, home):
    store.remember("Mine")
    assert {
        path.name: path.stat().st_mode & 0o077 for path in [home, *home.iterdir()] if path.stat().st_mode & 0o077
    } == {}


@posix_only
def test_a_full_disk_is_named_and_loses_nothing(store, tmp_path):
    import resource

    store.remember("Kept")
    file = write_jsonl(tmp_path / "big.jsonl", ({"text": f"Note number {number} " * 20} for number in range(3000)))
    result = run("import", file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)))
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "full" in result.stderr
    assert (texts(store.list()), store.damage()) == (["Kept"], [])
    assert run_json("import", file)["notes"] == 3000


@posix_only
@pytest.mark.parametrize("ending", ["store.close()", "os.remove(f'{store.home.database}-shm'); os._exit(0)"])
def test_a_disk_with_no_room_at_all_can_be_read(home, ending):
    import resource

    script = f"import os, mnemo; store = mnemo.Store.open(); store.remember('Kept'); {ending}"
    subprocess.run([sys.executable, "-c", script], check=True)
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    for command in (["list"], ["search", "kept"], ["recall", "kept"]):
        assert "Kept" in run(*command, **full).stdout
    assert run_json("doctor", **full)["ok"]
    refused = run("remember", "More", **full)
    assert (refused.returncode, len(refused.stderr.splitlines()), "is full" in refused.stderr) == (1, 1, True)
    assert (run_json("remember", "More")["id"], run_json("doctor")["ok"]) == (2, True)


def test_a_read_only_home_can_be_read_and_says_why_it_cannot_be_written(home, monkeypatch):
    with Store.open(home) as store:
        store.remember("Kept")
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root, who may be running this
    with Store.open(home) as store:
        with pytest.raises(StorageError, match="read-only"):
            store.remember("Refused")
        assert texts(store.search("kept").notes) == ["Kept"]


def test_a_damaged_store_is_named_and_left_alone(home):
    with Store.open(home) as store:
        import_records(store, [{"text": f"Note {number}"} for number in range(500)])
    whole = (home / "mnemo.db").read_bytes()
    for damaged in (b"not a database" * 99, whole[:40_000] + b"\xff" * (len(whole) - 40_000)):
        (home / "mnemo.db").write_bytes(damaged)
        for command in ("doctor", "list"):
            result = run(command)
            assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
            assert "damaged" in result.stderr
        assert (home / "mnemo.db").read_bytes() == damaged


def test_the_oldest_store_is_migrated_through_every_version(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "mnemo.db")) as old:
        old.executescript((migrate.MIGRATIONS / "0001_first_tables.sql").read_text(encoding="utf-8") + FIRST_ROWS)
    with Store.open(home) as store:
        assert (texts(store.search("kept").notes), store.analytics.figures().growth[-1].total_notes) == (["Kept"], 1)
        assert (store.remember("New").id, store.damage()) == (2, [])
    assert [path.name[-12:] for path in (home / "backups").iterdir()] == ["version-1.db"]


def test_files_are_put_back_when_the_database_refuses_the_change(store, home):
    store.documents.set_row("Profile", "city", "Porto")
    store.channels.edit("work", retention="1y", priority=1)
    before = [(home / name).read_bytes() for name in ("USER.md", "channels.yaml")]
    for change in (
        lambda: store.documents.set_row("Profile", "city", "Faro"),
        lambda: store.channels.create("x"),
        store.undo,
    ):
        with pytest.raises(StorageError), store._db.writing():
            change()
            raise StorageError("the disk is full")
    assert [(home / name).read_bytes() for name in ("USER.md", "channels.yaml")] == before
    assert [channel.name for channel in store.channels.all()] == ["general", "personal", "work"]


def test_what_a_backup_that_was_cut_short_left_is_removed(store, home):
    store.back_up()
    for name in ("old", "at-work"):
        (home / "backups" / f"mnemo-partial-{name}").mkdir()
    os.utime(home / "backups" / "mnemo-partial-old", (0, 0))
    store.back_up()
    assert [path.name for path in (home / "backups").glob("*partial*")] == ["mnemo-partial-at-work"]


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(store, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def busy(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", busy)
    store.settings.save(cap=7)
    assert (store.settings.current.cap, refusals) == (7, [])


@posix_only
def test_ctrl_c_stops_a_long_statement(home, store):
    endless = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    earlier = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    with closing(Connection(home / "mnemo.db")) as db, pytest.raises(KeyboardInterrupt), db.doing("counting"):
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        db.value(endless)
    signal.signal(signal.SIGVTALRM, earlier)
