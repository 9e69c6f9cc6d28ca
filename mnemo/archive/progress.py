"""How far an export is, and what came of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from mnemo.core.text import counted

Item = TypeVar("Item")
COUNTED = ("notes", "conversations", "messages", "proposals", "files")
_STEP = 500


@dataclass(frozen=True, slots=True)
class ExportProgress:
    done: int  # notes and messages
    total: int


@dataclass(frozen=True, slots=True)
class Exported:
    path: Path
    format: str
    remarks: tuple[str, ...] = ()  # what was left out, and what else a person should know
    cancelled: bool = False
    bytes: int = 0
    notes: int = 0
    conversations: int = 0
    messages: int = 0
    proposals: int = 0
    files: int = 0

    @property
    def summary(self) -> str:
        if self.cancelled:
            return "Export cancelled; nothing was written"
        counts = {"note": self.notes, "conversation": self.conversations, "message": self.messages, "file": self.files}
        what = ", ".join(counted(number, noun) for noun, number in counts.items() if number) or "no notes or messages"
        return "; ".join([f"Exported {what} to {self.path}", *self.remarks])


class CancelledError(Exception):
    """Unwinds an export or a restore."""


class Tally:
    """Counts what is written, tells of it, and stops when asked to."""

    def __init__(self, on_progress: Callable[[ExportProgress], None], cancelled: Callable[[], bool]) -> None:
        self._on_progress, self._cancelled = on_progress, cancelled
        self.counts = Counter[str]()
        self.remarks: list[str] = []
        self.total = 0

    def counting(self, kind: str, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if self.counts[kind] % _STEP == 0:
                self.tell()
            self.counts[kind] += 1
            yield item

    def tell(self) -> None:
        if self._cancelled():
            raise CancelledError
        self._on_progress(ExportProgress(self.counts["notes"] + self.counts["messages"], self.total))
