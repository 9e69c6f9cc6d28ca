"""After a change that is meant to show, look at snapshot_report.html and run `pytest --snapshot-update`."""

import pytest
from driving import NARROW, WIDE
from scenes import SCENES, act

from mnemo.tui.app import MnemoApp


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["120x36", "80x24"])
@pytest.mark.parametrize("scene", SCENES)
def test_screen(snap_compare, demo, scene, size):
    assert snap_compare(MnemoApp(demo, demo=True), terminal_size=size, run_before=lambda pilot: act(pilot, scene))
