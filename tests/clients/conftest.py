import pytest

from mnemo.clients import Launch


@pytest.fixture(autouse=True)
def user(home, tmp_path, monkeypatch):
    """The scratch home folder, on a machine with no client installed."""
    for name in ("GEMINI_CLI_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (tmp_path / "user").mkdir()
    return tmp_path / "user"


@pytest.fixture
def launch(tmp_path):
    return Launch(tmp_path / "bin" / "mnemo")
