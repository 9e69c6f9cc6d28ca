import pytest
from archives import FILES, PASSPHRASE, altered, everything, fill, unpacked
from helpers import files_holding, import_records, run, run_json, said, texts

from mnemo import Store
from mnemo.archive import part
from mnemo.core.errors import LockedError
from mnemo.documents.modes import Mode
from mnemo.documents.profile import shortcut_entry
from mnemo.memory.agent_documents import AgentDocuments


def files_in(store):
    paths = {name: store.home.path / name for name in FILES}
    return [name for name, path in paths.items() if path.exists() and path.read_text(encoding="utf-8-sig")]


def test_an_empty_home_gets_everything_and_a_second_import_adds_nothing(store, other, archive):
    fill(store)
    path, before = archive(), everything(store.home.path)
    assert all(before.values())

    report = other.import_files(path)

    assert report.skipped == []
    assert everything(other.home.path) == before
    for name in [*FILES, "channels.yaml"]:
        assert (other.home.path / name).read_bytes() == (store.home.path / name).read_bytes()
    assert other.list() == store.list()
    assert texts(other.search("北京").messages) == texts(store.search("北京").messages) != []
    assert other.damage() == []
    with Store.open(other.home.path, agent="coder") as coder:
        assert coder.damage() == []

    again = other.import_files(path)
    assert (again.summary, again.change, again.skipped) == ("Imported nothing new", None, [])
    assert everything(other.home.path) == before
    assert other.remember("A new note").id == store.remember("A new note").id
    assert import_records(other, [{"text": "Erased for good"}, {"text": "Forget me"}]).notes == 0


def test_a_home_in_use_gets_only_what_is_new_and_one_undo_takes_it_back(store, other, archive):
    fill(store)
    other.remember("Born in 1990", channel="personal")
    other.forget(other.remember("Parked on level 2").id)
    import_records(other, [{"conversation": "mine", "text": "hello"}])
    (other.home.path / "USER.md").write_text("Mine\n")
    before = everything(other.home.path)

    report = other.import_files(archive())

    notes = {note.text: note for note in other.list()}
    assert "Parked on level 2" not in notes
    launch = other.notes.detail(notes["The launch is on Android first"].id)
    assert (texts(launch.sources), launch.sources_gone) == (["北京 day 0"], 1)
    assert texts(launch.revisions) == ["The launch is on iOS first"]
    assert (other.home.path / "USER.md").read_text() == "Mine\n"
    assert [name in " ".join(report.skipped) for name in ("USER.md", "config.toml", "channels.yaml")] == [True] * 3
    assert other.channels.get("default").name == "general"
    assert other.import_files(archive()).change is None

    assert other.undo().left_alone == []
    after = everything(other.home.path)
    for table in ("conversation", "message", "note", "note_source", "revision", "proposal", "pause", "tombstone"):
        assert after[table] == before[table]
    assert [each.name for each in other.channels.all()] == ["general", "personal", "work"]
    assert files_in(other) == ["USER.md"]
    with Store.open(other.home.path, agent="coder") as coder:
        assert coder.damage() == other.damage() == []


def test_undo_empties_a_restored_home(store, other, archive):
    fill(store)
    other.import_files(archive())
    other.undo()
    assert other.is_empty()
    assert files_in(other) == []
    assert other.remember("Hello").channel == "general"


def test_undo_takes_back_the_hashes_of_erased_text_but_not_those_that_are_the_homes_own(store, other, archive):
    words = ["Erased here before", "Erased here since", "Erased only there"]
    store.eraser.erase([store.remember(text).id for text in words])
    other.eraser.erase([other.remember(words[0]).id])
    other.remember("In use")
    store.remember("Comes and goes")
    change = other.import_files(archive()).change
    other.eraser.erase([other.remember(words[1]).id])
    other.undo(change)
    import_records(other, [{"text": text} for text in words])
    assert set(texts(other.list())) == {"In use", "Erased only there"}


