"""USER.md: reading a profile, and the row operations of Yachiyo's `updateProfile`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zlib import crc32

from mnemo.core.errors import EditedMeanwhileError, MnemoError
from mnemo.core.phrases import local_time
from mnemo.core.text import counted, shorten, storable
from mnemo.documents.lines import apply, plain
from mnemo.documents.modes import NUMBER, SINCE, Mode, default_profile
from mnemo.documents.page import Page
from mnemo.documents.sheet import Record, Sheet


@dataclass(slots=True)  # not frozen, which would triple the time that making one takes
class Row:
    index: int  # from 0, among the rows that have not expired
    values: dict[str, str]
    since: datetime | None
    expires: datetime | None
    line: int  # from 1
    protected: bool

    @property
    def mark(self) -> int:
        """Tells the row apart after others have come or gone, which its index does not."""
        return _mark(self.values.values())


@dataclass(frozen=True)
class Section:
    name: str
    columns: tuple[str, ...]  # the key first, the file's own additions last; neither # nor Since
    rows: list[Row]
    cap: int | None
    ttl: timedelta | None


@dataclass(frozen=True)
class Profile:
    sections: list[Section]
    prose: str


def parse_profile(text: str, mode: Mode, now: datetime) -> Profile:
    page = Page(text)
    sections = []
    shown: set[int] = set()
    for schema in mode.sections:
        sheet = Sheet(page, schema, now)
        sections.append(
            Section(schema.name, sheet.columns, _rows(sheet, enumerate(sheet.records)), schema.cap, schema.ttl)
        )
        for table in sheet.tables:
            shown.update((table.start, table.start + 1), table.rows)
        for lines in sheet.sections:
            if all(at in shown or page.is_blank(at) for at in lines[1:]):
                shown.update(lines)
    return Profile(sections, page.without(shown))


def as_of(text: str, mode: Mode, now: datetime) -> str:
    """The text without the rows that have expired, and with each row's number its index."""
    page = Page(text)
    sheets = [Sheet(page, schema, now) for schema in mode.sections]
    return apply(text, [change for sheet in sheets for change in sheet.changes(sheet.records, {})])


def shortcut_entry(mode: Mode, section: str, key: str, value: str, column: str | None = None) -> dict[str, str]:
    """The entry that a bare key and value stand for."""
    schema = mode.section(section)
    column = schema.column(column or schema.columns[-1])
    if column in (schema.columns[0], NUMBER, SINCE):
        raise MnemoError(f"a value cannot go in the {column} column")
    return {schema.columns[0]: key, column: value}


def upsert_rows(
    text: str,
    mode: Mode,
    section: str,
    entries: Sequence[Mapping[str, str]],
    now: datetime,
    indices: Sequence[int] | None = None,
    marks: Sequence[int] = (),
) -> str:
    """Each entry's columns go into the row with its key, or at its index or mark. A new key gets a new row."""
    text = text or default_profile(mode)
    sheet = Sheet(Page(text), mode.section(section), now)
    indices = _marked(sheet, marks) or indices
    if not entries:
        raise MnemoError("give at least one entry to save")
    if indices and len(indices) != len(entries):
        raise MnemoError(f"give one index for each entry: got {len(indices)} for {len(entries)}")
    records, key_column = list(sheet.records), sheet.columns[0]
    by_key = {record.key: record for record in reversed(records)}
    edits: dict[Record, dict[str, str]] = {}
    for position, entry in enumerate(entries):
        values = _read_entry(sheet, entry)
        key = _key(sheet, values)
        if not key and (not indices or key_column in values):
            raise MnemoError(f"an entry in {sheet.schema.name} needs a {key_column} that is not empty")
        if not indices and key not in by_key:
            by_key[key] = Record((), key)
            records.append(by_key[key])
        record = _at(sheet, indices[position]) if indices else by_key[key]
        edits.setdefault(record, {}).update(values | {SINCE: local_time(now)})
    _refuse_duplicates(sheet, edits)
    return _saved(text, sheet, _within_cap(sheet, records, edits), edits, now)


def remove_rows(
    text: str,
    mode: Mode,
    section: str,
    now: datetime,
    keys: Sequence[str] | None = None,
    indices: Sequence[int] | None = None,
    marks: Sequence[int] = (),
) -> tuple[str, int]:
    """The new text, and how many rows matched. Marks or indices, if given, are used in place of keys."""
    sheet = Sheet(Page(text), mode.section(section), now)
    if not (gone := _chosen(sheet, keys, _marked(sheet, marks) or indices)):
        return text, 0
    return _saved(text, sheet, [record for record in sheet.records if record not in gone], {}, now), len(gone)


