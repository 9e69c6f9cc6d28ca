"""Each operation that a process is killed in: how to prepare for it, do it, and tell that nothing was lost."""

from helpers import files_holding, import_records, sql, texts
from transcripts import write_jsonl

from mnemo import MergeRequest, State, Store
from mnemo.db import cipher, migrate
from mnemo.importers import batch
from mnemo.memory.backups import restore_backup

NOTES, MESSAGES, PASSPHRASE = 600, 600, "correct horse"
PROFILE = "# USER\n\nMy own words.\n"


def prepare(store):
    store.settings.save(embedding_model="off")
    spellings = ["We don't use tool {0} narwhal", "We do not use tool {0} narwhal"]
    notes = [{"text": spellings[n % 2].format(n // 2), "channel": "ab"[n // 2 % 2]} for n in range(NOTES)]
    import_records(store, notes)
    store.remember("The quokka secret", channel="work")
    store.vault.set_up(PASSPHRASE)
    store.back_up()
    (store.home.path / "USER.md").write_text(PROFILE)


def quicken():
    cipher._COST, batch.BATCH_RECORDS = 2**4, 50


def save(store, acknowledge):
    for number in range(25):
        acknowledge(store.remember(f"Saved {number}").text)


def check_save(store, acknowledged):
    assert set(acknowledged) <= set(texts(store.list()))


def import_messages(store, acknowledge):
    records = [{"conversation": f"c{n // 40}", "text": f"Turn {n}"} for n in range(MESSAGES)]
    store.import_files(write_jsonl(store.home.path.parent / "turns.jsonl", records))


def check_import_messages(store, acknowledged):
    import_messages(store, None)
    assert sql(store.home.path, "SELECT count(*), count(DISTINCT text) FROM message") == [(MESSAGES, MESSAGES)]


def merge(store, acknowledge):
    acknowledge(store.merge.apply(MergeRequest(["a", "b"], "both")).summary)


def check_merge(store, acknowledged):
    counts = [store.notes.count(channel=name) for name in ("a", "b", "both")]
    assert counts == [0, 0, NOTES] or (counts == [NOTES // 2, NOTES // 2, 0] and not acknowledged)


def consolidate(store, acknowledge):
    store.consolidation.run()


def check_consolidate(store, acknowledged):
    store.consolidation.run()
    assert (store.notes.count(), store.notes.count(State.ARCHIVED)) == (NOTES // 2 + 1, NOTES // 2)


def erase(store, acknowledge):
    acknowledge(store.eraser.erase(NOTES + 1).summary)


def check_erase(store, acknowledged):
    if store.notes.many([NOTES + 1]):
        assert (acknowledged, texts(store.search("quokka").notes)) == ([], ["The quokka secret"])
    else:
        _check_gone(store, "quokka", acknowledged)


def encrypt(store, acknowledge):
    store.vault.unlock(PASSPHRASE)
    acknowledge(store.channels.edit("work", encryption=True).summary)


def check_encrypt(store, acknowledged):
    store.vault.unlock(PASSPHRASE)
    assert texts(store.search("quokka").notes) == ["The quokka secret"]
    if store.channels.get("work").encrypted or acknowledged:
        _check_gone(store, "quokka", acknowledged)


def upgrade(store, acknowledge):
    folder = store.home.path.parent / "migrations"
    folder.mkdir(exist_ok=True)
    for script in migrate.MIGRATIONS.glob("0*.sql"):
        (folder / script.name).write_bytes(script.read_bytes())
    (folder / "9999.sql").write_text("CREATE TABLE copy AS SELECT * FROM note; UPDATE note SET uses = uses + 1;")
    migrate.MIGRATIONS, released = folder, migrate.MIGRATIONS
    try:
        with Store.open(store.home.path) as upgraded:
            return upgraded.damage(), {note.uses for note in upgraded.list()}, len(upgraded.list())
    finally:
        migrate.MIGRATIONS = released


def edit_documents(store, acknowledge):
    for number in range(12):
        store.documents.set_row("Profile", f"key{number}", "value")
        acknowledge(f"key{number} ")


def check_edit_documents(store, acknowledged):
    text = (store.home.path / "USER.md").read_text()
    assert all(part in text for part in [PROFILE, *acknowledged])


def restore(store, acknowledge):
    store.remember("After the backup")
    acknowledge(restore_backup(store.home).summary)


def check_restore(store, acknowledged):
    assert store.notes.count() in ([NOTES + 1] if acknowledged else [NOTES + 1, NOTES + 2])


def _check_gone(store, word, acknowledged):
    if not acknowledged:
        store.maintain()  # finishes a purge that was cut short
    assert files_holding(store.home.path, word) == []
