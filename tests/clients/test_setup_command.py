import io
import json
import sys

import pytest

from mnemo.cli import main
from mnemo.cli.commands import mnemo
from mnemo.cli.setup import setup


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(launch, monkeypatch, capsys):
    """Gives the exit status, stdout and stderr. With `typed`, stdin is a terminal."""
    launch.program.parent.mkdir()
    launch.program.touch()
    monkeypatch.setitem(mnemo.commands, "setup", setup)

    def run(*arguments, typed=None):
        monkeypatch.setattr(sys, "argv", [str(launch.program), *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO() if typed is None else Terminal(typed))
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def test_a_script_is_not_asked(run, user, home):
    file = user / ".cursor/mcp.json"
    code, out, _ = run("setup", "cursor", "--dry-run")
    assert (code, file.exists()) == (0, False)
    assert f"+++ {file}\n+mcpServers.mnemo.command = " in out

    assert json.loads(run("--agent", "coder", "setup", "Cursor", "--json")[1])["changed"]
    arguments = json.loads(file.read_text())["mcpServers"]["mnemo"]["args"]
    assert arguments == ["--home", str(home), "--agent", "coder", "mcp"]
    assert "already set up" in run("--agent", "coder", "setup", "cursor")[1]
    assert "cursor\tnot found\tset up differently\n" in run("setup")[1]

    code, out, err = run("setup", "cursor", "--remove")
    assert "Removed mnemo from Cursor" in out and f"{file}.mnemo-1.bak" in err
    assert {each["state"] for each in json.loads(run("setup", "--json")[1])} == {"not set up"}
    assert not home.exists()


def test_a_person_is_asked(run, user):
    code, _, err = run("setup", "codex", "--json", typed="\n")
    assert code == 1 and "+mcp_servers.mnemo.args" in err and "cancelled" in err
    assert not (user / ".codex").exists()
    assert "Set up Codex" in run("setup", "codex", typed="y\n")[1]
    assert "Removed" in run("setup", "codex", "--remove", "--yes", typed="")[1]


def test_wrong_usage(run):
    code, _, err = run("setup", "vim")
    assert code == 1 and "client must be one of claude-code, " in err
    assert run("setup", "--remove")[0] == 2
