import re
import threading

import pytest
from driving import NARROW, using
from helpers import import_records, said, texts
from textual import events
from transcripts import write_jsonl

from mnemo import Store
from mnemo.tui.desk import Reopen


@pytest.fixture
def tea(store):
    store.remember("Tea at four", channel="work")
    return store


async def test_an_older_import_is_opened_and_reverted_from_recent_changes(store):
    import_records(store, [{"text": "First from a file"}, {"text": "Second from a file"}])
    store.remember("Later by hand")
    async with using(store, NARROW) as me:
        await me.type("Hj\n")
        assert "Second from a file" in me.screen
        assert "Later by hand" not in me.screen
        await me.type("Hjuj\n")
        await me.sees("reverted")
    assert texts(store.list()) == ["Later by hand"]


async def test_consolidation_is_run_shown_and_reverted_and_its_doubts_are_reviewed(store):
    notes = ["I live in Lisbon", "I moved to Porto", "The server uses port 8080", "The server uses port 9090"]
    import_records(store, [{"text": text, "time": f"2026-01-0{day}"} for day, text in enumerate(notes, 1)])
    async with using(store) as me:
        await me.type("Mn")
        await me.sees("kept note 2")
        assert store.notes.count() == 3
        await me.type("uj\n")
        await me.sees("(reverted)")
        await me.press("escape", "2")
        await me.sees("archives note 3")
        await me.click("Replace")
    assert sorted(texts(store.list())) == sorted([*notes[:2], notes[3]])


async def test_a_backup_is_made_and_restored_after_asking(tea, home):
    async with using(tea) as me:
        await me.type("Bn")
        await me.sees("-manual.db")
        tea.remember("Coffee at five")
        await me.type("\n\n")
        assert tea.notes.count() == 2
        await me.type("\nj\n")
    assert me.app.return_value.news.startswith("Restored")
    with Store.open(home) as reopened:
        assert texts(reopened.list()) == ["Tea at four"]


async def test_a_pasted_answer_is_imported_and_exported(tea, tmp_path):
    async with using(tea, NARROW) as me:
        await me.type("ij\n")
        await me.press("ctrl+y", "enter")
        assert me.app.clipboard == tea.imports.PROMPT
        me.app.post_message(events.Paste("- I keep bees\n- I live in Porto"))
        await me.sees("I keep bees")
        await me.press("enter")
        await me.sees("Imported 2 notes")
        await me.press("escape")
        (tmp_path / "mine.md").write_text("My own file")
        await me.type("Omine.md\n")
        assert re.search(r"another\W+name", me.screen) and "force" not in me.screen  # a line may break there
        await me.press("ctrl+u")
        await me.type("out.md\n")
        await me.sees("Exported 3 notes")
    assert "I keep bees" in (tmp_path / "out.md").read_text()


async def test_a_folder_is_followed_and_let_go(tea, tmp_path, monkeypatch):
    monkeypatch.setattr("mnemo.tui.dialogs.importing.DISTIL_SECONDS", 0)
    write_jsonl(tmp_path / "talks/one.jsonl", [{"conversation": "one", "text": "I live in Ghent."}])
    async with using(tea) as me:
        await me.type("i\ntalks\n")
        await me.sees("Import and follow")
        await me.type("j\n")
        await me.sees("will arrive by themselves")
        assert "More proposals may follow" in me.screen
        assert (tea.review.count(), tea.distill().proposals) == (0, 1)
        assert tea.imports.followed() == [str(tmp_path / "talks")]
        await me.press("escape")
        await me.type("iG\n")
    assert tea.imports.followed() == []


async def test_a_long_import_shows_progress_and_can_be_stopped(tea, tmp_path, impatient, monkeypatch):
    write_jsonl(tmp_path / "notes.jsonl", [{"text": "From a file"}])
    import_files, may_start = tea.import_files, threading.Event()
    monkeypatch.setattr(tea, "import_files", lambda *paths, **how: may_start.wait(30) and import_files(*paths, **how))
    async with using(tea) as me:
        await me.type("i\nnotes.jsonl\n")
        await me.sees("Would read 1 file")
        await me.pilot.press("enter", "escape")
        await me.sees("Stopping…")
        may_start.set()
        await me.sees("Stopped early")
    assert tea.notes.count() == 1


async def test_held_proposals_are_brought_in(store):
    store.settings.save(queue_length=1)
    said(store, "I live in Lisbon.", "I prefer tabs over spaces.")
    async with using(store) as me:
        await me.press("2")
        await me.sees("1 held back")
        await me.press("m")
    assert (store.review.count(), store.review.count_held()) == (2, 0)


async def test_agents_are_created_switched_cleared_and_opened(tea):
    async with using(tea, NARROW) as me:
        await me.type("8 ")
        assert me.screen.splitlines()[0].rstrip().endswith("off")
        await me.type(" dj\n")
        assert tea.notes.count() == 0
        await me.type("unCoach\ne\t \n\n")
    assert (tea.notes.count(), tea.agents.get("coach").public) == (1, True)
    assert me.app.return_value == Reopen("coach", "This is the memory of agent coach")


async def test_undo_after_a_shared_change_never_takes_back_a_personal_one(tea):
    async with using(tea) as me:
        await me.type("p8\tnThe wiki is read-only\npe now\nd")
        assert tea.shared.list() == []
        await me.press("u")
        assert [(note.text, note.pinned) for note in tea.shared.list()] == [("The wiki is read-only now", True)]
        assert tea.list()[0].pinned
        await me.press("1")
        await me.type("cshared\nd")
        assert me.row.rstrip("┃ ").endswith("shared")
        await me.sees("administrators change it")


async def test_another_user_shares_a_note_but_is_told_why_they_cannot_manage(tea, home):
    tea.settings.save(embedding_model="off")
    with Store.open(home, user="kim") as kim:
        kim.remember("Postgres is run by the platform team")
        kim.maintain()
        async with using(kim) as me:
            await me.press("2")
            await me.sees("Not this")
            await me.type("a8")
            await me.sees("Postgres is run")
            assert "Tea at four" not in me.screen
            for keys in ("n", "\td", "c"):
                await me.type(keys)
                assert "Only an administrator can" in me.screen
    assert texts(tea.shared.list()) == ["Postgres is run by the platform team"]
