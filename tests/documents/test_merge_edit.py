from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import NOW

from mnemo.documents.lines import rewrite
from mnemo.documents.merge import merge_edit
from mnemo.documents.modes import Mode
from mnemo.documents.profile import parse_profile, upsert_rows
from mnemo.documents.soul import add_trait, parse_soul


def page(letters):
    return "".join(f"{letter}\n" for letter in letters)


pages = st.text("abcdef ", max_size=12).map(page)


@pytest.mark.parametrize(
    ("edited", "current", "merged"),
    [
        ("Abcd", "abcD", "AbcD"),
        ("aBcd", "abCd", "aBCd"),
        ("abc", "abcde", "abce"),
        ("aBcd", "aBcde", "aBcde"),
        ("aXcd", "aYcd", None),
        ("acd", "aYcd", None),
        ("abcdX", "abcdY", None),
        ("ab", "abcde", None),
    ],
)
def test_merges_and_clashes(edited, current, merged):
    assert merge_edit(page("abcd"), page(edited), page(current)) == (merged and page(merged))


def test_the_current_line_ends_are_kept():
    assert merge_edit("a\nb\nc\n", "A\nb\nc\n", "\ufeffa\r\nb\nC") == "\ufeffA\r\nb\nC"


def test_a_trait_is_undone_under_a_later_one():
    before = add_trait("", "Hums", NOW)
    after = add_trait(before, "Naps", NOW + timedelta(minutes=1))
    undone = merge_edit(after, before, add_trait(after, "Sings", NOW + timedelta(minutes=2)))
    assert [trait.text for trait in parse_soul(undone).traits] == ["Hums", "Sings"]
    assert "12:02:00" in undone


def test_a_row_is_undone_beside_later_ones():
    def put(text, key, value):
        return upsert_rows(text, Mode.OWNER, "Profile", [{"Key": key, "Value": value}], NOW)

    before = put(put("", "city", "Oslo"), "pet", "newt")
    after = put(before, "city", "Rome")
    undone = merge_edit(after, before, put(put(after, "pet", "toad"), "tea", "green"))
    rows = parse_profile(undone, Mode.OWNER, NOW).sections[0].rows
    assert [row.values["Value"] for row in rows] == ["Oslo", "toad", "green"]
    assert merge_edit(after, before, put(after, "city", "Bern")) is None


@given(pages, pages)
def test_one_sided_and_equal_edits_always_merge(base, other):
    assert rewrite(base, other) == other
    assert merge_edit(base, other, base) == merge_edit(base, base, other) == merge_edit(base, other, other) == other


@given(pages, pages)
def test_edits_to_separate_parts_are_both_kept(top, bottom):
    assert merge_edit(page("12-34"), top + page("-34"), page("12-") + bottom) == top + "-\n" + bottom
