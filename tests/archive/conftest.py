import pytest

from mnemo import Store


@pytest.fixture
def other(tmp_path):
    with Store.open(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def archive(store, tmp_path):
    return lambda **options: store.exports.write(tmp_path / "memory.zip", **options).path
