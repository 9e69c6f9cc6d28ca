import pytest
from canned import Canned

from mnemo import Store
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


@pytest.fixture
def store(store, server):
    server.configure(store)
    return store


@pytest.fixture
def onchain(store):
    store.onchain.create_identity()
    return store.onchain


@pytest.fixture
def own(onchain, server):
    """The store's account, used as another program would use it."""
    return Account(onchain.folder, server.node)


@pytest.fixture
def second(onchain, server, tmp_path):
    """An empty store with the same identity."""
    with Store.open(tmp_path / "second") as opened:
        server.configure(opened)
        opened.onchain.create_identity(onchain.folder / "identity.json")
        yield opened
