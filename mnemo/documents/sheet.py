"""One section of USER.md, as rows tied to their lines."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from mnemo.core.errors import MnemoError
from mnemo.documents.lines import Change
from mnemo.documents.modes import NUMBER, SINCE, Schema
from mnemo.documents.page import Page
from mnemo.documents.table import Table, find_tables, new_row, new_table, read_cells, set_cells

MAX_COLUMNS = 32  # every row has a value for each, so with no limit the time would not be linear


@dataclass(eq=False, slots=True)
class Record:
    cells: dict[str, str]
    key: str  # in lower case
    table: Table | None = None  # None for a row that is not written yet
    at: int = 0
    protected: bool = False
    since: datetime | None = None
    expires: datetime | None = None


class Sheet:
    """A section that is written twice, or has two tables, counts as one."""

    def __init__(self, page: Page, schema: Schema, now: datetime) -> None:
        self.page, self.schema = page, schema
        self.sections = [lines for title, lines in page.sections if schema.has_title(title)]
        self.tables = self._own_tables()
        names = [*schema.columns, *(name for table in self.tables for name in table.header)]
        self.columns = tuple(name for name in dict.fromkeys(names) if name not in (NUMBER, SINCE))
        if len(self.columns) > MAX_COLUMNS:
            raise MnemoError(f"line {self.tables[0].start + 1}: {schema.name} has more than {MAX_COLUMNS} columns")
        self._written = [record for table in self.tables for record in self._read(table)]
        self.records = [record for record in self._written if not record.expires or record.expires >= now]

    def changes(self, records: list[Record], edits: dict[Record, dict[str, str]]) -> list[Change]:
        """What makes `records` the section's rows, with the given new values in their cells."""
        changes = [Change(record.at, record.at + 1, []) for record in set(self._written).difference(records)]
        gap = self._gap() if self.tables else 0
        header = self.tables[-1].header if self.tables else self.schema.header
        added = []
        if self.tables and self.tables[-1].rows and gap <= self.tables[-1].rows[-1]:  # new rows do not come last
            records = sorted(records, key=lambda record: record.at if record.table else gap - 0.5)
        for index, record in enumerate(records):
            if record.table and NUMBER not in record.cells and record not in edits:
                continue
            values = dict(edits.get(record, {}))
            # Yachiyo's agent picks a row by this number, so a stale one would make it change the wrong row.
            if not record.protected and record.cells.get(NUMBER) != str(index):
                values[NUMBER] = str(index)
            if not record.table:
                self._check_room(self.tables[-1] if self.tables else None, values)
                added.append(new_row([values.get(name, "") for name in header]))
                continue
            self._check_room(record.table, values)
            if cells := {at: values[name] for at, name in enumerate(record.table.header) if name in values}:
                changes.append(Change(record.at, record.at + 1, [set_cells(self.page.lines[record.at], cells)]))
        if not added:
            return changes
        if self.tables:
            return [*changes, Change(gap, gap, added)]
        if self.sections:
            return [self.page.append(new_table(header) + added, self.sections[-1])]
        return [self.page.append([f"## {self.schema.name}", "", *new_table(header), *added])]

    def is_tidy(self) -> bool:
        """With no pipe outside one unbroken table, a row that comes or goes cannot change what other lines mean."""
        piped = len([at for lines in self.sections for at in lines if "|" in self.page.structure[at]])
        if len(self.tables) != 1:
            return not piped
        [table] = self.tables
        return piped == len(table.rows) + 2 and (not table.rows or table.rows[-1] == table.start + piped - 1)

    def _gap(self) -> int:
        """Under the last row or, if that is protected, as near as can be."""
        table = self.tables[-1]
        gaps = [table.start + 2] + [at + 1 for at in table.rows]
        return self.page.free_gap([*range(gaps[-1], table.limit + 1), *reversed(gaps)]) or gaps[-1]

    def _own_tables(self) -> list[Table]:
        """A table with neither the key column nor Since is just part of the prose."""
        own = []
        for table in (table for section in self.sections for table in find_tables(self.page, section)):
            table.header = [self.schema.column(name) for name in table.header]
            if self.schema.columns[0] in table.header:
                if len(set(table.header)) < len(table.header):
                    raise MnemoError(f"line {table.start + 1}: two columns have the same name")
                own.append(table)
            elif SINCE in table.header:
                wanted = ", ".join(self.schema.columns)
                raise MnemoError(f"line {table.start + 1}: the {self.schema.name} table needs the columns {wanted}")
        return own

    def _read(self, table: Table) -> Iterator[Record]:
        header, lines, protected = table.header, self.page.lines, self.page.protected
        width, key_column = len(header), self.schema.columns[0]
        for at in table.rows:
            values = read_cells(lines[at])
            cells = dict(zip(header, values))  # noqa: B905  (a keyword doubles the time that zip takes)
            if len(values) > width and any(values[width:]):
                raise MnemoError(
                    f"line {at + 1}: more cells than the {width} columns; write a pipe in a value as &#124;"
                )
            if len(values) < width and cells.get(NUMBER, "").strip("0123456789"):
                raise MnemoError(f"line {at + 1}: this row lacks its {NUMBER} cell")
            if any(values):
                record = Record(cells, cells.get(key_column, "").lower(), table, at, at in protected)
                yield self._dated(record) if cells.get(SINCE) else record

    def _dated(self, record: Record) -> Record:
        with suppress(ValueError, OverflowError, OSError):  # a row with no readable time never expires
            record.since = datetime.fromisoformat(record.cells[SINCE]).astimezone()
            if self.schema.ttl and not record.protected:
                record.expires = record.since + self.schema.ttl
        return record

    def _check_room(self, table: Table | None, values: dict[str, str]) -> None:
        for name, value in values.items():
            if table and value and name not in table.header and name not in (NUMBER, SINCE):
                raise MnemoError(f"line {table.start + 1}: add a {name} column to this table first")
