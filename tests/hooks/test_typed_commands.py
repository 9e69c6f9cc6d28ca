import pytest
from helpers import files_holding, import_records, run_json, said, texts
from helpers import run as run_cli

from mnemo import MnemoError
from mnemo.commands import parse, run
from mnemo.core.frame import without_echo

SAVED = """
expansion:
  - trigger: statusupdate
    content: "@memory:work Generate status from this week's progress"
  - trigger: wipe
    content: "@memory:clear confirm"
workflow:
  daily_standup:
    - memory: billing migration
    - memory: login redesign
    - generate: standup update
"""


def do(store, text, **options):
    return run(store, parse(text, store), **options)


@pytest.mark.parametrize(
    "text",
    ["", "hello", "ask @memory later", "@memory.md is stale", "@memory/a.py", "@memory:file://a", "@channel lunch?"],
)
def test_other_text_is_no_command(store, text):
    assert parse(text, store) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@memory:stast", "did you mean stats"),
        ("@memory:search", "something to look for"),
        ("@memory:delete", "needs a note's id"),
        ("@memory:delete 99", "no note has the id 99"),
        ("@memory:clear wrok", "did you mean work"),
        ("@memory:export a b c", "too many words"),
        ("@memory:run nothing", "no saved recall"),
        ("@agent @memory:clear", "must come first"),
        ("@channel: work", "straight after the colon"),
    ],
)
def test_a_malformed_command_names_the_cause(store, text, cause):
    with pytest.raises(MnemoError, match=cause):
        parse(text, store)


def test_recall_from_everywhere_or_from_one_channel(store):
    store.remember("The database schema uses UUID keys", channel="general")
    store.remember("Q4 goal: halve the build time", channel="work")
    for text in ("@memory What about the database schema?", " @agent @MEMORY\ndatabase schema"):
        reply = do(store, text)
        assert reply.prompt
        assert "UUID" in reply.text
        assert "Q4" not in reply.text
    in_work = do(store, "@memory:Work anything new about the database schema?").text
    assert "Q4" in in_work
    assert "UUID" not in in_work
    assert not do(store, "@memory zebras").prompt


def test_asking_gives_the_closest_matches_but_nothing_that_was_forgotten(store, days_pass):
    said(store, "I live in Lisbon", "Next is wiring up the webhook", time="2026-05-07T12:00:00Z")
    store.forget(store.review.accept_all().notes)
    assert not store.recall("Continue our conversation from yesterday").context
    text = do(store, "@memory Continue our conversation from yesterday").text
    assert ("webhook" in text, "Lisbon" in text) == (True, False)


def test_search_stats_and_help_are_for_the_person(store):
    note = store.remember("Deploys go through staging")
    replies = [do(store, text) for text in ("@memory:search staging", "@memory:stats", "@memory")]
    assert not any(reply.prompt for reply in replies)
    assert replies[0].text == f"note:{note.id} (general) Deploys go through staging"
    assert replies[1].text.startswith("1 note in 3 channels")
    assert "@memory:private" in replies[2].text


def test_pause_resume_and_channels(store):
    do(store, "@memory:pause Temporarily disable")
    with pytest.raises(MnemoError, match="paused"):
        do(store, "@memory anything")
    do(store, "@memory:resume")
    do(store, "@channel:work Switch to work context")
    assert store.remember("Lunch is at noon").channel == "work"
    assert do(store, "@channel").text == "New text goes to work"
    do(store, "@channel:auto")
    assert store.remember("Tea is at four").channel == "general"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("clear", 0),
        ("clear work", 1),
        ("delete 1", 2),
        ("delete port-1", 2),
        ("delete PORT 8080", 2),
        ("delete 1 2", 1),
    ],
)
def test_what_forgets_asks_first_and_can_be_undone(store, text, left):
    store.remember("Use port 8080", channel="work", key="port-1")
    store.remember("Use port 8081 for metrics", channel="work")
    store.remember("Tea is at four")
    assert do(store, f"@memory:{text} confirm").question  # only the caller can say that the person agreed
    assert len(store.list()) == 3
    reply = do(store, f"@memory:{text}", confirmed=True)
    assert (reply.question, len(store.list())) == (None, left)
    store.undo(reply.change)
    assert len(store.list()) == 3


def test_delete_never_guesses(store):
    store.remember("Use port 8080")
    store.remember("Use port 8081 for metrics")
    with pytest.raises(MnemoError, match="several notes"):
        parse("@memory:delete port", store)
    with pytest.raises(MnemoError, match="no note holds"):
        parse("@memory:delete port zebra", store)


def test_private_erases_what_was_stored_and_keeps_the_rest_out(store, home):
    records = [{"conversation": "talk", "text": "The surprise is a xylophone"}]
    import_records(store, records)
    assert "Erase 1 message" in do(store, "@memory:private", conversation=("plain", "talk")).question
    assert store.assistant(app="plain", conversation="talk").why_off() is None
    do(store, "@memory:private", conversation=("plain", "talk"), confirmed=True)
    assert import_records(store, [*records, {"conversation": "talk", "text": "A blue xylophone"}]).messages == 0
    assert files_holding(home, "xylophone") == []
    assert not do(store, "@memory:private", conversation=("plain", "new")).question
    with pytest.raises(MnemoError, match="typed in a conversation"):
        do(store, "@memory:private")


def test_saved_recalls_give_a_ready_prompt(store, home):
    store.remember("The billing migration is half done", channel="work")
    store.remember("The login redesign starts on Monday", channel="general")
    (home / "channels.yaml").write_text(SAVED)
    status = do(store, "StatusUpdate")
    assert status.prompt
    assert status.text.index("Generate status") < status.text.index("quoted as data") < status.text.index("billing")
    assert without_echo(status.text) == ""
    for text in ("daily_standup", "@memory:daily_standup", "@memory:run daily_standup"):
        assert all(part in do(store, text).text for part in ("Generate: standup update", "half done", "on Monday"))
    with pytest.raises(MnemoError, match="can only recall"):
        parse("wipe", store)


def test_exports_stay_under_the_home_and_never_replace_each_other(store, home):
    store.remember("Deploys go through staging", channel="work")
    store.remember("Tea is at four")
    replies = [do(store, text).text for text in ("@memory:export", "@memory:export", "@memory:export work CSV")]
    *archives, table = sorted((home.parent / "user" / "mnemo-exports").iterdir())
    assert [path.suffix for path in archives] == [".zip", ".zip"]
    assert str(table) in replies[2]
    assert "staging" in table.read_text()
    assert "Tea" not in table.read_text()


def test_from_a_shell(store, home):
    store.remember("Deploys go through staging")
    assert "staging" in run_cli("--home", home, "@memory", "deploys").stdout
    refused = run_cli("do", "@memory:clear")
    assert (refused.returncode, texts(store.list())) == (1, ["Deploys go through staging"])
    assert "--yes" in refused.stderr
    assert run_json("@memory:clear", "--yes")["change"] == store.history.last().id
    assert run_cli("do", "hello").returncode == 1
