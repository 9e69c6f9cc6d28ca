"""How far the conversations have got."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mnemo.algorand import files
from mnemo.core.errors import MnemoError

FILE = "progress.json"
REPLAY_WINDOW = 200


@dataclass(slots=True)
class Progress:
    cursors: dict[str, list[int]] = field(default_factory=dict)  # by network: position of the last stored message
    next_counters: dict[str, int] = field(default_factory=dict)  # by PSK
    seen_counters: dict[str, list[int]] = field(default_factory=dict)  # by PSK: those inside the replay window
    answers: dict[str, int] = field(default_factory=dict)  # by address: automatic ones since the owner last wrote

    @classmethod
    def load(cls, folder: Path) -> "Progress":
        with files.reading(folder / FILE) as saved:
            return cls(**{name: {**values} for name, values in saved.items()})

    def check_counter(self, psk_label: str, counter: int) -> None:
        seen = self.seen_counters.get(psk_label, [])
        if counter in seen:
            raise MnemoError(f"it is a replay: counter {counter} was used before")
        if seen and abs(counter - max(seen)) > REPLAY_WINDOW:
            raise MnemoError(f"its counter, {counter}, is more than {REPLAY_WINDOW} from the highest, {max(seen)}")

    def record_counter(self, psk_label: str, counter: int) -> None:
        seen = {*self.seen_counters.get(psk_label, []), counter}
        lowest = max(seen) - REPLAY_WINDOW
        self.seen_counters[psk_label] = sorted(each for each in seen if each >= lowest)


@contextmanager
def changing_progress(folder: Path) -> Iterator[Progress]:
    """The caller holds the folder's lock."""
    progress = Progress.load(folder)
    yield progress
    files.write(folder / FILE, asdict(progress))
