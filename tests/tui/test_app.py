import random
from itertools import product
from pathlib import Path

import pytest
from driving import NARROW, WIDE, using
from transcripts import claude_user, codex_meta, codex_response, write_jsonl

from mnemo.core.model import State, View
from mnemo.tui.actions import ACTIONS
from mnemo.tui.app import OPEN_DEMO, MnemoApp
from mnemo.tui.panes.memories.pane import MemoriesPane
from mnemo.tui.preferences import load_preferences


async def test_the_first_run_offers_the_histories_and_leads_to_review(store):
    write_jsonl(Path.home() / ".claude/projects/p/s.jsonl", [claude_user("I prefer tabs over spaces.")])
    write_jsonl(Path.home() / ".codex/sessions/r.jsonl", [codex_meta(), codex_response("user", "Hello"), "{torn"])
    async with using(store) as me:
        await me.sees("Import from Claude Code and Codex")
        await me.press("enter")
        await me.sees("Would read 2 files")
        assert store.is_empty()
        await me.press("enter")
        await me.sees("Imported 2 conversations, 2 messages")
        await me.sees("not valid JSON")
        await me.press("enter")
        await me.press("a")
        assert store.list()[0].text == "I prefer tabs over spaces."


async def test_the_first_run_offers_the_demo(store):
    async with using(store) as me:
        await me.sees("Open the demo")
        await me.pilot.press("j", "j", "enter")
    assert (me.app.return_value, store.is_empty()) == (OPEN_DEMO, True)


def test_the_demo_never_touches_the_real_home(demo, home):
    assert demo.notes.count() > 30
    assert not home.exists()


async def test_importing_a_path(demo, tmp_path):
    write_jsonl(tmp_path / "my notes.jsonl", [{"text": "From a file"}])
    async with using(demo) as me:
        await me.type("i\nnowhere\n")
        await me.sees("There is nothing at nowhere")
        await me.press("ctrl+u")
        await me.type("./my n")
        await me.sees("otes.jsonl")
        await me.type("\t\n")
        await me.sees("Would read 1 file")
        await me.press("enter")
        await me.sees("Imported 1 note")
        await me.press("escape", "u")
        assert demo.search("file").notes == []


async def test_a_long_list_of_skipped_files_is_paged_through(store, tmp_path):
    for number in range(20):
        write_jsonl(tmp_path / f"talks/{number:02}.jsonl", [{"what": "is this"}])
    async with using(store, NARROW) as me:
        await me.sees("Open the demo")
        await me.type("\ntalks\n")
        assert "pgdn Scroll" in me.screen and "19.json" not in me.screen
        await me.press(*["pagedown"] * 8)
        assert "19.json" in me.screen


async def test_the_palette_runs_commands_and_help_is_for_the_pane(demo):
    async with using(demo) as me:
        await me.press("ctrl+p")
        await me.type("review\n?")
        await me.sees("Accept the proposal: save")
        assert "Pin or unpin" not in me.screen
        await me.type("q")
        assert me.app.is_running and "Help: Review" not in me.screen


async def test_a_users_theme_is_offered_and_the_choice_is_saved_beside_their_comments(demo):
    demo.home.themes.mkdir()
    (demo.home.themes / "Sand.YAML").write_bytes(b'\xef\xbb\xbfDark: No\r\nBackground: "#F0E0C0"\r\n')
    demo.home.settings.write_text('# mine\n[keys]\nforget = "x"  # like vim\n')
    async with using(demo) as me:
        await me.type("Tsand\n")
        assert me.app.screen.styles.background.hex == "#F0E0C0"
    assert load_preferences(demo.home).theme == "sand"
    assert all(comment in demo.home.settings.read_text() for comment in ("# mine", "# like vim"))


