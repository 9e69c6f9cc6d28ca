import pytest
from driving import NARROW, WIDE, using
from helpers import said

from mnemo.tui.app import MnemoApp


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_from_a_note_to_its_message_and_back(demo, size):
    async with using(demo, size) as me:
        await me.type("/backoff\ns")
        await me.sees("3 of 4")
        await me.press("escape")
        assert "backoff" in me.row
        await me.press("escape")
        await me.type("3/linter\ns")
        assert "Always run the linter" in me.row


async def test_a_source_in_a_locked_channel_asks_for_the_key(store):
    said(store, "I prefer zanzibar coffee.")
    store.review.accept(store.review.ids())
    store.vault.set_up("open sesame")
    store.channels.create("safe", encryption="true")
    store.conversations.move("message:1", "safe")
    store.vault.lock()
    async with using(store, NARROW) as me:
        await me.type("s")
        await me.type("open sesame\n")
        assert "1 of 1" in me.screen and "zanzibar" in me.screen


async def test_a_note_is_made_from_a_message(demo):
    async with using(demo) as me:
        await me.type("3/Matosinhos\nn\n")
        await me.sees("◆ note")
    assert "Matosinhos" in demo.notes.detail(demo.search("Matosinhos").notes[0].id).sources[0].text


async def test_a_conversation_is_made_private_and_then_deleted(demo):
    async with using(demo) as me:
        await me.type("3jX")
        assert "Erase 4 messages" in me.screen  # of the second one, however quickly the keys came
        await me.type("\nkp")
        assert "Morning coffee" not in me.screen
        await me.press("P")
        await me.sees("(private) Morning coffee")
        await me.type("X\n")
        assert demo.conversations.count() == 9
        await me.type("Xj\n")
        await me.sees("Erased 2 messages")


async def test_a_prompt_shows_what_an_agent_would_get_and_why(demo):
    async with using(demo) as me:
        await me.type("Rwhen is stand-up?")
        await me.sees("Stand-up is at 09:40")
        await me.sees("pinned")
        await me.sees("words")
    assert not any(note.uses for note in demo.list(key="project-standup"))


async def test_the_app_embeds_in_the_background(with_meaning):
    said(with_meaning, "Hello")
    async with MnemoApp(with_meaning, background=True).run_test() as pilot:
        for _ in range(300):
            await pilot.pause(0.1)
            if not with_meaning.meaning.status().waiting:
                break
    assert with_meaning.meaning.status().waiting == 0
