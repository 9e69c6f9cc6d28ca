import asyncio

import pytest
from driving import NARROW, using
from helpers import files_holding, import_records, run, said, texts

from mnemo import State


@pytest.fixture
def three(store, days_pass):
    for text in ("Oldest fact", "Middle fact about deploys", "Newest fact"):
        store.remember(text, channel="work")
        days_pass(1)
    return store


async def test_rows_that_change_in_place_are_repainted(store):
    store.remember("Cake at five", channel="work")
    note = store.remember("Tea at four", channel="work")
    async with using(store) as me:
        await me.type("j")
        assert "Cake at five" in me.row
        await asyncio.to_thread(store.notes.edit, note.id, "Tea at six")
        await me.sees("Tea at six")
        assert "Tea at four" not in me.screen


async def test_forget_undo_and_restore(three):
    async with using(three) as me:
        await me.press("j", "d")
        assert texts(three.list()) == ["Newest fact", "Oldest fact"]
        await me.press("u")
        assert "Middle fact" in me.row
        await me.press("d", "[")
        await me.sees("━ Forgotten")
        await me.press("r")
        assert three.notes.count() == 3


async def test_the_mouse_forgets_one_row_whatever_is_marked(three):
    async with using(three) as me:
        await me.press("space")
        await me.click("Forget", on_line_with="Middle fact", times=2)
        assert texts(three.list()) == ["Newest fact", "Oldest fact"]
        await me.click("Undo")
        assert three.notes.count() == 3


async def test_new_edit_pin_and_move(three):
    async with using(three) as me:
        await me.type("nQuiet hours start at nine\n")
        assert "Quiet hours" in me.row
        await me.type("e sharp\n")
        await me.type("pmevenings\n")
        [note] = three.list(channel="evenings")
        assert (note.text, note.pinned) == ("Quiet hours start at nine sharp", True)
        await me.sees("was      Quiet hours start at nine (until")


async def test_a_refused_form_keeps_what_was_typed(three):
    async with using(three) as me:
        await me.type("nWorth keeping")
        await me.press("tab", "!", "enter")
        await me.sees("cannot name a channel")
        await me.press("backspace", "enter")
        assert three.list()[0].text == "Worth keeping"


async def test_marked_notes_change_together_and_one_undo_reverts_them(three):
    async with using(three) as me:
        await me.press("space", "space", "d")
        assert texts(three.list()) == ["Oldest fact"]
        await me.press("u", "*", "p")
        assert [note.pinned for note in three.list()] == [True] * 3


async def test_a_quickly_typed_search_runs_no_commands(three):
    async with using(three) as me:
        await me.type("/deplo")
        await me.sees("1 found")
        assert three.notes.count() == 3
        await me.type("\nd")
        assert texts(three.list()) == ["Newest fact", "Oldest fact"]
        await me.press("escape")
        await me.sees("2 notes")


async def test_paging_sorting_and_grouping(store):
    import_records(store, [{"text": f"Note {number:04}", "topic": f"t{number % 3}"} for number in range(1000)])
    async with using(store) as me:
        await me.press("G")
        assert "Note 0000" in me.row
        await me.press("o", "pagedown", "g")
        assert "Note 0000" in me.row
        await me.press("t")
        await me.sees("t0  334")
        await me.press("G")
        assert "Note 0998" in me.row


async def test_another_process_shows_up_and_moves_neither_the_cursor_nor_undo(three):
    async with using(three) as me:
        await me.press("d")
        run("remember", "From elsewhere", "--pin")
        await me.sees("From elsewhere")
        assert "Middle fact" in me.row
        await me.press("u")
        assert three.notes.count() == 4
        await me.press("u")
        await me.sees("not made here")
        await me.press("enter")
        assert three.notes.count() == 4


async def test_a_channel_is_created_renamed_cleared_archived_and_restored(three):
    async with using(three) as me:
        await me.type("Ntrips\nnPack light\nEjourneys\n")
        assert texts(three.list(channel="journeys")) == ["Pack light"]
        await me.press("C")
        assert three.notes.count(State.FORGOTTEN) == 1
        await me.press("u", "A")
        await me.sees("journeys (archived)")
        await me.press("A", "escape", "C")
        await me.sees("All is not a channel")
        assert three.channels.get("journeys").notes == 1


async def test_erase_asks_first_and_offers_the_sources(store, home):
    said(store, "I prefer zanzibar coffee.")
    store.review.accept(store.review.ids())
    async with using(store) as me:
        await me.press("X", "enter")
        assert store.notes.count() == 1
        await me.press("X")
        await me.click("Erase 1 note and 1 message")
        await me.sees("Erased 1 note and 1 message")
        assert files_holding(home, "zanzibar") == []


async def test_a_small_terminal_has_a_picker_and_opens_details_on_enter(three):
    three.remember("I live in Lisbon")
    async with using(three, NARROW) as me:
        assert "Channels" not in me.screen
        await me.type("cpers\n\n")
        await me.sees("personal, as a fact about you")
        await me.press("escape")
        assert "Newest fact" not in me.screen


async def test_stored_text_is_never_markup_or_control_codes(store):
    text = "[redacted] [/etc/hosts] [/ \x1b[2J"
    store.remember(text, key="[/b]", topic="[red]")
    async with using(store) as me:
        for keys in ([], ["enter"], ["escape", "e"], ["enter", "t", "X"], ["escape", "d"]):
            await me.press(*keys)
            assert "[redacted] [/etc/hosts] [/" in me.screen
            assert "\x1b" not in me.screen
    assert store.notes.get(1).text == text


async def test_escape_asks_twice_before_it_discards_a_draft(demo):
    async with using(demo) as me:
        await me.type("nHalf a thought")
        await me.press("escape")
        await me.sees("again discards")
        await me.press("escape")
        assert "Half a thought" not in me.screen


async def test_a_typed_name_is_not_taken_for_a_channel_that_has_it_inside(demo):
    async with using(demo) as me:
        await me.type("mlog\n")
        await me.sees("to log, a new channel")


async def test_very_large_topics_stay_newest_first_and_say_so(demo, monkeypatch):
    monkeypatch.setattr("mnemo.tui.panes.memories.listing._LARGEST_SORTED", 1)
    async with using(demo) as me:
        await me.type("ot")
        assert "by newest · in topics" in me.screen
        await me.type("o")
        assert "ungroup them to sort" in me.screen
        await me.type("t")
        assert "by oldest" in me.screen
