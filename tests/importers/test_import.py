import subprocess

import pytest
from helpers import files_holding, import_records, texts
from transcripts import (
    claude_assistant,
    claude_tool_result,
    claude_user,
    codex_event,
    codex_meta,
    codex_response,
    write_jsonl,
)

from mnemo import MnemoError, Store
from mnemo.db import cipher
from mnemo.importers import batch


def counts(report):
    return report.conversations, report.messages, report.notes


def test_a_folder_of_mixed_formats_is_imported_once(store, home, tmp_path):
    folder = tmp_path / "history"
    write_jsonl(
        folder / "a" / "claude.jsonl", [claude_user("Hello"), claude_tool_result("toolish"), claude_assistant("Hi")]
    )
    write_jsonl(folder / "codex.jsonl", [codex_meta(), codex_response("user", "Hello"), codex_event("user", "Hello")])
    (folder / "notes.csv").write_text("Text;Key\r\nA note;k\r\n", encoding="utf-8-sig")
    progress = []
    assert counts(store.import_files(folder, on_progress=progress.append)) == (2, 3, 1)
    assert progress[-1].done_bytes == progress[-1].total_bytes > 0
    again = store.import_files(folder)
    assert (counts(again), again.change, files_holding(home, "toolish")) == ((0, 0, 0), None, [])


def test_a_growing_transcript_adds_only_its_new_words(store, tmp_path):
    records = [claude_user("Hello"), claude_assistant("First half", "r1"), claude_assistant("second half", "r1")]
    file = write_jsonl(tmp_path / "session.jsonl", [*records[:2], '{"type": "assis'])
    assert store.import_files(file).skipped == [f"{file}, line 3: not valid JSON at column 10"]
    assert counts(store.import_files(write_jsonl(file, [*records, claude_user("Bye")]))) == (0, 1, 0)
    assert texts(store.conversations.around("message:2")) == ["Hello", "First half\n\nsecond half", "Bye"]


def test_repeats_and_reused_ids_are_not_lost(store):
    chat = [{"conversation": "c", "text": "ok"}] * 2 + [{"conversation": "c", "id": "m1", "text": "One"}]
    assert [import_records(store, chat).messages for _ in range(2)] == [3, 0]
    assert import_records(store, [{"conversation": "c", "id": "m1", "text": "Another"}]).messages == 1


def test_a_message_keeps_what_it_was_imported_with(store):
    record = {
        "conversation": "trip",
        "id": "m1",
        "speaker": "Kim",
        "time": "2026-05-08T15:56:00+02:00",
        "text": "Hello",
    }
    import_records(store, [record])
    [message] = store.search("hello").messages
    assert (message.conversation, message.id, message.role, message.speaker) == ("trip", "m1", "user", "Kim")
    assert message.time.isoformat() == "2026-05-08T13:56:00+00:00"


def test_notes_that_were_changed_since_are_not_imported_again(store):
    notes = [{"text": name, "channel": "work"} for name in ("Edited", "Moved", "Forgotten", "Erased")]
    import_records(store, notes)
    store.notes.edit(1, "New words")
    store.notes.move([2], "general")
    store.forget(3)
    store.eraser.erase([4])
    assert import_records(store, notes).notes == import_records(store, notes[2:], channel="other").notes == 0


def test_an_import_never_overwrites_a_note(store):
    store.remember("Mine", key="k")
    import_records(store, [{"text": "Theirs", "key": "k"}, {"text": "mine"}])
    assert set(texts(store.list())) == {"Mine", "Theirs"}


def test_bad_records_are_counted_and_named_and_the_rest_goes_in(store):
    store.channels.archive("work")
    bad = [
        "{oops",
        {"key": "k"},
        {"text": "x" * 20_001},
        {"text": "a", "channel": "!"},
        {"text": "b", "channel": "work"},
    ]
    report = import_records(
        store, [{"text": "First"}, *bad, {"conversation": "c", "role": "tool", "text": "ls"}, {"text": "Last"}]
    )
    assert (report.notes, report.messages, report.bad_records, report.failed) == (2, 0, 6, [])
    assert sorted(int(reason.split("line ")[1].split(":")[0]) for reason in report.skipped) == [2, 3, 4, 5, 6, 7]


def test_a_flood_of_bad_records_is_summed_up(store):
    report = import_records(store, [{"text": "Good"}, *["{oops"] * 250])
    assert (report.bad_records, len(report.skipped)) == (250, 101)
    assert report.skipped[-1].endswith("150 more bad records")


def test_an_unreadable_file_does_not_stop_the_others(store, tmp_path):
    good = write_jsonl(tmp_path / "good.jsonl", [{"text": "Good"}])
    (tmp_path / "photo.jsonl").write_bytes(b"\x89PNG\x00\xff")
    report = store.import_files(tmp_path / "missing.jsonl", tmp_path / "photo.jsonl", good)
    assert (report.notes, len(report.failed)) == (1, 2)