def find_rows(
    text: str, mode: Mode, section: str, now: datetime, keys: Sequence[str], indices: Sequence[int]
) -> list[Row]:
    sheet = Sheet(Page(text), mode.section(section), now)
    chosen = _chosen(sheet, keys, indices)
    return _rows(sheet, [(index, record) for index, record in enumerate(sheet.records) if record in chosen])


def _chosen(sheet: Sheet, keys: Sequence[str] | None, indices: Sequence[int] | None) -> set[Record]:
    if indices:
        return {_at(sheet, index) for index in indices}
    if not (wanted := {_clean(key).lower() for key in keys or ()} - {""}):
        raise MnemoError("give the keys or the indices of the rows to remove")
    return {record for record in sheet.records if record.key in wanted}


def _marked(sheet: Sheet, marks: Sequence[int]) -> list[int]:
    """The index that each row has now."""
    places: dict[int, list[int]] = {}
    missing = Counter(marks)
    for index, record in enumerate(sheet.records):
        if not missing:
            break
        if (mark := _mark(map(record.cells.get, sheet.columns))) in missing:
            places.setdefault(mark, []).append(index)
            missing[mark] -= 1
            if not missing[mark]:
                del missing[mark]
    if missing:
        raise EditedMeanwhileError(f"that row of {sheet.schema.name} was changed or removed meanwhile")
    return [places[mark].pop() for mark in marks]


def _mark(values: Iterable[str | None]) -> int:
    return crc32("\x1f".join(filter(None, values)).encode())


def _saved(text: str, sheet: Sheet, records: list[Record], edits: dict[Record, dict[str, str]], now: datetime) -> str:
    new = apply(text, sheet.changes(records, edits))
    # Among loose rows and tables that touch, a line can turn its neighbour into a header, or a header into a row.
    if not sheet.is_tidy():
        meant = Counter(_key(sheet, record.cells | edits.get(record, {})) for record in records)
        try:
            found = Counter(record.key for record in Sheet(Page(new), sheet.schema, now).records)
        except MnemoError:
            found = None
        if found != meant:
            line = sheet.sections[0].start + 1 if sheet.sections else 1
            raise MnemoError(
                f"line {line}: this change would alter other rows of {sheet.schema.name}; "
                "first put its rows in one unbroken table, with a blank line before any other"
            )
    return new


def _within_cap(sheet: Sheet, records: list[Record], edits: dict[Record, dict[str, str]]) -> list[Record]:
    """Over the cap, the oldest rows go. Protected rows are outside it."""
    if (cap := sheet.schema.cap) is None:
        return records
    oldest_first = sorted(
        (record for record in records if not sheet.protects(record)),
        key=lambda record: (record in edits, record.since.timestamp() if record.since else float("-inf")),
    )
    evicted = set(oldest_first[:-cap])
    return [record for record in records if record not in evicted]


def _refuse_duplicates(sheet: Sheet, edits: dict[Record, dict[str, str]]) -> None:
    """An edit by index may rename a row, but not to another's key."""
    keys = {record: _key(sheet, record.cells | values) for record, values in edits.items()}
    renamed = [record for record in edits if keys[record] != record.key]
    counts = Counter(keys.get(record, record.key) for record in sheet.records) if renamed else {}
    for record in renamed:
        if counts[keys[record]] > 1:
            raise MnemoError(f"another row in {sheet.schema.name} already has the key {shorten(keys[record], 40)!r}")


def _read_entry(sheet: Sheet, entry: Mapping[str, str]) -> dict[str, str]:
    known = {column.lower(): column for column in sheet.columns}
    values = {}
    for given, value in entry.items():
        name = sheet.schema.column(given)
        if name.lower() in known:
            values[known[name.lower()]] = _clean(value)
        elif name not in (NUMBER, SINCE):
            raise MnemoError(
                f"{sheet.schema.name} has no column {shorten(given, 40)!r}: use {', '.join(sheet.columns)}"
            )
    return values


def _rows(sheet: Sheet, records: Iterable[tuple[int, Record]]) -> list[Row]:
    columns, protected, rows = sheet.columns, sheet.page.protected, []
    for index, record in records:
        values = record.cells
        if tuple(values) != columns:
            values = {column: values.get(column, "") for column in columns}
        rows.append(Row(index, values, record.since, record.expires, record.at + 1, record.at in protected))
    return rows


def _at(sheet: Sheet, index: int) -> Record:
    if not 0 <= index < len(sheet.records):
        has = counted(len(sheet.records), "row")
        raise MnemoError(f"index {index} is out of range: {sheet.schema.name} has {has}, counted from 0")
    return sheet.records[index]


def _key(sheet: Sheet, values: dict[str, str]) -> str:
    return values.get(sheet.columns[0], "").lower()


def _clean(value: str) -> str:
    return plain(storable(value)).strip()
