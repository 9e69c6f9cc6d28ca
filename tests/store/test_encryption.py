import keyring
import keyring.backend
import pytest
from helpers import files_holding, import_records, run, run_json, said, sql, texts

from mnemo import MergeRequest, MnemoError, Store
from mnemo.core.errors import LockedError
from mnemo.db import cipher
from mnemo.memory.backups import restore_backup

PASSPHRASE = "correct horse"


@pytest.fixture(autouse=True)
def cheap_guesses(monkeypatch):
    monkeypatch.setattr(cipher, "_COST", 2**4)


@pytest.fixture
def vault(store):
    store.vault.set_up(PASSPHRASE)
    store.channels.create("vault", encryption=True, keywords="clinic", retention="forever")
    return store


@pytest.fixture
def locked(vault, home):
    with Store.open(home) as other:
        yield other


def test_what_is_saved_there_is_found_but_never_on_disk(vault, home, model_folder):
    vault.settings.save(embedding_model=str(model_folder))
    note = vault.remember("The clinic found zebrafish", key="quokka-1", topic="wombats")
    vault.notes.edit(note.id, "The clinic found narwhals")
    vault.notes.promote(note.id)
    records = [{"conversation": "okapi", "speaker": "Tapir", "text": "I prefer pangolins over cats."}]
    assert [import_records(vault, records, channel="vault").messages for _ in range(2)] == [1, 0]
    vault.maintain()
    assert [
        files_holding(home, word) for word in ("zebrafish", "narwhal", "quokka", "wombat", "okapi", "tapir", "pangolin")
    ] == [[]] * 7
    assert sql(home, "SELECT (SELECT count(*) FROM note_vector) + (SELECT count(*) FROM message_vector)") == [(0,)]
    found = vault.search("narwhal pangolin")
    assert (texts(found.notes), found.messages[0].speaker) == (["The clinic found narwhals"], "Tapir")
    assert vault.list(key="quokka-1") == vault.list(prefix="quo") == found.notes
    assert texts(vault.notes.detail(note.id).revisions) == ["The clinic found zebrafish"]
    assert (vault.remember("the clinic found narwhals.").id, vault.damage()) == (note.id, [])


