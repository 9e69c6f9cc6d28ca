import os
import subprocess
import sys
import time

import pytest
from filelock import FileLock
from hypothesis import settings

from mnemo import Store
from mnemo.core import clock

settings.register_profile("quick", derandomize=True, database=None, deadline=None)
settings.load_profile("quick")

# No test reads the real model cache or downloads by accident; `model_folder` is the one way to a real model.
OWN_ENVIRONMENT = dict(os.environ)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process that a test starts would compile mnemo anew
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=os.devnull)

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
            "GEMINI_CLI_HOME",
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.setenv("MNEMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")  # never the real keyring
    monkeypatch.chdir(tmp_path)  # outside any git project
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


@pytest.fixture(scope="session")
def model_folder(pytestconfig):
    """The default embedding model, downloaded once into pytest's cache."""
    cache = pytestconfig.cache.mkdir("models")
    pattern = "hub/*/snapshots/*/onnx/model_quantized.onnx"
    fetch = "from mnemo.embedding.files import download; download('Xenova/all-MiniLM-L6-v2', lambda *_: None)"
    with FileLock(cache / "lock"):
        if not any(cache.glob(pattern)):
            environment = OWN_ENVIRONMENT | {"HF_HOME": str(cache), "HF_HUB_CACHE": str(cache / "hub")}
            subprocess.run([sys.executable, "-c", fetch], env=environment | {"HF_HUB_OFFLINE": "0"}, check=False)
    return next((file.parents[1] for file in cache.glob(pattern)), None) or pytest.skip("cannot download the model")


@pytest.fixture
def with_meaning(store, model_folder):
    store.settings.save(embedding_model=str(model_folder))
    return store


@pytest.fixture(params=["words", "meaning"])
def either_way(request):
    return request.getfixturevalue("store" if request.param == "words" else "with_meaning")
