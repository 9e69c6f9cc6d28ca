import json
import shutil
from pathlib import Path

import pytest
from make_store import PASSPHRASE, contents

from mnemo import Store


def assert_holds(now, then, place="store"):
    """Later versions may add fields."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value, f"{place}.{name}")
    elif isinstance(then, list):
        for number, (one, other) in enumerate(zip(now, then, strict=True)):
            assert_holds(one, other, f"{place}[{number}]")
    else:
        assert now == then, place


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_a_store_of_each_version_opens_whole(archive, home, days_pass):
    shutil.unpack_archive(archive, home.parent)
    assert_holds(contents(home), json.loads((home.parent / "contents.json").read_text(encoding="utf-8")))
    with Store.open(home) as store:
        store.vault.unlock(PASSPHRASE)
        assert store.search("北京", include_private=True).notes[0].key == "sealed-1"
        assert store.undo().left_alone == []
        assert "boots" not in (home / "USER.md").read_text(encoding="utf-8")
