"""One change to a document, as a value: it can wait in Review, and be made on whatever the file then says."""

from dataclasses import dataclass, field
from enum import StrEnum

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.text import counted
from mnemo.documents import profile, soul
from mnemo.documents.modes import Mode
from mnemo.memory.document_places import Document


class Verb(StrEnum):
    ADD_TRAIT = "added a trait to"
    EDIT_TRAIT = "edited a trait in"
    REMOVE_TRAIT = "removed a trait from"
    SAVE_ROWS = "saved {rows} in"
    REMOVE_ROWS = "removed {rows} from"
    REPLACE = "edited"


@dataclass(frozen=True, slots=True)
class Edit:
    """Its text has been through the gate."""

    verb: Verb
    old: str = ""  # a trait's key, or the passage to replace
    new: str = ""
    section: str = ""
    rows: list[dict[str, str]] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)  # of the rows to remove, or to put `rows` into

    def describe(self, document: Document) -> str:
        """For the journal, so it quotes nothing."""
        name = f"a {document.mode}'s profile" if document.visitor else document.name
        return f"{self.verb.format(rows=counted(len(self.rows or self.marks), 'row'))} {name}"

    def make(self, document: Document, text: str, trait_cap: int) -> str:
        now, mode = clock.local_now(), document.mode or Mode.OWNER
        match self.verb:
            case Verb.ADD_TRAIT:
                return soul.add_trait(text, self.new, now, trait_cap)
            case Verb.EDIT_TRAIT:
                return soul.edit_trait(text, self.old, self.new, now)
            case Verb.REMOVE_TRAIT:
                return soul.remove_trait(text, self.old, now)
            case Verb.SAVE_ROWS:
                text = text or document.blank_profile(mode)
                return profile.upsert_rows(text, mode, self.section, self.rows, now, marks=self.marks)
            case Verb.REMOVE_ROWS:
                return profile.remove_rows(text, mode, self.section, now, marks=self.marks)[0]
            case Verb.REPLACE:
                start = find_passage(document, text, self.old)
                gap = "\n" if not self.old and text and not text.endswith("\n") else ""
                return text[:start] + gap + self.new + text[start + len(self.old) :]


def find_passage(document: Document, text: str, old: str) -> int:
    """Where `old` starts. An empty one is at the end."""
    start = text.find(old) if old else len(text)
    if start < 0:
        raise NotFoundError(f"{document.name} does not hold the text to replace: read it again")
    if old and text.find(old, start + 1) >= 0:
        raise MnemoError(f"{document.name} holds the text to replace more than once: give more of it")
    return start
