import time
from datetime import timedelta

import pytest
import yachiyo
from hypothesis import given
from pages import CLOSE, NOW, OPEN, hand_edited, keeps_every_line, lines_without, values

from mnemo.core.errors import MnemoError
from mnemo.documents.modes import Mode, default_profile
from mnemo.documents.profile import parse_profile, remove_rows, shortcut_entry, upsert_rows
from mnemo.documents.protection import check_agent_edit

HEAD = "## Profile\n\n| # | Key | Value | Since |\n|---|---|---|---|"
CITY, PET = "| 0 | city | Oslo | 2026-05-08 12:00 |", "| 1 | pet | newt | 2026-05-08 12:00 |"
TWO = f"{HEAD}\n{CITY}\n{PET}\n"
profiles = hand_edited(["# USER", HEAD, CITY, PET, "## Preferences", "## Elsewhere"])


def rows(text, section="Profile", mode=Mode.OWNER, now=NOW):
    return next(found.rows for found in parse_profile(text, mode, now).sections if found.name == section)


def pairs(*args, **options):
    return [tuple(row.values.values()) for row in rows(*args, **options)]


def put(text, key, value, section="Profile", mode=Mode.OWNER, now=NOW):
    return upsert_rows(text, mode, section, [shortcut_entry(mode, section, key, value)], now)


@pytest.mark.parametrize("mode", Mode)
def test_default_documents_are_empty_tables(mode):
    profile = parse_profile(default_profile(mode), mode, NOW)
    assert [section.rows for section in profile.sections] == [[], [], []]
    assert profile.prose in ("# USER", "# Group")


@pytest.mark.parametrize(
    "table",
    [
        "| Key | Value |\n|---|---|\n| city | Oslo |",
        "|  VALUE |  key  |\n| :----- | ----: |\n| Oslo   |  city |",
        "Key | Value\n--- | ---\ncity | Oslo",
        "  |#|**Key**|Value|Since|\n  |-|-|-|-|\n  ||city|Oslo\n| | | | |",
        "| Key | Value |\n|---|---|\n\n| city | Oslo | <!-- sure? -->\n\n| Other |\n|---|\n| table |",
    ],
)
def test_table_spellings(table):
    text = f"## PROFILE\n{table}\n"
    assert pairs(text) == [("city", "Oslo")]
    assert pairs(put(put(text, "CITY", "Rome\\"), "pet", "newt")) == [("CITY", "Rome\\"), ("pet", "newt")]


def test_yachiyos_escapes_old_header_and_unknown_columns():
    text = "## People\n| Nickname | Identity / Real Name | Notes | Mood |\n|-|-|-|-|\n| Bo | a\\|b<br>c | x | glad |\n"
    new = put(text, "Bo", "y", "people", Mode.GROUP)
    assert new == text.replace(" x ", " y ")
    assert rows(new, "People", Mode.GROUP)[0].values == {
        "Nickname": "Bo",
        "Identity": "a|b\nc",
        "Notes": "y",
        "Mood": "glad",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEAD}\n| 0 | a | b | c | d |", "line 5: more cells"),
        (f"{HEAD}\n| city | Oslo |", "line 5: this row lacks"),
        ("## Profile\n| Key | Value |\n| a | b |", "line 2: a table needs a header"),
        ("## Profile\n| Name | Value | Since |\n|-|-|-|", "line 2: the Profile table needs"),
        ("## Profile\n| Key | key |\n|-|-|", "line 2: two columns"),
        ("## Profile\n|Key|" + "|".join(map(str, range(40))) + "|\n|-|-|", "line 2: .* more than 32 columns"),
    ],
)
def test_a_broken_table_is_reported_with_its_line(text, message):
    for operation in (rows, lambda text: put(text, "a", "b")):
        with pytest.raises(MnemoError, match=message):
            operation(text)


@pytest.mark.parametrize(
    ("section", "entries", "indices", "message"),
    [
        ("People", [{"Key": "a"}], None, "no section 'People'"),
        ("Profile", [], None, "at least one"),
        ("Profile", [{"Value": "a"}], None, "needs a Key"),
        ("Profile", [{"Key": " "}], [0], "needs a Key"),
        ("Profile", [{"Key": "a", "Valeu": "b"}], None, "no column 'Valeu'"),
        ("Profile", [{"Key": "a"}], [2], "out of range"),
        ("Profile", [{"Key": "a"}], [-1], "out of range"),
        ("Profile", [{"Key": "a"}], [0, 1], "one index for each"),
        ("Profile", [{"Key": "PET"}], [0], "already has the key"),
    ],
)
def test_upsert_refusals(section, entries, indices, message):
    with pytest.raises(MnemoError, match=message):
        upsert_rows(TWO, Mode.OWNER, section, entries, NOW, indices)


def test_a_value_with_no_column_is_refused_not_dropped():
    with pytest.raises(MnemoError, match="line 2: add a Value column"):
        put("## Profile\n| Key |\n|-|\n", "a", "b")


