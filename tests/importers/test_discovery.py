import os
from pathlib import Path

import pytest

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
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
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


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(MnemoError, match="absent: No such file"):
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
