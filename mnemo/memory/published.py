"""What a note has on a chain, in words. It needs neither the `algorand` extra nor a node."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mnemo.core import phrases
from mnemo.core.text import counted
from mnemo.db.database import Database

if TYPE_CHECKING:
    from mnemo.db.publications import Publication

_ASSETS_NAMED = 5


def publications(db: Database, notes: Iterable[int]) -> list["Publication"]:
    from mnemo.db.publications import Publications

    return db.tables(Publications).of_notes(notes)


def describe(publication: "Publication") -> str:
    from mnemo.db.publications import Standing

    when = phrases.local_time(publication.time)
    place = f"transaction {publication.transaction}" if publication.permanent else f"asset {publication.asset}"
    return {
        Standing.PUBLISHED: f"published {when} as {place}",
        Standing.CHANGED: f"changed since it was published {when} as {place}",
        Standing.UNCONFIRMED: f"sent {when}, but not confirmed: publish it again to find out",
        Standing.DESTROYED: f"{place} is destroyed; its history stays on the chain",
    }[publication.state]


def what_stays(db: Database, notes: Iterable[int]) -> str:
    """The end of a summary about forgetting or erasing notes; empty if none was published. It quotes no key."""
    from mnemo.db.publications import Standing

    if not (found := publications(db, notes)):
        return ""
    published = {each.note for each in found}
    whose = f"note {found[0].note}" if len(published) == 1 else counted(len(published), "note")
    line = f"; the key and the encrypted text of {whose} stay on the Algorand chain"
    live = [f"--asset {each.asset}" for each in found if each.asset and each.state != Standing.DESTROYED]
    if 0 < len(live) <= _ASSETS_NAMED:
        line += f", even after `mnemo algorand destroy {' '.join(live)}`"
    return line
