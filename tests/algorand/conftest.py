import pytest
from canned import Canned

from mnemo.algorand import Account, create_identity


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Canned() as canned:
        yield canned
        canned.shutdown()


@pytest.fixture
def alice(tmp_path, server):
    create_identity(tmp_path / "alice")
    return Account(tmp_path / "alice", server.node)


@pytest.fixture
def bob(tmp_path, server):
    create_identity(tmp_path / "bob")
    return Account(tmp_path / "bob", server.node)
