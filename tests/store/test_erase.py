import random
from pathlib import Path

import pytest
from helpers import files_holding, import_records, said, sql, texts
from transcripts import claude_record, claude_user, write_jsonl

from mnemo import MergeRequest, MnemoError, Store


def test_no_file_holds_an_erased_note_in_any_wording(store, home):
    import_records(store, [{"text": f"Filler number {number} " * 9} for number in range(600)])
    note = store.remember("The zanzibar plan " + "long " * 2000, key="quixotic", topic="xylophones", channel="a")
    store.notes.edit(note.id, "The marmalade plan", key="other", topic="plans")
    store.remember("The marmalade plan", channel="b")
    store.merge.apply(MergeRequest(["a", "b"], "c", "drop-duplicates"))
    store.back_up()
    with Store.open(home) as another:  # an open reader keeps the WAL from being removed
        assert another.search("marmalade").notes
        erased = store.eraser.erase([note.id])
        for word in ("zanzibar", "marmalad", "quixot", "xylophon"):
            assert files_holding(home, word) == []
    assert (len(erased.notes), erased.still_in, store.notes.count(), store.damage()) == (2, [], 600, [])
    assert len(list((home / "backups").iterdir())) == 1


def test_a_text_that_another_note_once_had_is_erased_too(store, home):
    edited = store.remember("The zanzibar plan")
    store.notes.edit(edited.id, "Another plan")
    store.eraser.erase([store.remember("The zanzibar plan").id])
    assert (files_holding(home, "zanzibar"), texts(store.list())) == ([], ["Another plan"])


def test_sources_stay_unless_asked_for_and_the_person_is_told(store, home):
    said(store, "I prefer zanzibar coffee.")
    [note] = store.review.accept(store.review.ids()).notes
    erased = store.eraser.erase([note])
    assert (erased.still_in, len(store.search("zanzibar").messages)) == (["message:1"], 1)
    store.eraser.erase(erased.still_in)
    assert files_holding(home, "zanzibar") == []


def test_erased_sources_are_not_imported_again(store, home, tmp_path):
    records = [
        claude_user("I prefer zanzibar coffee."),
        claude_user("thanks"),
        claude_record("ai-title", aiTitle="Zanzibar coffee"),
    ]
    file = write_jsonl(tmp_path / "session.jsonl", records)
    store.import_files(file)
    store.distill()
    store.eraser.erase(store.review.accept(store.review.ids()).notes, with_sources=True)
    assert store.import_files(file).messages == 0
    assert (files_holding(home, "zanzibar"), store.stats().messages) == ([], 1)


def test_a_note_whose_source_is_gone_says_so(store):
    said(store, "I prefer zanzibar coffee.")
    [note] = store.review.accept(store.review.ids()).notes
    store.eraser.erase(["message:1"])
    detail = store.notes.detail(note)
    assert (detail.sources, detail.sources_gone) == ([], 1)


def test_undo_after_an_erase_reverts_nothing_else(store):
    kept = store.remember("Kept")
    store.eraser.erase([store.remember("Gone").id])
    with pytest.raises(MnemoError, match="cannot be undone"):
        store.undo()
    assert store.list() == [kept]
    assert store.remember("Gone").text == "Gone"


def test_one_id_is_not_read_as_its_digits(store):
    for number in range(1, 13):
        store.remember(f"Fact {number}")
    assert store.eraser.erase("12").notes == [12]
    assert (store.notes.pin(11).notes, store.forget([1, 2]).notes) == ((11,), (1, 2))


def test_no_stale_copy_stays_in_a_page_and_nothing_else_changes(store, home):
    """Rows that grow and shrink at random are moved within their pages, and SQLite does not zero where they were."""
    chance = random.Random(1)
    said(store, "I prefer tabs over spaces.")
    import_records(store, [{"text": f"Note {number} {'zanzibar ' * (number % 2 * 9)}"} for number in range(400)])
    for turn in range(400):
        note = store.notes.get(chance.randint(1, 400))
        store.notes.edit(
            note.id, f"{turn} {note.text[:99]} {'x' * chance.randrange(900)}", key=f"{note.text[:40]}{turn}"
        )
    schema, chosen = "SELECT type, name, sql FROM sqlite_master", range(2, 401, 2)
    before = [note for note in store.list() if note.id % 2], sorted(sql(home, schema))
    store.eraser.erase(chosen)
    assert (store.list(), sorted(sql(home, schema))) == before
    assert (files_holding(home, "zanzib"), store.damage(), store.remember("Next").id) == ([], [], 401)
    assert texts(store.search("next").notes) == ["Next"]


def test_the_words_of_an_undone_import_go_with_the_next_erase(store, home):
    import_records(store, [{"conversation": "c", "text": "The zanzibar plan"}])
    store.undo()
    store.eraser.erase(store.remember("The zanzibar plan").id)
    assert files_holding(home, "zanzibar") == []


def test_long_work_says_what_it_is_doing(store):
    store.back_up()
    store.report_progress_to((told := []).append)
    erased = store.eraser.erase(store.remember("Gone").id)
    assert told == ["clearing the old text; if you stop this, `mnemo maintain` finishes it", "", "making a backup", ""]
    assert erased.summary == "Erased 1 note; a fresh backup replaced the older ones"


def test_an_erase_that_cannot_clear_every_file_says_so_and_is_finished_later(store, home, monkeypatch):
    def held(path):
        raise PermissionError(13, "It is in use", str(path))

    note = store.remember("The zanzibar plan")
    store.back_up()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", held)
        with pytest.raises(MnemoError, match=r"the change is made, but .* cannot be removed: It is in use"):
            store.eraser.erase(note.id)
    assert (store.list(), "may still be on the disk" in store.problems()[0]) == ([], True)
    store.maintain()
    assert (files_holding(home, "zanzibar"), store.problems()) == ([], [])