@pytest.mark.parametrize(("theme", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 6)])
def test_all_text_can_be_read_on_every_ground(store, theme, least):
    def luminance(name):  # as WCAG 2 defines it
        parts = [part / 255 for part in bytes.fromhex(colours[name][1:])]
        red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    colours, grounds = load_preferences(store.home).themes[theme].colours, {"background", "panel", "selection"}
    for text, ground in product(colours.keys() - grounds - {"border"}, grounds):
        darker, lighter = sorted(map(luminance, (text, ground)))
        assert lighter / darker >= least, (text, ground)


async def test_a_remapped_key_replaces_the_default_everywhere(demo):
    demo.home.settings.write_text('[keys]\nforget = "x"\n')
    notes = demo.notes.count()
    async with using(demo) as me:
        await me.sees("x Forget")
        await me.type("d/x")
        assert demo.notes.count() == notes
        await me.press("escape", "x")
        assert demo.notes.count() == notes - 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.toml", "theme = dark", "line 1"),
        ("config.toml", 'thme = "light"', "did you mean theme"),
        ("config.toml", 'theme = "neon"', 'no theme "neon"'),
        ("config.toml", '[keys]\nforgt = "x"', "did you mean forget"),
        ("config.toml", '[keys]\nforget = "n"', "both new and forget"),
        ("config.toml", '[keys]\nforget = "hyperdrive"', "not a list of keys"),
        ("config.toml", "[keys]\nforget = 4", "takes lines like"),
        ("themes/x.yaml", "primary: #ff0000", "needs quotes"),
        ("themes/x.yaml", "primary: blurple", "not a colour"),
        ("themes/x.yaml", "a: b\n c: [", "line 2"),
        ("themes/x.yaml", "- red", "lines like"),
    ],
)
def test_broken_settings_are_named_and_the_defaults_stand_in(store, home, name, content, cause):
    (home / "themes").mkdir()
    (home / name).write_text(content)
    preferences = load_preferences(store.home)
    assert [cause in problem and Path(name).name in problem for problem in preferences.problems] == [True]
    assert (preferences.theme, preferences.keys["forget"]) == ("dark", "d,delete")


async def test_a_broken_config_is_shown_and_never_written_over(demo):
    demo.home.settings.write_text("theme = dark")
    async with using(demo) as me:
        await me.sees("config.toml")
        await me.type("Tlight\n")
    assert demo.home.settings.read_text() == "theme = dark"


@pytest.mark.parametrize("seed", range(2))
async def test_random_keys_and_resizes_never_crash(demo, seed, monkeypatch):
    # No key may lead to a node, and opening another agent must not end the test.
    monkeypatch.setattr(MemoriesPane, "action_on_chain", None)
    monkeypatch.setattr(MnemoApp, "exit", lambda app, *wish, **_: exits.append((wish, app.failure)))
    exits = []
    chance = random.Random(seed)
    keys = [action.keys.split(",")[0] for action in ACTIONS.values() if action.name not in ("quit", "import_files")]
    async with using(demo) as me:
        for _ in range(12):
            await me.pilot.press(*chance.choices([*keys, "enter", "escape", "escape"], k=10))
            await me.pilot.resize_terminal(*chance.choice([WIDE, NARROW, (30, 8)]))
        assert me.app.is_running
    assert not any(failure for _, failure in exits)
    assert demo.damage() == []


async def test_another_pane_shows_notes_in_memories_and_escape_leads_back(demo):
    active, forgotten = demo.list(key="user-home")[0], demo.notes.all(View(state=State.FORGOTTEN))[0]
    async with using(demo, NARROW) as me:
        assert all(name in me.screen.splitlines()[0] for name in ("1 Memories", " 8"))
        await me.press("2")
        await me.app.desk.show_notes("Two notes", [forgotten.id, active.id])
        await me.sees("Two notes")
        await me.type("r/lisbon\n")
        assert (demo.notes.get(forgotten.id).state, "Lisbon" in me.row) == (State.ACTIVE, True)
        await me.press("escape", "escape")
        await me.sees("Waiting for review")