@pytest.mark.parametrize("needed", [False, True])
def test_undo_takes_back_the_key_unless_it_is_needed(store, other, archive, needed):
    store.vault.set_up(PASSPHRASE)
    store.channels.create("health", encryption=True)
    store.remember("Takes zolpidem", channel="health")
    change = other.import_files(archive()).change
    other.vault.unlock(PASSPHRASE)
    if needed:
        other.remember("Takes melatonin", channel="health")
    other.undo(change)
    assert texts(other.list()) == ["Takes melatonin"] * needed
    assert (other.vault.status().has_key, other.damage()) == (needed, [])


def test_a_torn_line_costs_the_notes_after_it_nothing(store, other, archive):
    import_records(store, [{"conversation": "c", "text": "We launch in May"}])
    store.remember("The launch is in May", sources=["message:1"])
    other.remember("In use")
    path, name = archive(), "memories/1/notes.jsonl"
    report = other.import_files(altered(path, {name: "{torn\n" + unpacked(path)[name]}))
    assert (report.bad_records, texts(other.notes.detail(2).sources)) == (1, ["We launch in May"])


def test_a_stopped_restore_resumes_with_no_duplicates(store, other, archive, monkeypatch):
    fill(store)
    monkeypatch.setattr(part, "BATCH_RECORDS", 2)
    path = archive()
    assert other.import_files(path, cancelled=lambda: other.stats().messages >= 4).cancelled
    assert 0 < other.stats().messages < store.stats().messages
    other.import_files(path)
    ours, theirs = everything(other.home.path), everything(store.home.path)
    assert {table: len(rows) for table, rows in ours.items()} == {table: len(rows) for table, rows in theirs.items()}


def test_a_user_takes_only_what_is_theirs(store, other, archive, tmp_path):
    fill(store)
    with Store.open(store.home.path, user="bo") as bo:
        bo.remember("Bo rides a unicycle")
        bo.documents.set_row("Preferences", "drink", "maté")
        own = str(unpacked(bo.exports.write(tmp_path / "bo.zip").path))
    assert "unicycle" in own and "maté" in own
    assert not any(text in own for text in ("office closes", "Lisbon", "Porto", "cap = 77", "learn Thai"))
    assert not any(text in str(unpacked(archive())) for text in ("unicycle", "maté"))

    with Store.open(other.home.path, user="bo") as bo:
        assert "only an administrator" in bo.import_files(archive()).skipped[0]
        assert "Born in 1990" in texts(bo.list())
    assert other.is_empty() and other.shared.list() == []
    assert not any((other.home.path / name).exists() for name in ("SOUL.md", "USER.md", "config.toml"))


def test_one_channel(store, other, archive):
    fill(store)
    path = archive(channel="phoenix")
    assert "Lisbon" not in str(unpacked(path))
    other.import_files(path)
    assert [(note.text, note.channel) for note in other.list()] == [("The launch is on Android first", "phoenix")]
    assert other.channels.get("phoenix").retention_days == 90


def test_an_agents_edits_still_wait_and_can_be_accepted(store, other, archive):
    documents = AgentDocuments(store.documents, None, None)
    documents.add_trait("Answers briefly")
    documents.upsert_rows("Preferences", [shortcut_entry(Mode.OWNER, "Preferences", "drink", "maté")])
    other.import_files(archive())
    assert other.review.waiting() == store.review.waiting()
    other.review.accept(other.review.ids())
    assert "maté" in other.documents.places.profile().read() and "briefly" in other.documents.places.soul().read()


def test_documents_kept_elsewhere_come_into_the_new_home(store, other, archive, tmp_path):
    (tmp_path / "persona.md").write_text("Be kind.\n")
    store.settings.save(soul_file=str(tmp_path / "persona.md"))
    other.import_files(archive())
    assert other.documents.places.soul().path.read_text() == (other.home.path / "SOUL.md").read_text() == "Be kind.\n"


def test_nothing_is_proposed_from_what_is_private_here(store, other, archive):
    said(store, "I live in Lisbon.", conversation="talk")
    import_records(other, [{"conversation": "talk", "text": "I live in Lisbon."}])
    other.conversations.mark_private("conversation:1")
    other.import_files(archive())
    assert (store.review.count(), other.review.count()) == (1, 0)