@pytest.mark.parametrize("how", ["channel", "file", "move", "merge"])
def test_encrypting_afterwards_leaves_no_copy(vault, home, how):
    said(vault, "I prefer pangolins over cats.", "I always use quokkas for testing.", channel="work")
    [note] = vault.review.accept(vault.review.ids()[0]).notes
    vault.notes.edit(note, "I prefer narwhals")
    vault.back_up()
    if how == "channel":
        vault.channels.edit("work", encryption=True)
    elif how == "file":
        vault.home.channels().write_text("channels:\n  work: {encryption: true}\n")
    elif how == "move":
        vault.notes.move(note, "vault")
        vault.conversations.move("conversation:1", "vault")
    else:
        vault.merge.apply(MergeRequest(["work", "vault"], "both"))
    assert texts(vault.search("narwhals").notes) == ["I prefer narwhals"]
    assert [files_holding(home, word) for word in ("pangolin", "narwhal", "quokka")] == [[]] * 3
    assert len(vault.search("quokkas").messages) == 1
    if how != "file":
        for _ in range(3 if how == "move" else 2):
            vault.undo()
        with Store.open(home) as other:
            assert "narwhal" not in other.notes.get(note).text
            assert other.search(other.notes.get(note).text).notes[0].id == note
    for index in ("note_words", "message_words", "proposal_words"):
        sql(home, f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")


def test_a_locked_channel_is_neither_read_nor_written(vault, locked):
    note, plain = vault.remember("The clinic found narwhals", pin=True), vault.remember("Tea")
    import_records(vault, [{"conversation": "c", "text": "narwhals again"}], channel="vault")
    for write in (
        lambda: locked.remember("The clinic called"),
        lambda: locked.remember("Hello", channel="vault"),
        lambda: locked.notes.move(plain.id, "vault"),
        lambda: locked.notes.move(note.id, "work"),
        lambda: locked.notes.edit(note.id, "Other"),
        lambda: locked.channels.edit("vault", encryption=False),
        lambda: locked.merge.apply(MergeRequest("vault", "work")),
        lambda: locked.search("narwhals", channel="vault"),
        lambda: locked.vault.set_up("another passphrase"),
    ):
        with pytest.raises(LockedError):
            write()
    assert import_records(locked, [{"conversation": "c", "text": "more"}]).failed
    assert (texts(locked.list()), locked.recall("narwhals").context) == (["[locked]", "Tea"], "")
    assert not locked.search("narwhals", include_private=True).messages
    with pytest.raises(MnemoError, match="not the passphrase"):
        locked.vault.unlock("wrong horse")
    locked.vault.unlock(PASSPHRASE)
    assert (len(locked.search("narwhals").messages), locked.stats().messages) == (1, 1)
    locked.vault.lock()
    assert not locked.search("narwhals").notes


def test_a_locked_note_can_be_forgotten_and_erased(vault, locked):
    note = vault.remember("The clinic found narwhals")
    locked.forget(note.id)
    assert locked.eraser.erase(note.id).notes == [note.id]
    assert import_records(vault, [{"text": note.text}]).notes == 0


def test_the_file_asks_for_encryption_before_there_is_a_key(store, home):
    store.remember("Narwhals", channel="work")
    store.home.channels().write_text("channels:\n  work: {encryption: true}\n")
    with pytest.raises(LockedError):
        store.remember("More", channel="work")
    assert "encryption setup" in store.problems()[0]
    store.vault.set_up(PASSPHRASE)
    assert (files_holding(home, "narwhal"), store.problems(), texts(store.list())) == ([], [], ["Narwhals"])


def test_a_new_passphrase_replaces_the_old(vault, locked):
    vault.remember("The clinic found narwhals")
    vault.vault.set_up("battery staple")
    with pytest.raises(MnemoError):
        locked.vault.unlock(PASSPHRASE)
    locked.vault.unlock("battery staple")
    assert locked.search("narwhals").notes


def test_a_key_that_a_restore_took_away_is_not_used(store):
    store.home.channels().write_text("channels:\n  work: {encryption: true}\n")
    store.back_up()
    store.vault.set_up(PASSPHRASE)
    restore_backup(store.home)
    with pytest.raises(LockedError):
        store.remember("Narwhals", channel="work")


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


def test_the_keyring_unlocks_and_locks_other_processes(vault, locked, home, monkeypatch):
    vault.remember("The clinic found narwhals")
    with pytest.raises(MnemoError, match="no keyring"):
        vault.vault.unlock(PASSPHRASE, remember=True)
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring := MemoryKeyring())
    vault.vault.unlock(PASSPHRASE, remember=True)
    assert locked.search("narwhals").notes
    vault.vault.lock()
    assert (locked.search("narwhals").notes, ring.kept) == ([], {})

    vault.vault.unlock(PASSPHRASE)
    vault.vault.set_up(None)
    with Store.open(home) as later:
        assert later.search("narwhals").notes
    with pytest.raises(MnemoError, match="only the keyring"):
        vault.vault.lock()


def test_from_the_command_line(home):
    secret = {"MNEMO_PASSPHRASE": PASSPHRASE}
    assert "encryption setup" in run("channels", "create", "v", "--encryption").stderr
    run_json("channels", "create", "v", "--encryption", env=secret)
    run_json("remember", "Narwhals", "--channel", "v", env=secret)
    refused = run("remember", "More", "--channel", "v")
    assert (refused.returncode, "locked" in refused.stderr, files_holding(home, "narwhal")) == (1, True, [])
    assert "not the passphrase" in run("list", env={"MNEMO_PASSPHRASE": "wrong horse"}).stderr
    assert run_json("search", "narwhal", env=secret)["notes"][0]["text"] == "Narwhals"


def test_decrypting_by_a_move_is_asked_for_and_said(vault, home):
    note, env = vault.remember("The clinic found zebrafish"), {"MNEMO_PASSPHRASE": PASSPHRASE}
    import_records(vault, [{"conversation": "c", "text": "Pangolins"}], channel="vault")
    for command in (["move", note.id], ["conversations", "move", "conversation:1"]):
        refused = run(*command, "--to", "work", env=env)
        assert (refused.returncode, "Decrypt what moves there from vault?" in refused.stderr) == (1, True)
    assert files_holding(home, "zebrafish") == files_holding(home, "pangolin") == []
    assert run("move", note.id, "--to", "work", "--yes", env=env).stdout == "Moved note 1 to work; decrypted 1 note\n"
    assert vault.conversations.move("conversation:1", "work").summary.endswith("; decrypted 1 conversation")


def test_a_merge_never_decrypts_and_replaced_backups_are_told_of(vault, home):
    vault.remember("The clinic found zebrafish")
    vault.remember("Plain", channel="work")
    vault.back_up()
    merged = vault.merge.apply(MergeRequest(["vault", "work"], "both"))
    assert merged.summary == "Merged vault, work into both; a fresh backup replaced the older ones"
    assert (vault.channels.get("both").encrypted, files_holding(home, "zebrafish")) == (True, [])
