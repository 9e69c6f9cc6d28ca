import asyncio
import inspect

import pytest

from mnemo.demo import demo_store


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests."""
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        names = inspect.signature(pyfuncitem.obj).parameters
        test = pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names})
        asyncio.run(asyncio.wait_for(test, 180))  # an app that has crashed leaves the test waiting for ever
        return True
    return None


@pytest.fixture
def demo(days_pass):
    with demo_store() as store:
        yield store
