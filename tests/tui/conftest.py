import asyncio
import gc
import inspect
import shutil

import pytest

from mnemo import Store
from mnemo.demo import demo_store
from mnemo.tui.dialogs import importing, working
from mnemo.tui.garbage import YOUNG_OBJECTS


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests."""
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        names = inspect.signature(pyfuncitem.obj).parameters
        test = pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names})
        asyncio.run(asyncio.wait_for(test, 180))  # an app that has crashed leaves the test waiting for ever
        return True
    return None


@pytest.fixture(autouse=True)
def few_collections():
    """As in the real app. At Python's own threshold, these tests spend much of their time collecting garbage."""
    usual = gc.get_threshold()
    gc.set_threshold(YOUNG_OBJECTS)
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A slow machine must not bring up a progress dialog, which takes the keys, or cut the distilling short."""
    monkeypatch.setattr(working, "NOTICED_SECONDS", 60)
    monkeypatch.setattr(importing, "DISTIL_SECONDS", 60)


@pytest.fixture
def impatient(patient, monkeypatch):
    monkeypatch.setattr(working, "NOTICED_SECONDS", 0)


@pytest.fixture
def demo(days_pass, tmp_path_factory):
    """A copy of the demo, which each process makes only once."""
    original = tmp_path_factory.getbasetemp() / "demo-original"
    if not original.exists():
        with demo_store() as store:
            store.close()
            shutil.copytree(store.home.path, original)
    with Store.open(shutil.copytree(original, tmp_path_factory.mktemp("demo") / "home")) as store:
        yield store
