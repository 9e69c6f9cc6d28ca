import json
import os
import subprocess
import sys
from datetime import datetime

import pytest
from click.testing import CliRunner
from helpers import files_holding, run, run_json, said, sql
from transcripts import claude_user, write_jsonl

from mnemo.cli.commands import mnemo
from mnemo.cli.output import _show_rich_table


def test_the_main_job(tmp_path):
    file = write_jsonl(tmp_path / "session.jsonl", [claude_user("We always deploy on Fridays."), "{torn"])
    report = run_json("import", file)
    assert (report["conversations"], report["messages"], report["notes"], len(report["skipped"])) == (1, 1, 0, 1)
    assert run_json("distill")["proposals"] == run_json("stats")["waiting"] == 1
    [proposal] = run_json("review", "list")
    assert "deploy on Fridays" in run("review", "show", proposal["id"]).stdout
    run_json("review", "accept", proposal["id"])

    found = run_json("search", "when do we deploy?")
    [note], [message] = found["notes"], found["messages"]
    assert {"id", "text", "channel", "key", "tier", "pinned", "sources"} <= note.keys()
    assert {"ref", "conversation", "id", "role", "speaker", "text", "time"} <= message.keys()
    assert note["sources"] == proposal["sources"] == [message["ref"]]
    assert datetime.fromisoformat(message["time"]).utcoffset() is not None
    assert message["ref"] in run("show", note["id"]).stdout

    assert run_json("forget", note["id"])["notes"] == [note["id"]]
    assert run_json("list") == []
    run_json("undo")
    assert run_json("channels", "merge", "bakery", "work", "--into", "all", "--dry-run")["notes"] == 1
    run_json("channels", "merge", "bakery", "work", "--into", "all", "--strategy", "newest-wins", "--yes")
    channels = {each["name"]: (each["notes"], each["archived"]) for each in run_json("channels", "list")}
    assert (channels["all"], channels["bakery"]) == ((1, False), (0, True))


def test_every_change_to_a_note_or_a_channel_has_a_command(store):
    said(store, "I prefer tabs over spaces.", "We always deploy on Fridays.")
    commands = [
        (["channels", "create", "x", "--keywords", "a,b", "--retention", "1y"], "Created channel x"),
        (["remember", "First", "--channel", "x"], "Saved note 1 in x (by choice); it expires"),
        (["edit", "1", "Second", "--key", "k"], "Edited note 1"),
        (["pin", "1"], "Pinned note 1"),
        (["channels", "rename", "x", "y"], "Renamed channel x to y"),
        (["channels", "edit", "y", "--privacy", "private"], "Changed channel y"),
        (["channels", "archive", "y"], "Archived channel y"),
        (["channels", "restore", "y"], "Restored channel y"),
        (["channels", "clear", "y"], "forgot 1 note"),
        (["list", "--state", "forgotten"], "Second"),
        (["revive", "1"], "Restored note 1"),
        (["move", "1", "--to", "work"], "Moved note 1 to work"),
        (["review", "skip", "1"], "Skipped proposal 1"),
        (["review", "reject", "--all"], "Rejected 2 proposals"),
        (["history"], "Pinned note 1"),
    ]
    for arguments, expected in commands:
        assert expected in run(*arguments).stdout, arguments


def test_erasing_and_merging_need_consent_and_never_prompt_a_script(store, home):
    note = store.remember("zanzibar")
    for arguments in (["forget", note.id, "--erase"], ["channels", "merge", "general", "--into", "x"]):
        refused = run(*arguments, stdin="y\n")
        assert (refused.returncode, "--yes" in refused.stderr, store.list()) == (1, True, [note])
    run_json("forget", note.id, "--erase", "--yes")
    assert files_holding(home, "zanzibar") == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["forget", "nope"], 1, "no note has the id nope"),
        (["review", "accept", "7"], 1, "no waiting proposal"),
        (["list", "--channel", "nope"], 1, "no channel"),
        (["remember", " "], 1, "needs some text"),
        (["import", "missing.jsonl"], 1, "No such file"),
        (["undo"], 1, "nothing to undo"),
        ([], 1, "needs a terminal"),
        (["remember", "x", "--tier", "gold"], 2, "gold"),
        (["frobnicate"], 2, "No such command"),
    ],
)
def test_failures(arguments, status, cause):
    result = run(*arguments)
    assert (result.returncode, cause in result.stderr) == (status, True)
    assert status == 2 or len(result.stderr.splitlines()) == 1