def test_a_pause_goes_on(store, other, archive):
    store.remember("Deploy on Fridays")
    store.pause()
    assert "paused" in other.import_files(archive()).summary
    assert other.is_paused() and len(other.list()) == 1


@pytest.fixture
def encrypted(store, archive):
    store.vault.set_up(PASSPHRASE)
    store.channels.create("health", encryption=True)
    store.remember("Takes zolpidem", channel="health", key="pill")
    store.remember("Takes zopiclone", channel="health", key="pill", tier="permanent")
    import_records(store, [{"conversation": "doctor", "text": "about the zolpidem"}], channel="health")
    path = archive()
    assert not any(word in str(unpacked(path)) for word in ("zolpidem", "zopiclone", "doctor", "pill"))
    return path


def test_an_encrypted_channel_is_restored_locked_and_opens_with_the_passphrase(store, other, encrypted):
    assert other.import_files(encrypted).skipped == []
    assert other.import_files(encrypted).change is None
    assert everything(other.home.path) == everything(store.home.path)
    with pytest.raises(LockedError):
        other.remember("More", channel="health")
    other.vault.unlock(PASSPHRASE)
    assert texts(other.search("zolpidem", channel="health").messages) == ["about the zolpidem"]
    assert other.damage() == [] and other.list() == store.list()
    assert other.import_files(encrypted).change is None
    assert files_holding(other.home.path, "zolpidem") == []


@pytest.mark.parametrize("own_key", [True, False])
def test_a_home_in_use_needs_the_passphrase_and_never_gets_the_text_in_the_clear(
    other, encrypted, monkeypatch, own_key
):
    other.remember("Walk daily", channel="health")
    if own_key:
        other.vault.set_up("another passphrase")
    assert "MNEMO_PASSPHRASE" in other.import_files(encrypted).skipped[-1]
    assert other.stats().notes == 1

    monkeypatch.setenv("MNEMO_PASSPHRASE", PASSPHRASE)
    report = other.import_files(encrypted)
    assert (report.notes, report.messages) == (1, 1)
    assert texts(other.list(channel="health_restored")) == ["Takes zopiclone"]
    assert other.damage() == [] and files_holding(other.home.path, "zolpidem") == []


def test_an_old_archive_does_not_undo_encryption(store, archive):
    store.remember("Takes zolpidem", channel="work")
    import_records(store, [{"conversation": "doctor", "text": "about the zolpidem"}], channel="work")
    path = archive()
    store.vault.set_up(PASSPHRASE)
    store.channels.create("health", encryption=True)
    store.notes.move([1], "health")
    store.conversations.move("conversation:1", "health")
    assert store.import_files(path).change is None
    store.vault.lock()
    assert "locked" in store.import_files(path).skipped[-1]
    assert files_holding(store.home.path, "zolpidem") == []


def test_the_commands(store, tmp_path):
    store.remember("Born in 1990", tier="permanent")
    path, elsewhere = tmp_path / "backup", {"MNEMO_HOME": str(tmp_path / "new")}
    assert run_json("export", path)["format"] == "archive"
    assert run_json("import", path, env=elsewhere)["notes"] == 1
    assert run("doctor", env=elsewhere).returncode == 0


def test_what_two_archives_call_erased_stays_so_when_one_is_undone(store, other, tmp_path):
    store.eraser.erase(store.remember("The zanzibar plan").id)
    changes = []
    for name in ("one", "two"):
        store.remember(name)
        changes.append(other.import_files(store.exports.write(tmp_path / f"{name}.zip").path).change)
    other.undo(changes[0])
    assert import_records(other, [{"text": "The zanzibar plan"}]).notes == 0


def test_a_user_with_no_memory_has_nothing_to_export(store):
    result = run("--user", "kimm", "export", "all.zip")
    assert (result.returncode, result.stderr.splitlines()[-1][:34]) == (1, "mnemo: there is nothing to export:")
