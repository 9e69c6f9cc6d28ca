"""How far an import is, and what came of it."""

from dataclasses import dataclass, field
from pathlib import Path

from mnemo.core.text import counted


@dataclass(frozen=True, slots=True)
class Progress:
    file: Path
    done_bytes: int
    total_bytes: int


@dataclass(slots=True)
class ImportReport:
    """Counts of what was new."""

    conversations: int = 0
    messages: int = 0
    notes: int = 0
    proposals: int = 0  # notes that wait in Review instead
    moved: int = 0  # known conversations, to the channel that was named
    known: int = 0  # of a paste: facts that were there already
    left_over: int = 0  # and new ones beyond the limit
    skipped: list[str] = field(default_factory=list)  # the reasons
    bad_records: int = 0
    failed: list[str] = field(default_factory=list)  # those of `skipped` that are about a path that was asked for
    cancelled: bool = False
    change: int | None = None

    @property
    def summary(self) -> str:
        counts = {"conversation": self.conversations, "message": self.messages, "note": self.notes}
        new = ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "nothing new"
        more = {
            f"{counted(self.proposals, 'note')} to review": self.proposals,
            f"moved {counted(self.moved, 'known conversation')}": self.moved,
            f"{self.known:,} already known": self.known,
            f"{self.left_over:,} left over: paste again for those": self.left_over,
        }
        return "; ".join([f"Imported {new}", *(line for line, number in more.items() if number)])