def test_a_home_that_is_a_file(home):
    home.write_text("mine")
    assert "not a folder" in run("list").stderr


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_text_survives_any_console(env):
    assert run_json("remember", "-", stdin="\ufeffCafé 北京\r\nline two\r\n", env=env)["text"] == "Café 北京\nline two"
    assert "Café 北京" in run("search", "北京", env=env).stdout


def test_stored_text_cannot_drive_the_terminal(store, capsys):
    text = "[/etc/hosts] [bold]x \x1b[2J \x9b31m"
    store.remember(text)
    printed = run("list").stdout + run("show", 1).stdout + run("list", "--json").stdout
    assert not {"\x1b", "\x9b"} & set(printed)
    assert run_json("list")[0]["text"] == text
    _show_rich_table(["note"], [["[/etc/hosts] [bold]x"]])
    assert "[/etc/hosts] [bold]x" in capsys.readouterr().out


def test_a_query_may_start_with_a_dash(store):
    store.remember("Never pass --force")
    assert len(run_json("search", "--force")["notes"]) == 1


def test_agents_are_kept_apart():
    run_json("--agent", "scout", "remember", "Only for the scout")
    assert (len(run_json("--agent", "scout", "list")), run_json("list")) == (1, [])


def test_a_broken_config_is_named_and_does_not_stop_a_command(store, home):
    (home / "config.toml").write_text('theme = "dark"\nkeys = [\n')
    result = run("remember", "Still works", "--json")
    assert (json.loads(result.stdout)["text"], "config.toml" in result.stderr) == ("Still works", True)
    assert "config.toml" in run_json("doctor")["problems"][0]


def test_printed_settings_can_be_saved_as_they_are(store, home):
    (home / "config.toml").write_text(run("config").stdout, encoding="utf-8")
    assert run_json("doctor")["problems"] == []


def test_completion_offers_channel_names(store):
    assert "_MNEMO_COMPLETE" in run("completion", "bash").stdout
    asked = {"_MNEMO_COMPLETE": "bash_complete", "COMP_WORDS": "mnemo list --channel w", "COMP_CWORD": "3"}
    assert run(env=asked).stdout.split() == ["plain,work"]


def test_short_commands_load_nothing_heavy(store):
    command = [sys.executable, "-X", "importtime", "-m", "mnemo", "list", "--key", "k", "--json"]
    loaded = subprocess.run(command, capture_output=True, text=True, env=os.environ).stderr.split()
    assert "peewee" in loaded
    assert not {"textual", "rich", "yaml", "filelock", "numpy"} & set(loaded)


def test_a_text_may_start_with_a_dash():
    assert run_json("remember", "- buy chalk", "-c", "work")["text"] == "- buy chalk"


def test_a_mistyped_name_is_pointed_out_and_a_read_makes_nothing(store, home, tmp_path):
    assert run("--agent", "scout", "remember", "One").stderr == 'mnemo: created agent "scout"\n'
    assert run("--agent", "scout", "remember", "Two").stderr == ""
    before = sql(home, "SELECT * FROM scope"), set(home.glob("[!m]*"))
    reads = ["list", "search one", "recall one", "stats", "doctor", "channels list", "review list", "agents list"]
    for command in [*reads, "profile show", "soul traits list", "sources", f"export {tmp_path / 'out.zip'}"]:
        result = CliRunner().invoke(mnemo, ["--agent", "scuot", *command.split(), "--json"], catch_exceptions=False)
        assert (result.exit_code, 'there is no agent "scuot"; did you mean scout?' in result.stderr) == (0, True)
    assert 'there is no user "ownr"; did you mean owner?' in run("--user", "ownr", "list").stderr
    assert (run_json("--agent", "scuot", "list"), run("--agent", "scuot", "forget", 1).returncode) == ([], 1)
    assert (sql(home, "SELECT * FROM scope"), set(home.glob("[!m]*"))) == before
    assert 'created agent "scuot"; did you mean scout?' in run("--agent", "scuot", "remember", "One").stderr


def test_a_user_who_has_written_nothing_reads_the_shared_memory(store):
    store.shared.add("Deploys go through staging")
    assert "staging" in run_json("--user", "newcomer", "recall", "deploys staging")["context"]
