import os
import time

import pytest
from hypothesis import settings

from mnemo import Store
from mnemo.core import clock

settings.register_profile("quick", derandomize=True, database=None, deadline=None)
settings.load_profile("quick")

NOON = 1_778_241_600_000  # 2026-05-08T12:00:00Z


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder, or the settings of the shell that runs it."""
    for name in list(os.environ):
        if name.startswith(("MNEMO_", "XDG_")) or name in (
            "NO_COLOR",
            "TEXTUAL_THEME",
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.setenv("MNEMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TZ", "UTC")
    if hasattr(time, "tzset"):
        time.tzset()
    return tmp_path / "home"


@pytest.fixture
def store(home):
    with Store.open(home) as opened:
        yield opened


@pytest.fixture
def days_pass(monkeypatch):
    """Stops the clock, and gives a function that moves it on."""
    now = [NOON]
    monkeypatch.setattr(clock, "now", lambda: now[0])

    def advance(days):
        now[0] += int(days * clock.DAY)

    return advance
