"""An agent's edit of SOUL.md or USER.md, as a proposal in the review queue."""

import json
from dataclasses import asdict, replace

from mnemo.core import clock
from mnemo.core.errors import MnemoError
from mnemo.core.model import Author, Decision, Kind, Proposal
from mnemo.core.text import digest, one_line
from mnemo.db.database import Database
from mnemo.db.proposals import NewProposal
from mnemo.documents.modes import Mode
from mnemo.gate import documents as clean
from mnemo.memory.document_edits import Edit, Verb

NEW_TRAIT = "New trait: "


def propose(db: Database, edit: Edit, line: str, reason: str | None) -> int | None:
    """The proposal's id, or None if the person has rejected the same before."""
    kind, topic = (Kind.PROFILE, "profile") if edit.section else (Kind.TRAIT, "persona")
    details = asdict(edit) | {"verb": edit.verb.name}
    fingerprint = digest(kind, json.dumps(details, sort_keys=True))
    with db.writing():
        if (known := db.proposals.with_fingerprint(fingerprint)) is None:
            new = NewProposal(one_line(line), fingerprint, None, topic, 0.7, 1.0, clock.now(), kind, Author.AGENT)
            return db.proposals.add(replace(new, reason=reason, details=details))
        if known.decision == Decision.REJECTED:
            return None
        db.proposals.renew(known.id, clock.now())
        return known.id


def row_line(section: str, row: dict[str, str]) -> str:
    return _row_lead(section, row) + "; ".join(row[name] for name in _value_columns(section, row))


def proposed_edit(proposal: Proposal, text: str | None = None) -> Edit:
    """`text` is the proposal's line as the person has reworded it, or just the new trait or value."""
    edit = Edit(**{**proposal.details, "verb": Verb[proposal.details["verb"]]})
    if text is None or text.strip() == proposal.text:
        return edit
    if edit.verb == Verb.ADD_TRAIT:
        return replace(edit, new=clean.trait(text.strip().removeprefix(NEW_TRAIT.strip())))
    if edit.verb != Verb.SAVE_ROWS or len(columns := _value_columns(edit.section, edit.rows[0])) != 1:
        raise MnemoError("only a new trait or a row's one value can be reworded; accept it, and then edit the file")
    lead, text = _row_lead(edit.section, edit.rows[0]).strip(), text.strip()
    if text.startswith(f"{edit.section} /") and not text.startswith(lead):
        raise MnemoError(f'only the value after "{lead}" can be reworded')
    row = edit.rows[0] | {columns[0]: text.removeprefix(lead)}
    return replace(edit, rows=[clean.row(Mode.OWNER.section(edit.section), row)])


def _row_lead(section: str, row: dict[str, str]) -> str:
    return f"{section} / {one_line(row[Mode.OWNER.section(section).columns[0]])}: "


def _value_columns(section: str, row: dict[str, str]) -> list[str]:
    return [name for name in row if name != Mode.OWNER.section(section).columns[0]]
