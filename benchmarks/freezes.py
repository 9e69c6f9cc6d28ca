"""Tours the app, and finds the longest time for which it could not take a key: python benchmarks/freezes.py HOME

The store at HOME is changed. `browse.py` runs this on the store that it makes.
"""

import asyncio
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from textual import events
from textual.pilot import Pilot

from mnemo import Store
from mnemo.tui.app import MnemoApp

BEAT, REST = 0.004, 0.25  # seconds
TOUR = {
    "scroll": "j j pagedown end pageup home",
    "open a note": "enter escape",
    "new note": "n a b c enter",
    "edit, pin, forget, undo": "e x enter p d u u",
    "move": "m w o r k enter u",
    "sort and group": "o o o o t end o t",
    "every place": "] " * 22 + "escape",
    "Expiring soon": "c e x p enter j w escape",
    "key families": "f enter j escape",
    "search": "slash b a k o space l i enter j d u escape",
    "mark all": "asterisk j escape",
    "mark all, and ask": "asterisk P escape X escape m escape escape",
    "channel forms": "N escape ] E escape escape",
    "clear a channel, undo": "c a l p h a enter C u escape",
    "Review": "2 j a d u u m asterisk escape 1",
    "Sources": "3 j end home enter j escape slash b a k o space l i enter j escape escape c j enter 1",
    "Soul": "4 n a b enter E escape 1",
    "Profile": "5 n escape E escape 1",
    "Merge": "6 space j space enter enter enter enter escape escape escape escape 1",
    "Analytics": "7 t t t j j 1",
    "Agents": "8 e escape 1",
    "help, palette, theme": "question_mark escape colon t h escape T j enter T enter",
    "recent changes": "H j j escape",
    "command line": "at s t a t s enter escape",
    "routing": "W a b escape U escape",
    "import, export": "i escape O escape",
    "consolidation, backups, key": "M escape B escape L escape",
    "settings": "S j j escape",
    "try a prompt": "R b a k o space l i escape",
}


class Pulse:
    """A task that wants to run every few milliseconds, and notes how late it was at worst."""

    def __init__(self) -> None:
        self.longest = 0.0

    async def beat(self) -> None:
        while True:
            before = time.perf_counter()
            await asyncio.sleep(BEAT)
            self.longest = max(self.longest, time.perf_counter() - before - BEAT)


async def press(app: MnemoApp, key: str) -> None:
    """Returns once the app has done all that the key led to. Pilot's own would poll, and so add stalls of its own."""
    characters = {"slash": "/", "asterisk": "*", "question_mark": "?", "colon": ":", "at": "@", "space": " "}
    app.post_message(events.Key(key, characters.get(key, key if len(key) == 1 else None)))
    app.call_later((handled := asyncio.Event()).set)
    await handled.wait()
    used = -1.0
    while time.process_time() - used > REST / 5:
        used = time.process_time()
        await asyncio.sleep(REST)


async def tour(app: MnemoApp, stops: Iterable[str]) -> None:
    pulse = Pulse()
    await asyncio.sleep(1)
    beating = asyncio.create_task(pulse.beat())
    for stop in stops:
        stalls = []
        for key in TOUR[stop].split():
            pulse.longest = 0
            await press(app, key)
            stalls.append((pulse.longest, key))
        longest, key = max(stalls)
        print(f"{f'app, longest freeze: {stop}':<52} {longest * 1000:6.0f} ms, after {key}", file=sys.__stdout__)
        while len(app.screen_stack) > 1:
            await app.pop_screen()
    beating.cancel()


def main(home: Path, stops: Iterable[str]) -> None:
    async def drive(pilot: Pilot[object]) -> None:
        await tour(app, stops)
        app.exit()

    with Store.open(home) as store:
        app = MnemoApp(store)
        with app.collector:
            app.run(headless=True, size=(120, 36), auto_pilot=drive)
        sys.exit(app.return_code)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or TOUR)
