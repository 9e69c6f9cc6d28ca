import json
import os
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from mnemo.clients import CLIENTS, Launch, State, apply, list_clients, plan
from mnemo.core.errors import MnemoError

EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"]
OTHER_JSON = '\ufeff{\r\n    "z": 1.50,\r\n    "mcpServers": {"git": {"env": {"TOKEN": "hunter2"}}}\r\n}'
OTHER_TOML = '\ufeff# mine\r\n[mcp_servers.git]\r\nenv = { TOKEN = "hunter2" } # rotate\r\n'


def status(client, launch):
    return next(each for each in list_clients(launch) if each.client == client)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(path):
    return (tomllib.loads if path.suffix == ".toml" else json.loads)(path.read_text(encoding="utf-8-sig"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("client", CLIENTS)
def test_set_up_repeat_move_and_remove(client, launch, user):
    files = status(client, launch).files
    for file in files:
        write(file, OTHER_TOML if file.suffix == ".toml" else OTHER_JSON).chmod(0o640)
    before = contents(user)
    planned = plan(client, launch)
    assert "hunter2" not in repr(planned)
    assert contents(user) == before

    backups = apply(planned)
    assert [backup.read_bytes() for backup in backups] == [before[file] for file in files]
    assert {backup.stat().st_mode & 0o777 for backup in backups} == {0o600}
    section = "mcp_servers" if client == "codex" else "mcpServers"
    assert read(files[0])[section]["mnemo"].items() >= {"command": str(launch.program)}.items()
    assert status(client, launch).state == State.SET_UP

    once = contents(user)
    assert apply(plan(client, launch)) == []
    assert contents(user) == once

    moved = Launch(Path("/new place/mnemo"), Path("/data"), agent="coder", user="kim")
    assert status(client, moved).state == State.DIFFERS
    apply(plan(client, moved))
    server = read(files[0])[section]["mnemo"]
    assert server["command"] == "/new place/mnemo"
    assert server["args"] == ["--home", "/data", "--agent", "coder", "--user", "kim", "mcp"]
    assert all(str(launch.program).encode() not in file.read_bytes() for file in files)

    apply(plan(client, None))
    assert {file: file.read_bytes() for file in files} == before
    assert {file.stat().st_mode & 0o777 for file in files} == {0o640}
    assert status(client, launch).state == State.NOT_SET_UP


@pytest.mark.parametrize("client", CLIENTS)
def test_a_file_that_setup_made_goes_with_it(client, launch):
    assert plan(client, None).changes == ()
    assert apply(plan(client, launch)) == []
    found = status(client, launch)
    assert (found.state, found.installed) == (State.SET_UP, False)
    apply(plan(client, replace(launch, agent="coder")))
    apply(plan(client, None))
    assert not any(file.exists() for file in found.files)


@pytest.mark.parametrize("text", ["{}", '{"hooks": {}}', '{"hooks": {"Stop": []}}', '{"hooks": {"Stop": [1, {}]}}'])
def test_sections_that_were_there_before_stay(text, launch, user):
    file = write(user / ".claude/settings.json", text)
    apply(plan("claude-code", launch))
    apply(plan("claude-code", None))
    assert file.read_text() == text


def test_a_shell_runs_the_hooks_with_the_words_intact(tmp_path, user):
    program = write(tmp_path / "it's my $HOME; é" / "mnemo", "#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
    program.chmod(0o700)
    launch = Launch(program, tmp_path / 'a "b" `c`', agent="$(d) *")
    apply(plan("claude-code", launch))
    hooks = read(user / ".claude/settings.json")["hooks"]
    assert list(hooks) == EVENTS
    for [group] in hooks.values():
        printed = subprocess.check_output(group["hooks"][0]["command"], shell=True, encoding="utf-8")
        assert printed.splitlines() == ["--home", str(launch.home), "--agent", "$(d) *", "hook"]
    assert plan("claude-code", launch).changes == ()


def test_the_persons_own_hooks_stay(launch, user):
    theirs = [{"command": line} for line in ("notify && mnemo hook", "mnemo stats", "mnemo hook | tee x", "echo '")]
    group = {"matcher": "", "hooks": [{"command": "/old/mnemo hook", "timeout": 3}, *theirs]}
    file = write(user / ".claude/settings.json", json.dumps({"hooks": {"Stop": [group]}}))
    apply(plan("claude-code", launch))
    [group] = read(file)["hooks"]["Stop"]
    assert group["hooks"] == [{"command": f"{launch.program} hook", "timeout": 3}, *theirs]
    apply(plan("claude-code", None))
    assert read(file) == {"hooks": {"Stop": [{"matcher": "", "hooks": theirs}]}}


def test_additions_to_the_server_stay_and_are_not_shown(launch, user):
    server = '{"command": "/old/mnemo", /* why */ "args": ["mcp"], "env": {"KEY": "hunter2"}}'
    text = f'// top\n{{"mcpServers": {{"mnemo": {server}}}}}'
    file = write(user / ".gemini/settings.json", text)
    planned = plan("gemini-cli", launch)
    assert '-mcpServers.mnemo.command = "/old/mnemo"' in planned.changes[0].diff
    assert "hunter2" not in repr(planned) + repr(plan("gemini-cli", None))
    apply(planned)
    assert file.read_text().startswith(text.replace("/old/mnemo", str(launch.program))[:-1])


def test_gemini_has_its_own_events_and_counts_in_milliseconds(launch, user):
    apply(plan("gemini-cli", launch))
    group = {"hooks": [{"type": "command", "command": f"{launch.program} hook", "timeout": 10_000}]}
    hooks = read(user / ".gemini/settings.json")["hooks"]
    assert hooks.pop("BeforeTool") == [{"matcher": "mcp_mnemo_.*", **group}]
    assert hooks == {event: [group] for event in ("SessionStart", "BeforeAgent", "AfterAgent")}


def test_another_server_of_the_same_name_is_left_alone(launch, user):
    write(user / ".cursor/mcp.json", '{"mcpServers": {"mnemo": {"command": "npx", "args": ["mnemo", "mcp"]}}}')
    with pytest.raises(MnemoError, match="did not add"):
        plan("cursor", launch)
    assert plan("cursor", None).changes == ()


def test_a_link_stays_a_link(launch, user):
    target = write(user / "dotfiles/codex.toml", "")
    link = user / ".codex/config.toml"
    link.parent.mkdir()
    link.symlink_to(target)
    apply(plan("codex", launch))
    assert link.is_symlink() and "mnemo" in read(target)["mcp_servers"]
    assert os.listdir(target.parent) == ["codex.toml"]  # noqa: PTH208


def test_what_the_client_writes_after_the_plan_is_kept(launch, user):
    planned = plan("cursor", launch)
    file = write(user / ".cursor/mcp.json", '{"new": 1}')
    apply(planned)
    assert list(read(file)) == ["new", "mcpServers"]
    apply(plan("cursor", replace(launch, agent="coder")))
    with pytest.raises(MnemoError, match="changed meanwhile"):
        apply(planned)


@pytest.mark.parametrize(
    ("client", "text", "cause"),
    [
        ("claude-code", '{\n// mine\n"a": 1}', "line 2: this client does not allow comments"),
        ("claude-code", '{"hooks": {"Stop": {}}}', "hooks.Stop must be a list"),
        ("cursor", '{"a": 1,}', "trailing comma"),
        ("cursor", '{"a": "hunter2', "not valid JSON"),
        ("cursor", "[]", "must hold a JSON object"),
        ("cursor", '{"mcpServers": []}', "mcpServers must be an object"),
        ("cursor", '{"mcpServers": {}, "mcpServers": {}}', "mcpServers twice"),
        ("cursor", "{}".encode("utf-16"), "not UTF-8"),
        pytest.param("cursor", '{"a":' * 101 + "1" + "}" * 101, "nested more than 100", id="deep"),
        pytest.param("cursor", "[" * 100_000, "nested more than 100", id="deeper"),
        pytest.param("codex", "#" * 1_000_001, "larger than 1,000,000", id="large"),
        ("codex", "[a", "not valid TOML"),
        ("codex", "[[mcp_servers]]", "mcp_servers must be"),
    ],
)
def test_a_file_that_is_not_understood_stops_everything(client, text, cause, launch, user):
    file = write(status(client, launch).files[0 if client == "codex" else -1], text)
    before = contents(user)
    with pytest.raises(MnemoError, match=cause) as refusal:
        apply(plan(client, launch))
    assert str(file) in str(refusal.value) and "hunter2" not in str(refusal.value)
    assert contents(user) == before
    assert status(client, launch).problem == str(refusal.value)


def test_a_read_only_file_is_refused(launch, user):
    write(user / ".cursor/mcp.json", "{}").chmod(0o444)
    with pytest.raises(MnemoError, match="read-only"):
        plan("cursor", launch)


@pytest.mark.parametrize(
    ("agent", "cause"), [(" ", "blank"), ("${USER}", "for a variable"), ("caf\udce9", "not UTF-8")]
)
def test_words_that_would_not_reach_mnemo_intact_are_refused(agent, cause, launch):
    with pytest.raises(MnemoError, match=cause):
        plan("cursor", replace(launch, agent=agent))


@pytest.mark.parametrize(
    ("client", "platform", "variable", "expected"),
    [
        ("claude-code", "linux", None, [".claude.json", ".claude/settings.json"]),
        ("claude-code", "linux", "CLAUDE_CONFIG_DIR", ["x/.claude.json", "x/settings.json"]),
        ("codex", "linux", "CODEX_HOME", ["x/config.toml", "x/hooks.json"]),
        ("codex", "win32", "CODEX_HOME", ["x/config.toml"]),
        ("gemini-cli", "linux", "GEMINI_CLI_HOME", ["x/.gemini/settings.json"]),
        ("claude-desktop", "linux", "XDG_CONFIG_HOME", ["x/Claude/claude_desktop_config.json"]),
        ("claude-desktop", "darwin", None, ["Library/Application Support/Claude/claude_desktop_config.json"]),
        ("claude-desktop", "win32", "APPDATA", ["x/Claude/claude_desktop_config.json"]),
    ],
)
def test_where_the_files_are(client, platform, variable, expected, launch, user, monkeypatch):
    write(user / expected[-1], "").with_name("logs").mkdir()
    monkeypatch.setattr(sys, "platform", platform)
    if variable:
        monkeypatch.setenv(variable, "~/x")
    planned = plan(client, launch)
    assert [change.path for change in planned.changes] == [user / name for name in expected]
    assert planned.installed


def test_windows_has_a_packaged_desktop_and_hooks_without_a_shell(launch, user, monkeypatch):
    packaged = write(user / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/logs", "").parent
    write(user / ".claude/history.jsonl", "")
    monkeypatch.setattr(sys, "platform", "win32")
    assert plan("claude-desktop", launch).changes[0].path.parent == packaged
    apply(plan("claude-code", launch))
    [hook] = read(user / ".claude/settings.json")["hooks"]["Stop"][0]["hooks"]
    assert (hook["command"], hook["args"]) == (str(launch.program), ["hook"])
    assert plan("claude-code", launch).changes == ()


def test_the_current_launch_is_absolute_and_names_a_chosen_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["bin/mnemo"])
    with pytest.raises(MnemoError, match="there is no"):
        Launch.current()
    program = write(tmp_path / "bin/mnemo", "")
    monkeypatch.setenv("MNEMO_HOME", "data")
    assert Launch.current() == Launch(program, tmp_path / "data")
    assert Launch.current("other").home == tmp_path / "other"
    monkeypatch.delenv("MNEMO_HOME")
    assert Launch.current().home is None
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    assert Launch.current().home == tmp_path / "share/mnemo"
