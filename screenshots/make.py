"""Remakes the pictures in this folder from the demo: python screenshots/make.py"""

import asyncio
import re
import sys
from pathlib import Path

from mnemo.demo import demo_store
from mnemo.tui.app import MnemoApp

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))

from driving import NARROW, WIDE  # noqa: E402
from scenes import act  # noqa: E402

PICTURES = [
    *(
        (scene, WIDE)
        for scene in (
            "memories",
            "review",
            "sources",
            "soul",
            "profile",
            "analytics",
            "agents",
            "merge-conflicts",
            "theme-light",
            "theme-high-contrast",
        )
    ),
    *((scene, NARROW) for scene in ("memories", "review", "merge-preview")),
]


async def take(scene, size):
    with demo_store() as store:
        app = MnemoApp(store, demo=True)
        async with app.run_test(size=size) as pilot:
            await act(pilot, scene)
            picture = app.export_screenshot()
    # Rich links to a font on the web; the pictures should load nothing.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    (HERE / f"{scene}-{size[0]}x{size[1]}.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    for picture in PICTURES:
        asyncio.run(take(*picture))
