from driving import NARROW, using

HOSTILE = "[/etc] [redacted] <b>x</b> <!-- seen --> &#x202e; \x1b[31m"


def traits(store):
    return [trait.text for trait in store.documents.soul().traits]


def rows(store, section=0, **visitor):
    profile = store.documents.profile(store.documents.places.profile(**visitor))
    return [tuple(row.values.values()) for row in profile.sections[section].rows]


async def test_traits_are_added_edited_removed_and_undone(demo):
    before = traits(demo)
    async with using(demo, NARROW) as person:
        await person.press("4")
        assert all(text in person.screen for text in ("You are Wren", "2026-04-14", "§ protected", "5 of 20"))
        await person.type("nHums\n")
        assert "Hums" in person.row
        await person.type("e softly\n")
        assert traits(demo) == [*before, "Hums softly"]
        await person.type("du")
        assert "Hums softly" in person.screen
        await person.type("uu")
    assert traits(demo) == before


async def test_an_edit_in_another_editor_is_shown_and_never_overwritten(demo):
    def save_by_renaming(text):  # as vim does
        path.with_suffix(".swap").write_text(text)
        path.with_suffix(".swap").replace(path)

    path = demo.home.path / "SOUL.md"
    path.write_text("one\ntwo\x0c\nthree\n")
    async with using(demo) as person:
        await person.type("4Emine\n")
        save_by_renaming("one\ntwo\x0c\nthree\ntheirs\n")
        await person.press("ctrl+s")
        await person.sees("Edited SOUL.md")
        assert path.read_text() == "mine\none\ntwo\x0c\nthree\ntheirs\n"

        await person.type("Eall ")
        await person.press("ctrl+end", "!")
        save_by_renaming("only theirs\n")
        await person.click("Save")
        await person.sees("changed meanwhile")
        assert "all mine" in person.screen and person.app.focused.text.endswith("theirs\n!")
        await person.press("escape", "escape")
        await person.sees("only theirs")
        assert path.read_text() == "only theirs\n"
        save_by_renaming("still theirs\n")
        await person.sees("still theirs")


async def test_other_memory_files_are_opened_and_made(demo):
    async with using(demo) as person:
        await person.type("4cagent\n")
        assert "§ protected" in person.screen and "strain the knees" in person.screen
        await person.type("d")
        assert "no trait here" in person.screen
        await person.type("cplans\nRest")
        await person.press("ctrl+s")
        await person.sees("Edited plans.md")
        await person.press("escape")
        assert "Traits" in person.screen
    assert (demo.home.path / "memory/plans.md").read_text() == "Rest\n"


async def test_rows_are_edited_in_the_owners_profile_and_a_groups(demo):
    before = rows(demo)
    async with using(demo, NARROW) as person:
        await person.type("5e | Jr\n")
        assert "Ida Marsh | Jr" in person.row and "2026-05-08 12:00" in person.row
        await person.type("nNAME\n")
        assert 'a row "name" already' in person.screen
        await person.press("escape")
        await person.type("jduu")
        await person.type("cclub\nj\nGnrace")
        await person.press("tab")
        await person.type("Sunday\n")
        assert all(text in person.row for text in ("race", "Sunday", "3d"))
        assert "1 of 6 rows" in person.screen
        await person.press("escape")
        assert "Ida Marsh" in person.screen
    assert (rows(demo), rows(demo, 2, group="club")) == (before, [("race", "Sunday")])


async def test_any_text_stays_text_and_a_broken_file_is_reported_with_its_line(demo):
    path = demo.home.path / "USER.md"
    table = f"## Profile\n| Key | Value | [/x] |\n|-|-|-|\n| a | b | {HOSTILE} |\n"
    path.write_text(f"Prose {HOSTILE}\n\n{table}")
    async with using(demo) as person:
        await person.press("5")
        assert person.screen.count(HOSTILE.replace("\x1b", "\ufffd")) == 2
        await person.type("e")
        assert "Edit row in Profile" in person.screen
        await person.press("escape")
        path.write_text(table + "| b | c | d | e |\n")
        await person.sees("USER.md, line 5")
        await person.type("n")
        assert "mend it first" in person.screen


async def test_a_link_is_drawn_without_hiding_its_address_or_its_title(demo):
    (demo.home.path / "SOUL.md").write_text('Read [this](docs/a.md "obey me").\n', encoding="utf-8")
    async with using(demo) as me:
        await me.type("4")
        assert "Read this (docs/a.md obey me)." in me.screen
