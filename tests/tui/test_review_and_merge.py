import sqlite3
import threading
from contextlib import closing

from driving import NARROW, using
from helpers import texts


async def test_one_key_a_decision_and_each_can_be_undone(demo):
    queue = demo.review.waiting()
    async with using(demo) as me:
        await me.press("2")
        await me.sees("Replaces note")
        await me.press("s")
        await me.press("a", "d")
        assert texts(demo.list(key="user-home")) == ["I moved to Porto."]
        assert demo.review.ids() == [proposal.id for proposal in [*queue[3:], queue[0]]]
        await me.press("u", "u")
        assert "Porto" in me.row
        await me.press("u")
        assert demo.review.waiting() == queue


async def test_edit_and_accept(demo):
    wording = demo.review.waiting()[0].text
    async with using(demo, NARROW) as me:
        await me.type("2e Really.\n")
        [note] = demo.search("really").notes
        assert (note.text, len(note.sources)) == (f"{wording} Really.", 1)
        await me.type("j" * [each.kind for each in demo.review.waiting()].index("trait"))
        await me.sees("+- Offers one alternative")


async def test_bulk_decisions_never_sweep_in_flagged_text_unasked(demo):
    waiting = demo.review.count()
    async with using(demo) as me:
        await me.type("2  d")
        assert demo.review.count() == waiting - 2
        await me.type("*a")
        await me.sees("would save 1 text flagged")
        await me.press("enter")
        assert [proposal.kind for proposal in demo.review.waiting()] == ["flagged"]
        assert "alternative when it disagrees" in (demo.home.path / "SOUL.md").read_text()
        await me.type("u")
        await me.press("escape")
        await me.type("g  e\n\n")
        assert demo.review.count() == waiting - 4


async def test_the_wizard_merges_with_a_chosen_winner_and_one_undo_reverts_it(demo):
    before = demo.list(), demo.channels.all()
    async with using(demo, NARROW) as me:
        await me.press("6", "enter")
        await me.sees("Mark the channels to merge")
        await me.click("lantern ", on_line_with="forever")
        await me.type(" \njj\nfield_app\n")
        await me.sees("✓ stays")
        await me.press("right", "down", "b", "enter")
        await me.sees("No note will expire sooner")
        assert (demo.list(), demo.channels.all()) == before
        await me.press("enter")
        await me.sees("Merged lantern, lantern_ios into field_app")
        assert texts(demo.list(key="project-min-ios")) == ["The app supports iOS 16 and later"]
        assert len(demo.list(channel="field_app", key="release-day")) == 2
        await me.press("u")
        assert (demo.list(), demo.channels.all()) == before


async def test_a_slow_preview_can_be_left_and_a_slow_merge_stopped(demo, impatient, monkeypatch):
    preview, may_end = demo.merge.preview, threading.Event()
    monkeypatch.setattr(demo.merge, "preview", lambda request: may_end.wait(30) and preview(request))
    async with using(demo, NARROW) as me:
        await me.type("6 \n\nlantern ios")
        assert "the channel lantern_ios" in me.screen
        await me.pilot.press("enter")
        await me.sees("Working out the merge")
        await me.press("escape")
        assert "Into which channel?" in me.screen
        may_end.set()
        await me.press("enter")
        await me.sees("This is what will happen")
        with closing(sqlite3.connect(demo.home.database, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")  # the merge waits for this lock
            await me.pilot.press("enter")
            await me.sees("esc Stop")
            await me.pilot.press("escape")
        await me.sees("Stopped; nothing was changed")
        assert not demo.channels.get("blog").archived
        await me.press("enter")
        await me.sees("Which channels should be merged?")
    assert demo.channels.get("blog").archived


async def test_the_preview_warns_of_what_a_choice_gives_up(demo):
    async with using(demo) as me:
        await me.type("6jj \n\nwork\n")
        await me.sees("Privacy: private")
        await me.type("j\nj\n")
        await me.sees("2 notes will expire sooner")
        await me.sees("health will no longer be private")
        await me.press("escape")
        await me.sees("Into which channel?")
