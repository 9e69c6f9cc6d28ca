import os
from pathlib import Path

import pytest
from transcripts import chatgpt_conversation, chatgpt_message, write_json, zipped

from mnemo.core.errors import MnemoError
from mnemo.importers.discovery import History, files_under, find_histories


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [folder / name for name in names]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path / "home"


def test_a_named_file_is_returned_whatever_its_suffix(tmp_path):
    [file] = touch(tmp_path, "notes.txt")
    assert files_under(file) == [file]


def test_a_folder_gives_its_importable_files_in_order(tmp_path):
    wanted = touch(tmp_path, "a/b/one.jsonl", "a/two.CSV", "old.jsonl.zst", "three.tsv", "z.ndjson")
    touch(tmp_path, "readme.md", "._three.tsv", "a/b/one.jsonl.zst")
    touch(tmp_path, ".git/x.csv", "a/node_modules/x.csv", "s/tool-results/x.jsonl", "s/subagents/agent-1.jsonl")
    assert files_under(tmp_path) == wanted


def test_a_skipped_folder_is_read_when_asked_for_by_name(tmp_path):
    wanted = touch(tmp_path, "subagents/notes.csv")
    assert files_under(tmp_path / "subagents") == wanted


def test_links_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "top/a.jsonl", "elsewhere/b.jsonl")
    (tmp_path / "top/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "top/loop").symlink_to(tmp_path / "top")
    assert files_under(tmp_path / "top") == [tmp_path / "top/a.jsonl", tmp_path / "top/link/b.jsonl"]


def test_a_missing_path_is_not_repeated(tmp_path):
    with pytest.raises(MnemoError, match=r"^cannot read it: No such file"):
        files_under(tmp_path / "absent")


def test_an_unlistable_folder_is_named(tmp_path, monkeypatch):
    touch(tmp_path, "locked/a.jsonl")
    scandir = os.scandir

    def refuse(path):  # permissions would not stop a test that runs as root
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    with pytest.raises(MnemoError, match="locked: Permission denied"):
        files_under(tmp_path)


def test_histories_are_found_in_the_usual_places(home):
    assert find_histories() == []
    touch(home / ".claude/projects/p", "a.jsonl", "b.jsonl", "a/subagents/agent-1.jsonl", "memory/table.csv")
    touch(home / ".codex", "history.jsonl", "sessions/2026/05/08/a.jsonl", "archived_sessions/b.jsonl.zst")
    assert find_histories() == [
        History("Claude Code", home / ".claude/projects", 2),
        History("Codex", home / ".codex/sessions", 1),
        History("Codex", home / ".codex/archived_sessions", 1),
    ]


def test_variables_move_the_histories(home, tmp_path, monkeypatch):
    touch(home, ".claude/projects/p/a.jsonl", ".codex/sessions/a.jsonl")
    touch(tmp_path, "claude/projects/p/a.jsonl", "codex/sessions/a.jsonl", "codex/archived_sessions/readme.md")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    assert [found.folder for found in find_histories()] == [tmp_path / "claude/projects", tmp_path / "codex/sessions"]


def test_gemini_cli_gives_its_sessions_once(home, tmp_path, monkeypatch):
    chats = home / ".gemini/tmp/bakery/chats"
    wanted = touch(chats, "session-2025-10-27-a.json", "session-2026-01-02-b.jsonl")
    touch(chats, "session-2026-01-02-b.json", "parent/helper.jsonl", "../logs.json", "../tool-outputs/rows.csv")
    assert find_histories() == [History("Gemini CLI", home / ".gemini/tmp", 2)]
    assert files_under(home / ".gemini/tmp") == wanted
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    assert find_histories() == []


def test_a_history_folder_gives_no_notes_but_its_memory_folder_does(home):
    [session, memory, _] = touch(home / ".claude/projects/p", "a.jsonl", "memory/rye.md", "memory/MEMORY.md")
    memory.write_text("---\nname: rye\ndescription: Flour\ntype: user\n---\nBakes with rye")
    assert files_under(home / ".claude/projects") == [session]
    assert files_under(memory.parent) == [memory]


def test_side_files_and_unrelated_files_are_passed_over(tmp_path):
    chats = [chatgpt_conversation(chatgpt_message("user", "Hi"))]
    wanted = [*touch(tmp_path, "conversations-000.json", "export.zip"), write_json(tmp_path / "renamed.json", chats)]
    wanted[1].write_bytes(zipped({"conversations.json": chats}))
    (tmp_path / "source.zip").write_bytes(zipped({"strings.csv": "text\nOK"}))
    for name, content in {
        "README.md": "# Tool\n\n- [feat] Fast\n- Small\n",
        "CLAUDE.md": "- Run the linter\n",
        "SKILL.md": "---\nname: bake\ndescription: Bakes\n---\n- Preheat\n",
        "post.md": "---\nlayout: post\npermalink: /rye\n---\n- [update] New oven\n",
        "package.json": '{"name": "tool", "text": "Hello"}',
        "users.json": '[{"uuid": "u", "full_name": "Ana"}]',
        "manifest-1.json": '{"data_files": []}',
        "chat.html": "<html>",
        "empty.json": "",
        "file-Ab3dEf6hIj9lMn2pQr5tUv-upload.csv": "text\nUploaded",
    }.items():
        (tmp_path / name).write_text(content)
    assert files_under(tmp_path) == wanted
