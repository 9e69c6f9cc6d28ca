import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from pages import NOW, hand_edited

from mnemo.core.errors import MnemoError, StorageError
from mnemo.documents.folder import MAX_BYTES, Folder
from mnemo.documents.modes import Mode
from mnemo.documents.profile import parse_profile
from mnemo.documents.soul import parse_soul

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "memory").mkdir()
    return Folder(tmp_path / "memory")


def test_reading_and_changing_nothing_create_nothing(tmp_path):
    folder = Folder(tmp_path / "absent")
    assert (folder.names(), folder.read("a.md"), folder.update("a.md", str)) == ([], "", ("", ""))
    assert not folder.root.exists()


def test_markdown_files_are_listed(folder):
    for name in ("b.md", "days/a.MD", ".git/c.md", "d.txt"):
        assert folder.update(name, lambda text: "x\n") == ("", "x\n")
    assert folder.names() == ["b.md", "days/a.MD"]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(hand_edited(["# Title", "first", "middle", "second"]))
def test_the_rest_of_a_file_stays_byte_for_byte(folder, saved):
    path = folder.root / "a.md"
    path.write_bytes(saved.encode())
    before, after = folder.update("a.md", lambda text: text.replace("first", "1st").replace("second", "2nd"))
    assert path.read_bytes() == saved.replace("first", "1st").replace("second", "2nd").encode()
    assert (before, after) == (saved.lstrip("\ufeff").replace("\r", ""), folder.read("a.md"))


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(hand_edited(["## Topic Hints", "|Topic|Since|\n|-|-|", "|old|2001-01-01|", "## Evolved Traits", "- Hums"]))
def test_reading_changes_nothing_even_when_a_row_has_expired(folder, saved):
    path = folder.root / "a.md"
    path.write_bytes(saved.encode())
    before = path.stat().st_ino, path.stat().st_mtime_ns
    text = folder.read("a.md")
    assert [trait.text for trait in parse_soul(text).traits] == ["Hums"]
    assert parse_profile(text, Mode.GROUP, NOW).sections[2].rows == []
    folder.update("a.md", lambda text: text)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == before
    assert (path.read_bytes(), list(folder.root.iterdir())) == (saved.encode(), [path])


def test_the_owner_may_name_a_file_elsewhere(folder, tmp_path):
    elsewhere = tmp_path / "yachiyo" / "USER.md"
    folder.update(str(elsewhere), lambda text: "a\n")
    assert (elsewhere.read_text(), folder.read(str(elsewhere)), folder.names()) == ("a\n", "a\n", [])


@posix
def test_a_read_only_file_and_a_pipe_are_refused(folder):
    (folder.root / "a.md").touch(0o444)
    os.mkfifo(folder.root / "b.md")
    for name, message in (("a.md", "read-only"), ("b.md", "pipe")):
        with pytest.raises(MnemoError, match=message):
            folder.update(name, lambda text: "x\n")
    assert folder.read("a.md") == ""


@posix
def test_the_owners_link_and_mode_are_kept(folder, tmp_path):
    target = tmp_path / "real.md"
    target.write_text("a\n")
    target.chmod(0o640)
    (folder.root / "a.md").symlink_to(target)
    folder.update("a.md", lambda text: text + "b\n")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("a\nb\n", 0o640)
    assert (folder.root / "a.md").is_symlink()


def test_an_editors_saves_are_never_overwritten(folder):
    path, saves = folder.root / "a.md", ["one\n", "two\n"]

    def change(text):
        if saves:
            path.write_text(saves.pop(0))
        return text + "mine\n"

    assert folder.update("a.md", change) == ("two\n", "two\nmine\n")
    saves += [f"{number}\n" for number in range(20)]
    with pytest.raises(StorageError, match="keeps changing"):
        folder.update("a.md", change)
    assert "mine" not in path.read_text()


@posix
def test_processes_lose_no_update_even_through_a_link(folder, tmp_path):
    (tmp_path / "a.md").symlink_to(folder.root / "a.md")
    script = (
        "import sys, pathlib; from mnemo.documents.folder import Folder\n"
        "for _ in range(15): Folder(pathlib.Path(sys.argv[1])).update('a.md', lambda text: text + 'x\\n')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, root]) for root in (folder.root, folder.root, tmp_path)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert folder.read("a.md") == "x\n" * 45


@pytest.mark.parametrize(
    ("saved", "added", "message"),
    [
        (b"x" * (MAX_BYTES + 1), "", "is larger"),
        (b"x", "é" * (MAX_BYTES // 2), "would be larger"),
        (b"caf\xe9", "", "not UTF-8"),
        (b"x", "\ud800", "not valid Unicode"),
    ],
    ids=["large", "growing", "latin-1", "surrogate"],
)
def test_a_refused_file_is_left_alone(folder, saved, added, message):
    (folder.root / "a.md").write_bytes(saved)
    with pytest.raises(MnemoError, match=message):
        folder.update("a.md", lambda text: text + added)
    assert (folder.root / "a.md").read_bytes() == saved


@pytest.mark.parametrize(
    "name",
    ["", "/a.md", "../a.md", "b/../../a.md", "..\\a.md", "C:a.md", "a\0.md", "a.txt", ".git/a.md", "nul.md", "a.md/"],
)
def test_confine_refuses_names(folder, name):
    with pytest.raises(MnemoError):
        folder.confine(name)


def test_confine_limits_the_length_and_so_the_depth(folder):
    with pytest.raises(MnemoError, match="longer than 256"):
        folder.confine("a/" * 1500 + "a.md")


@posix
def test_confine_refuses_links(folder, tmp_path):
    (tmp_path / "outside.md").write_text("private")
    (folder.root / "soft.md").symlink_to(tmp_path / "outside.md")
    (folder.root / "hard.md").hardlink_to(tmp_path / "outside.md")
    (folder.root / "dangling.md").symlink_to(tmp_path / "absent.md")
    (folder.root / "loop.md").symlink_to("loop.md")
    (folder.root / "up").symlink_to(tmp_path)
    for name in ("soft.md", "hard.md", "dangling.md", "loop.md", "up/outside.md", "up/new/a.md"):
        with pytest.raises(MnemoError, match="link"):
            folder.confine(name)
    assert Folder(folder.root / "up" / "memory").confine("./days//new.md") == "days/new.md"