def test_an_archived_channel_is_refused(store):
    store.channels.archive("work")
    with pytest.raises(MnemoError, match="archived"):
        import_records(store, [{"conversation": "c", "text": "Hello"}], channel="work")


def test_a_cancelled_import_resumes_and_one_undo_reverts_all_its_batches(store, monkeypatch):
    monkeypatch.setattr(batch, "BATCH_RECORDS", 3)
    records = [{"conversation": "c", "text": f"I prefer tool{number} over the others."} for number in range(10)]
    stopped = import_records(store, records, cancelled=lambda: store.stats().messages >= 6)
    assert (stopped.cancelled, stopped.messages, import_records(store, records).messages) == (True, 6, 4)
    assert store.distill().proposals == 10
    store.undo()
    store.undo()
    assert (store.is_empty(), store.review.count()) == (True, 0)


def test_a_title_is_redacted_whether_it_comes_before_the_messages_or_after(store, home, tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "BATCH_RECORDS", 1)
    for session, order in (("early", 1), ("late", -1)):
        title = {"type": "custom-title", "sessionId": session, "customTitle": f"{session} ghp_{'Zq7' * 12}"}
        import_records(store, [title, claude_user("Hello", sessionId=session)][::order])
    titles = [store.conversations.get(f"conversation:{number}").title for number in (1, 2)]
    assert (titles, files_holding(home, "Zq7Zq7")) == (["early [redacted]", "late [redacted]"], [])


def test_files_that_share_a_batch_are_still_read_each_for_itself(store, tmp_path):
    store.channels.archive("work")
    folder, ok = tmp_path / "many", {"conversation": "c", "text": "ok"}
    halves = [claude_assistant("First half", "r1"), claude_assistant("second half", "r1")]
    files = [[ok, {"text": "Refused", "channel": "work"}], [ok], halves[:1], halves]
    for number, records in enumerate(files):
        write_jsonl(folder / f"{number}.jsonl", records)
    report = store.import_files(folder)
    assert texts(store.conversations.around("message:2")) == ["First half\n\nsecond half"]
    assert (report.messages, report.skipped) == (
        2,
        [f"{folder / '0.jsonl'}, line 2: channel work is archived: restore it first"],
    )
    assert store.imports.preview(folder).unchanged == 3


def test_a_file_that_was_cancelled_among_others_is_read_again(store, tmp_path):
    folder = tmp_path / "many"
    for name in "abc":
        write_jsonl(folder / f"{name}.jsonl", [{"conversation": name, "text": text} for text in ("One", "Two")])
    answers = iter([False] * 3)
    assert store.import_files(folder, cancelled=lambda: next(answers, True)).messages == 3
    assert (store.imports.preview(folder).unchanged, store.import_files(folder).messages) == (1, 3)


def test_a_file_that_needs_the_key_does_not_stop_its_neighbours(store, home, tmp_path, monkeypatch):
    monkeypatch.setattr(cipher, "_COST", 2**4)
    store.vault.set_up("correct horse")
    store.channels.create("vault", encryption=True, keywords="clinic")
    for name in ("bakery", "clinic", "dairy"):
        write_jsonl(tmp_path / "many" / f"{name}.jsonl", [{"conversation": name, "text": name}, {"text": "Hi"}, "{"])
    with Store.open(home) as locked:
        report = locked.import_files(tmp_path / "many")
    assert (counts(report), report.bad_records) == ((2, 2, 1), 2)
    assert ["clinic.jsonl" in each and "locked" in each for each in report.failed] == [True]


def test_a_project_has_one_channel_for_its_subfolders_and_worktrees(store, tmp_path):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments], check=True, capture_output=True
        )

    repo, namesake, worktree = tmp_path / "one" / "shop", tmp_path / "two" / "shop", tmp_path / "fix"
    for each in (repo, namesake):
        git("init", each)
    git("-C", repo, "commit", "--allow-empty", "-m", "start")
    git("-C", repo, "worktree", "add", worktree)
    (repo / "src").mkdir()
    folders = [repo, repo / "src", worktree, namesake, tmp_path]
    records = [
        claude_user("Hello", sessionId=str(n), cwd=str(folder), gitBranch="") for n, folder in enumerate(folders)
    ]
    store.import_files(write_jsonl(tmp_path / "sessions.jsonl", records))
    channels = [store.conversations.around(f"message:{number}")[0].channel for number in range(1, 6)]
    assert channels == ["shop", "shop", "shop", "shop-2", "general"]


def test_naming_a_channel_moves_a_known_conversation_there(store):
    store.channels.create("diary", privacy="private")
    records = [{"conversation": "c", "text": "knee"}, {"conversation": "c", "text": "knee again"}]
    import_records(store, records[:1])
    assert import_records(store, records, channel="diary").summary == "Imported 1 message; moved 1 known conversation"
    assert store.search("knee").messages == []
