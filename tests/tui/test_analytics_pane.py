import pytest
from driving import NARROW, WIDE, using
from helpers import import_records


@pytest.fixture
def dated(store, days_pass):
    notes = {"Older [/etc] note": "2026-03-03T14:10Z", "Newer note": "2026-05-07T09:00Z"}
    import_records(
        store, [{"text": text, "time": time, "key": text, "channel": "work"} for text, time in notes.items()]
    )
    store.recall(key="Older [/etc] note")
    return store


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_enter_opens_the_notes_behind_each_figure(dated, size):
    async def opened():
        await me.press("enter")
        shown = [word for word in ("Older", "Newer") if word in me.screen]
        assert "Period" not in me.screen
        await me.press("escape")
        return shown

    async with using(dated, size) as me:
        await me.press("7")
        assert await opened() == ["Older", "Newer"]
        await me.press("tab")
        assert await opened() == ["Newer"]
        await me.press("tab", "tab")
        await me.sees("Tue 14:00: 1 note")
        assert await opened() == ["Older"]
        await me.press("tab")
        await me.sees("Older [/etc] note")
        assert await opened() == ["Newer"]


async def test_the_period_the_arrows_and_the_mouse(dated):
    async with using(dated) as me:
        await me.press("7", "]", "right", "left")
        assert "[week]" in me.screen and "2026-05-07: 1 note" in me.screen
        await me.press("down")
        await me.sees("Tue 14:00: 0 notes")
        await me.click("█", on_line_with=" Thu ")
        await me.sees("Thu 09:00: 1 note")
        await me.click("year")
        assert "[year]" in me.screen


async def test_an_empty_memory(store):
    async with using(store, NARROW) as me:
        await me.press("escape")
        await me.type("7\t\t\t\t")
        await me.sees("Never recalled")
        await me.press("enter")
        assert "Write or import notes first" in me.screen and "No notes are behind this figure" in me.screen