def test_rows_by_index_and_key():
    new = upsert_rows(TWO, Mode.OWNER, "Profile", [{"key": "town"}, {"Value": "toad"}], NOW, [0, 1])
    assert pairs(new) == [("town", "Oslo"), ("pet", "toad")]
    left = f"{HEAD}\n{PET.replace('| 1 |', '| 0 |')}\n"
    assert remove_rows(TWO, Mode.OWNER, "Profile", NOW, keys=["CITY", "absent"]) == (left, 1)
    assert remove_rows(TWO, Mode.OWNER, "Profile", NOW, keys=["pet"], indices=[0, 0]) == (left, 1)
    assert remove_rows(TWO, Mode.OWNER, "Profile", NOW, keys=["absent"]) == (TWO, 0)
    with pytest.raises(MnemoError, match="give the keys"):
        remove_rows(TWO, Mode.OWNER, "Profile", NOW)


def test_a_section_written_twice_counts_as_one():
    text = f"{HEAD}\n{CITY}\n\n{HEAD}\n{PET}\n"
    assert pairs(put(text, "city", "Rome")) == [("city", "Rome"), ("pet", "newt")]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed")
def test_since_is_local_time(monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    time.tzset()
    text = put(TWO, "city", "Oslo")
    assert "Oslo | 2026-05-08 21:00 |" in text
    assert rows(text)[0].since == NOW


def test_group_rows_expire_and_are_capped():
    where = ("Topic Hints", Mode.GROUP)
    text = ""
    for hour, key in enumerate("abcdefag"):
        text = put(text, key, "hint", *where, now=NOW + timedelta(hours=hour))
    assert [key for key, _ in pairs(text, *where)] == list("acdefg")
    deadline = rows(text, *where)[1].expires
    assert deadline == NOW + timedelta(days=3, hours=2)
    assert len(rows(text, *where, now=deadline)) == 6
    late = deadline + timedelta(seconds=1)
    assert [row.index for row in rows(text, *where, now=late)] == [0, 1, 2, 3, 4]
    assert "| c |" in put(text, "Bo", "new", "People", Mode.GROUP, late)
    assert "| c |" not in put(text, "a", "again", *where, now=late)


def test_removing_a_row_from_an_overfull_table_evicts_no_other():
    old = "## Topic Hints\n| Topic | Hint |\n|-|-|\n" + "".join(f"| {key} | hint |\n" for key in "abcdefghi")
    assert remove_rows(old, Mode.GROUP, "Topic Hints", NOW, keys=["i"]) == (old.replace("| i | hint |\n", ""), 1)


def test_protected_and_undated_rows_do_not_expire():
    old = (
        "## Topic Hints\n| Topic | Hint | Since |\n|-|-|-|\n| a | b | lately |\n"
        f"{OPEN}\n| c | d | 2001-01-01 00:00 |\n{CLOSE}\n"
    )
    new = put(old, "e", "f", "Topic Hints", Mode.GROUP)
    assert [row.protected for row in rows(new, "Topic Hints", Mode.GROUP)] == [False, True, False]


@pytest.mark.parametrize(
    "old",
    [
        f"{HEAD}\n{CITY}\n{OPEN}\n{PET}\n{CLOSE}\n",
        f"{HEAD}\n{CITY}\n{OPEN}\n{PET}\n",
        f"{OPEN}\n{TWO}{CLOSE}\n",
        f"## Profile\n{OPEN}\n## Rules\n{CLOSE}\n",
    ],
)
def test_a_new_row_stays_out_of_blocks(old):
    new = put(old, "tea", "green")
    check_agent_edit(old, new)
    assert ("tea", "green") in pairs(new)


def test_prose_is_shown_and_only_added_to():
    old = "# About Ida\n\n## Preferences\n\n- Short answers | no lists\n\n| Tool | Use |\n|-|-|\n| vim | all |\n"
    new = put(put(old, "tea", "green", "Preferences"), "city", "Oslo")
    assert new.startswith(old)
    assert parse_profile(new, Mode.OWNER, NOW).prose == old.strip()
    assert (pairs(new), pairs(new, "Preferences")) == ([("city", "Oslo")], [("tea", "green")])


@given(values, values)
def test_values_survive_and_yachiyos_columns_do_not_shift(key, value):
    text = put(put("", key, "first"), key, value)
    assert pairs(text) == [(key, value)]
    assert [(row["#"], row["Since"]) for row in yachiyo.rows(text, "Profile")] == [("0", "2026-05-08 12:00")]
    assert remove_rows(text, Mode.OWNER, "Profile", NOW, keys=[key]) == (default_profile(Mode.OWNER), 1)


@given(profiles)
def test_an_edit_changes_only_its_own_row(old):
    assert put(old, "city", "Bergen") == old.replace("Oslo", "Bergen")
    assert lines_without(remove_rows(old, Mode.OWNER, "Profile", NOW, keys=["pet"])[0]) == lines_without(old, "newt")


@given(profiles, values)
def test_adding_only_adds_lines(old, value):
    for section in ("Profile", "Preferences", "Collaboration Notes"):
        new = put(old, "tea", value, section)
        assert pairs(new, section) == [*pairs(old, section), ("tea", value)]
        assert keeps_every_line(lines_without(old), lines_without(new))
        check_agent_edit(old, new)


@pytest.mark.parametrize(
    "old",
    [
        "## Profile\n| Key | Value |\n|-|-|\n\n| a | b |\n",  # a row of dashes would make a header of the loose row
        f"## Profile\n| Tool | Use |\n|-|-|\n\nProse\n{OPEN}\n| a | b |\n",  # a new table would take in the loose row
    ],
)
def test_a_change_that_would_alter_another_row_is_refused(old):
    with pytest.raises(MnemoError, match="line 1: this change would alter other rows"):
        put(old, "-", "-")
