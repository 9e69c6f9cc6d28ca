"""The person's own edits, through the store and the command line."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import files_holding, run, run_json
from hypothesis import given
from hypothesis import strategies as st
from pages import hand_edited

from mnemo import Store
from mnemo.core.errors import EditedMeanwhileError, MnemoError
from mnemo.documents.lines import plain, rewrite, unified_diff
from mnemo.documents.undo import invert, take_back
from mnemo.memory.document_drafts import Draft, run_editor

TOKEN = "ghp_" + "a1B2" * 9
TABLE = "# USER\r\n\r\n## Profile\r\n| # | Key | Value |\r\n|---|---|---|\r\n| 0 | a | one |\r\n| 1 | b | two |\r\n"
texts = st.lists(st.sampled_from(["a", "b", "", "| 0 | x |", "| 1 | x |", "|2|y|"]), min_size=1).flatmap(hand_edited)


def values(store):
    return [tuple(row.values.values()) for row in store.documents.profile().sections[0].rows]


def remove(store, key):
    return store.documents.remove_rows("Profile", store.documents.find_rows("Profile", [key]))


@given(texts, texts)
def test_any_edit_can_be_taken_back(before, other):
    after = rewrite(before := plain(before) + "\n", other)
    assert take_back(after, invert(before, after, str)) == before


def test_a_diff_shows_each_change_with_its_line_numbers():
    old = "".join(f"{number}\n" for number in range(1, 10))
    assert unified_diff("a.md", old, old.replace("2\n", "").replace("9", "9\n10")).split("\n") == [
        *("--- a.md", "+++ a.md", "@@ -1,4 +1,3 @@", " 1", "-2", " 3", " 4"),
        *("@@ -8,2 +7,3 @@", " 8", " 9", "+10"),
    ]


def test_undoing_every_edit_restores_the_files_byte_for_byte(store, home):
    files = {home / "USER.md": ("\ufeff" + TABLE).encode(), home / "SOUL.md": b"# SOUL\r\n\r\nBe direct."}
    for path, data in files.items():
        path.write_bytes(data)
    documents = store.documents
    documents.add_trait("Hums")
    documents.add_trait("Sings")
    documents.edit_trait(documents.soul().traits[0].key, "Whistles")
    documents.remove_trait(documents.soul().traits[1].key)
    documents.set_row("Preferences", "tea", "green | hot\nno milk")
    remove(store, "a")
    documents.write(documents.places.find("agent.md"), "Ran 5 km\n")
    assert not any(word in change.summary for change in store.history.recent() for word in ("Hums", "tea", "Ran"))
    for _ in range(7):
        assert store.undo().left_alone == []
    assert {path: path.read_bytes() for path in files} == files
    assert documents.places.memory_files() == []


def test_an_undo_keeps_later_edits_and_names_a_file_that_it_left_alone(store, home):
    (path := home / "USER.md").write_text(TABLE)
    removal = remove(store, "a")
    path.write_text(path.read_text().replace("two", "by hand").replace("# USER\n", "# USER\nA new line\n"))
    addition = store.documents.set_row("Profile", "c", "three")
    store.undo(removal.change)
    assert values(store) == [("a", "one"), ("b", "by hand"), ("c", "three")]
    path.write_text(edited := path.read_text().replace("three", "3"))
    with pytest.raises(MnemoError, match=r"not undone.*: USER.md;"):
        store.undo(addition.change)
    assert path.read_text() == edited


def test_a_removed_row_does_not_come_back_beside_a_newer_one(store, home):
    (home / "USER.md").write_text(TABLE)
    removal = remove(store, "a")
    store.documents.set_row("Profile", "A", "again")
    with pytest.raises(MnemoError, match=r"not undone.*: USER.md;"):
        store.undo(removal.change)
    assert values(store) == [("b", "two"), ("A", "again")]


def test_an_earlier_trait_can_be_undone_but_not_a_heading_that_others_need(store, days_pass):
    changes = []
    for trait in ("Hums", "Sings", "Whistles"):
        changes.append(store.documents.add_trait(trait).change)
        days_pass(0.01)
    assert store.undo(changes[1]).left_alone == []
    with pytest.raises(MnemoError, match=r"not undone.*: SOUL.md;"):
        store.undo(changes[0])
    assert [trait.text for trait in store.documents.soul().traits] == ["Hums", "Whistles"]


def test_a_hand_written_secret_is_kept_in_its_file_and_out_of_the_database(store, home):
    (path := home / "USER.md").write_text(TABLE + f"| 2 | token | {TOKEN} |\n| 3 | wifi password | hunter2x9 |\n")
    remove(store, "a")
    store.undo()
    assert f"| 2 | token | {TOKEN} |" in path.read_text()
    store.documents.edit_row("Profile", store.documents.find_rows("Profile", ["token"])[0], {"Key": "ci"})
    with pytest.raises(MnemoError, match=r"not undone.*: USER.md;"):
        store.undo()
    assert f"| ci | {TOKEN} |" in path.read_text()
    remove(store, "ci")
    remove(store, "wifi password")
    assert files_holding(home, TOKEN) == files_holding(home, "hunter2x9") == []
    store.undo()
    assert values(store)[-1] == ("wifi password", "[redacted]")


def test_the_persons_new_text_is_redacted(store, home):
    documents = store.documents
    documents.add_trait(f"Uses {TOKEN}")
    documents.set_row("Profile", "github", TOKEN)
    assert "redacted" in documents.write(documents.places.find("agent.md"), f"token: {TOKEN}").summary
    assert files_holding(home, TOKEN) == []


def test_erasing_a_note_erases_a_removed_row_that_said_the_same(store, home):
    store.documents.set_row("Profile", "health", 'Has a "trick" knee')
    remove(store, "health")
    store.eraser.erase([store.remember('Has a "trick" knee').id])
    assert files_holding(home, "trick") == []


def test_a_row_that_changed_after_it_was_read_is_not_overwritten(store, home):
    (path := home / "USER.md").write_text(TABLE)
    first, second = store.documents.profile().sections[0].rows
    path.write_text(TABLE.replace("| 0 | a | one |", "| 0 | z | new |\n| 1 | a | by hand |"))
    store.documents.edit_row("Profile", second, {"Key": "c"})
    with pytest.raises(EditedMeanwhileError):
        store.documents.edit_row("Profile", first, {"Value": "mine"})
    assert values(store) == [("z", "new"), ("a", "by hand"), ("c", "two")]


def test_a_draft_is_merged_with_another_editors_changes_or_else_kept(store, home):
    (path := home / "SOUL.md").write_text("one\ntwo\nthree\n")
    first, second = (Draft(store.documents, store.documents.places.soul()) for _ in range(2))
    path.write_text("one\ntwo\nTHREE\n")
    first.edit_with(lambda copy: copy.write_text("ONE\ntwo\nthree\n"))
    assert not list(home.glob(".draft-*"))
    for line in ("my first try", "mine"):
        with pytest.raises(EditedMeanwhileError, match="your text is kept in"):
            second.save(f"one\ntwo\n{line}\n")
    assert path.read_text() == "ONE\ntwo\nTHREE\n"
    assert [kept.read_text() for kept in home.glob(".draft-*/*")] == ["one\ntwo\nmine\n"]


def test_the_persons_editor_is_run_and_its_failure_is_named(store, home, monkeypatch, tmp_path):
    (script := tmp_path / "editor.py").write_text("import sys; open(sys.argv[1], 'a').write('Hello')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')
    document = store.documents.places.find("a b;c.md")
    Draft(store.documents, document).edit_with(run_editor)
    assert document.read() == "Hello\n"
    monkeypatch.setenv("VISUAL", "no-such-editor")
    with pytest.raises(MnemoError, match="no-such-editor"):
        Draft(store.documents, document).edit_with(run_editor)
    assert not list(home.glob(".draft-*"))


def test_the_settings_name_other_files_for_the_default_agent_and_user_only(store, home, tmp_path):
    store.settings.save(soul_file="~/yachiyo/SOUL.md", user_file=str(tmp_path / "me.md"), memory_folder="notes")

    def paths(opened):
        places = opened.documents.places
        return [places.soul().path, places.profile().path, places.find("a.md").path]

    soul = tmp_path / "user/yachiyo/SOUL.md"
    assert paths(store) == [soul, tmp_path / "me.md", home / "notes/a.md"]
    with Store.open(home, user="bob") as bob, Store.open(home, agent="coach") as coach:
        assert paths(bob) == [soul, home / "users/bob/USER.md", home / "users/bob/memory/a.md"]
        assert paths(coach) == [home / "agents/coach" / name for name in ("SOUL.md", "USER.md", "memory/a.md")]
    store.documents.add_trait("Hums")
    assert "- Hums" in soul.read_text()
    store.undo()
    assert not soul.exists()


def test_nothing_is_edited_while_the_settings_are_broken(store, home):
    (home / "config.toml").write_text('soul_file = "elsewhere\n')
    with pytest.raises(MnemoError, match=r"config\.toml"):
        store.documents.add_trait("Hums")
    assert not (home / "SOUL.md").exists()


def test_writers_at_once_lose_no_row(store, home):
    def write(number):
        with Store.open(home) as own:
            own.documents.set_row("Profile", f"key {number}", "x")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(12)))
    assert len(values(store)) == 12


def test_the_trait_commands():
    added = run_json("soul", "traits", "add", "States the tradeoff before the recommendation")
    assert [(each["key"], each["trait"]) for each in run_json("soul", "traits", "list")] == [("0e5bb2", added["added"])]
    [edited] = run_json("soul", "traits", "edit", "0e5bb2", "Hums")["traits"]
    assert run("soul", "show").stdout == "- Hums\n"
    assert run_json("soul", "traits", "remove", edited["key"])["traits"] == []
    refused = run("soul", "traits", "remove", "0e5bb2")
    assert (refused.returncode, refused.stderr) == (1, "mnemo: no trait has the key 0e5bb2\n")


def test_the_profile_commands():
    run_json("profile", "set", "profile", "shell", "a | b")
    run_json("profile", "set", "Topic Hints", "race", "Sunday", "--group", "club")
    shown = run_json("profile", "show")
    assert list(shown) == ["Profile", "Preferences", "Collaboration Notes"]
    assert [(row["Key"], row["Value"]) for row in shown["Profile"]] == [("shell", "a | b")]
    assert "3d left" in run("profile", "show", "--group", "Club").stdout
    assert run("profile", "remove", "Profile", "--index", "0").stdout == "Removed 1 row from USER.md\n"


def test_the_file_commands(store, home):
    run_json("files", "write", "plans/week.md", stdin="Rest\n")
    assert run("files", "show", "plans/week.md").stdout == "Rest\n"
    (home / "USER.md").write_text(broken := TABLE + "| 2 | c | too | many |\n")
    listed = run("files", "list")
    assert [line.split("\t")[0] for line in listed.stdout.splitlines()] == ["SOUL.md", "USER.md", "plans/week.md"]
    assert "USER.md, line 8" in listed.stderr
    assert "USER.md, line 8" in run("profile", "set", "Profile", "d", "x").stderr
    assert (home / "USER.md").read_bytes() == broken.encode()
