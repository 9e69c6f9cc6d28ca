"""The sections that USER.md has, which depend on who is talking."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from mnemo.core.errors import MnemoError
from mnemo.core.text import one_line, shorten
from mnemo.documents.table import new_table

NUMBER, SINCE = "#", "Since"  # the columns that are filled in automatically


@dataclass(frozen=True)
class Schema:
    name: str
    columns: tuple[str, ...]  # the first holds the key
    cap: int | None = None
    ttl: timedelta | None = None

    @property
    def header(self) -> list[str]:
        return [NUMBER, *self.columns, SINCE]

    def has_title(self, title: str) -> bool:
        return one_line(title.rstrip("#")).lower() == self.name.lower()

    def column(self, name: str) -> str:
        """The usual spelling of a column's name. One that the schema lacks stays as it is."""
        known = {column.lower(): column for column in self.header}
        if "identity" in known:
            known["identity / real name"] = "Identity"
        return known.get(one_line(name).strip("*_`").lower(), name)


class Mode(StrEnum):
    OWNER = "owner"
    GUEST = "guest"
    GROUP = "group"

    @property
    def sections(self) -> tuple[Schema, ...]:
        return _SECTIONS[self]

    def section(self, name: str) -> Schema:
        for schema in self.sections:
            if schema.has_title(name):
                return schema
        names = ", ".join(schema.name for schema in self.sections)
        raise MnemoError(f"the {self} profile has no section {shorten(name, 40)!r}: use one of {names}")


_PERSON = (Schema("Profile", ("Key", "Value")), Schema("Preferences", ("Key", "Value")))
_SECTIONS = {
    Mode.OWNER: (*_PERSON, Schema("Collaboration Notes", ("Topic", "Note"))),
    Mode.GUEST: (*_PERSON, Schema("Notes", ("Topic", "Note"))),
    Mode.GROUP: (
        Schema("People", ("Nickname", "Identity", "Notes")),
        Schema("Group Vibe", ("Aspect", "Description"), cap=8, ttl=timedelta(days=7)),
        Schema("Topic Hints", ("Topic", "Hint"), cap=6, ttl=timedelta(days=3)),
    ),
}


def default_profile(mode: Mode) -> str:
    lines = ["# Group" if mode == Mode.GROUP else "# USER"]
    for schema in mode.sections:
        lines += ["", f"## {schema.name}", "", *new_table(schema.header)]
    return "\n".join(lines) + "\n"
