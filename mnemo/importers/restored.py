"""The report of an import that restored an archive."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo.core.text import counted
from mnemo.importers.report import ImportReport

if TYPE_CHECKING:
    from mnemo.archive.run import Restored


@dataclass
class RestoreReport(ImportReport):
    channels: int = 0
    files: int = 0
    news: list[str] = field(default_factory=list)

    def add(self, path: Path, restored: "Restored") -> None:
        added = restored.added
        self.conversations += added["conversation"]
        self.messages += added["message"]
        self.notes += added["note"]
        self.proposals += added["waiting"]
        self.channels += added["channel"]
        self.files += added["file"]
        self.bad_records += restored.bad_records
        self.skipped += [f"{path}: {reason}" for reason in restored.skipped]
        self.news += restored.news
        self.cancelled, self.change = restored.cancelled, restored.change

    @property
    def summary(self) -> str:
        counts = {"channel": self.channels, "file": self.files}
        more = " and ".join(counted(number, noun) for noun, number in counts.items() if number)
        rows = super().summary.replace("nothing new", "no new notes or messages") if more else super().summary
        return "; ".join([rows, *[f"added {more}"] * bool(more), *self.news])
