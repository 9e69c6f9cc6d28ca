"""What an import left out of one file, and why."""

from collections import Counter

from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.incoming import NO_LINE, BadRecord, LeftOut
from mnemo.core.text import counted

NAMED_PER_FILE = 100


class Skips:
    def __init__(self) -> None:
        self.bad_records = 0
        self.failure: str | None = None  # why the file was not read to its end
        self._named: list[BadRecord] = []
        self._unnamed = 0
        self._not_kept = Counter[str]()

    def add(self, record: BadRecord) -> None:
        self.bad_records += not isinstance(record, LeftOut)
        if len(self._named) < NAMED_PER_FILE:
            self._named.append(record)
        else:
            self._unnamed += 1

    def refuse(self, line: int, error: MnemoError) -> None:
        if isinstance(error, NotKeptError):
            self._not_kept[str(error)] += 1
        else:
            self.add(BadRecord(line, str(error)))

    def lines(self, source: object) -> list[str]:
        lines = [f"{source}{f', line {each.line}' * (each.line != NO_LINE)}: {each.reason}" for each in self._named]
        lines += [f"{source}: {counted(self._unnamed, 'more bad record')}"] if self._unnamed else []
        return lines + [f"{source}: {counted(count, 'record')}, as {why}" for why, count in self._not_kept.items()]
