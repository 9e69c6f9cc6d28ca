import threading

import pytest
from canned_model import KEY, Server


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY + "\r\n")
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=[0.005]).start()
        yield running
        running.shutdown()
