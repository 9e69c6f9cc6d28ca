"""One section of USER.md, as rows tied to their lines."""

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
    values: tuple[str, ...]  # one for each column of its table
    key: str  # in lower case
    table: Table | None = None  # None for a row that is not written yet
    at: int = 0
    since: datetime | None = None
    expires: datetime | None = None

    @property
    def cells(self) -> dict[str, str]:
        return dict(zip(self.table.header, self.values)) if self.table else {}  # noqa: B905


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

    def protects(self, record: Record) -> bool:
        return record.table is not None and record.at in self.page.protected

    def changes(self, records: list[Record], edits: dict[Record, dict[str, str]]) -> list[Change]:
        """What makes `records` the section's rows, with the given new values in their cells."""
        changes = [Change(record.at, record.at + 1, []) for record in set(self._written).difference(records)]
        gap = self._gap() if self.tables else 0
        header = self.tables[-1].header if self.tables else self.schema.header
        added = []
        if self.tables and self.tables[-1].rows and gap <= self.tables[-1].rows[-1]:  # new rows do not come last
            records = sorted(records, key=lambda record: record.at if record.table else gap - 0.5)
        for index, record in enumerate(records):
            if record.table and NUMBER not in record.table.header and record not in edits:
                continue
            values = dict(edits.get(record, {}))
            # Yachiyo's agent picks a row by this number, so a stale one would make it change the wrong row.
            if not self.protects(record) and record.cells.get(NUMBER) != str(index):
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

    def _read(self, table: Table) -> list[Record]:
        """A file can hold tens of thousands of rows, so the usual one takes as few steps as can be."""
        header, rows = table.header, [read_cells(self.page.lines[at]) for at in table.rows]
        width, key_at = len(header), header.index(self.schema.columns[0])
        for place in [place for place, values in enumerate(rows) if len(values) != width]:
            rows[place] = _fitted(rows[place], header, table.rows[place] + 1)
        records = [
            Record(values, values[key_at].lower(), table, at)
            for values, at in zip(rows, table.rows, strict=True)
            if any(values)
        ]
        if SINCE in header:
            since_at = header.index(SINCE)
            for record in records:
                if record.values[since_at]:
                    self._date(record, record.values[since_at])
        return records

    def _date(self, record: Record, since: str) -> None:
        with suppress(ValueError, OverflowError, OSError):  # a row with no readable time never expires
            record.since = datetime.fromisoformat(since).astimezone()
            if self.schema.ttl and not self.protects(record):
                record.expires = record.since + self.schema.ttl

    def _check_room(self, table: Table | None, values: dict[str, str]) -> None:
        for name, value in values.items():
            if table and value and name not in table.header and name not in (NUMBER, SINCE):
                raise MnemoError(f"line {table.start + 1}: add a {name} column to this table first")


def _fitted(values: tuple[str, ...], header: list[str], line: int) -> tuple[str, ...]:
    """One value for each column."""
    if any(values[len(header) :]):
        raise MnemoError(f"line {line}: more cells than the {len(header)} columns; write a pipe in a value as &#124;")
    fitted = (values + ("",) * len(header))[: len(header)]
    if len(values) < len(header) and NUMBER in header and fitted[header.index(NUMBER)].strip("0123456789"):
        raise MnemoError(f"line {line}: this row lacks its {NUMBER} cell")
    return fitted
