"""What an agent may do with SOUL.md, USER.md and the other memory files."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.text import counted, one_line, shorten
from mnemo.documents.lines import plain
from mnemo.documents.modes import NUMBER, SINCE, Mode
from mnemo.documents.page import gist
from mnemo.documents.profile import as_of, parse_profile
from mnemo.documents.protection import split_instructions
from mnemo.documents.soul import parse_soul
from mnemo.gate import documents as clean
from mnemo.gate.policy import Policy
from mnemo.memory.document_edits import Edit, Verb, find_passage
from mnemo.memory.document_places import SOUL, USER, Document
from mnemo.memory.document_proposals import NEW_TRAIT, propose, row_line
from mnemo.memory.documents import Documents
from mnemo.redaction import redact
from mnemo.screening import screen

MOST_ROWS = 50  # in one call


class AgentDocuments:
    """Each change returns one line for the agent: that it was made, or that it waits for review."""

    def __init__(self, documents: Documents, guest: str | None, group: str | None, app: str | None = None) -> None:
        self._documents, self._places, self._app = documents, documents.places, app
        self._profile = self._places.profile(guest, group)
        self._mode = self._profile.mode or Mode.OWNER

    def opening(self) -> list[tuple[str, str]]:
        """(heading, text) pieces for the start of a conversation, the most important first."""
        instructions, rest = [], {}
        for document in [self._places.soul(), self._profile, *self._memory_files()]:
            with suppress(MnemoError):  # `Documents.problems` names a file that cannot be read
                blocks, rest[document.name] = split_instructions(self._read(document))
                instructions += blocks
        soul = parse_soul(rest.get(SOUL, ""))
        whose = "user" if self._mode == Mode.OWNER else self._mode
        pieces = [
            ("Permanent instructions", "\n\n".join(instructions)),
            (f"About the {whose}", _profile_in_brief(rest.get(self._profile.name, ""), self._mode)),
            ("Persona", gist(soul.persona)),
            ("Traits", "\n".join(f"- {trait.text}" for trait in soul.traits)),
        ]
        return [(heading, text) for heading, text in pieces if text]

    def names(self) -> list[str]:
        """SOUL.md, USER.md (this speaker's profile) and the memory files that it may read."""
        return [SOUL, USER, *(document.name for document in self._memory_files())]

    def read(self, name: str) -> str:
        document = self._find(name)
        text = self._read(document)
        if document.mode:
            with suppress(MnemoError):  # a table that cannot be understood is given as it is
                return as_of(text or document.blank_profile(document.mode), document.mode, clock.local_now())
        elif not text and document.name != SOUL and not document.path.exists():
            raise NotFoundError(f"there is no memory file {document.name}")
        return text

    def edit_file(self, name: str, old: str, new: str) -> str:
        """Replaces the one place that holds `old`. With no `old`, adds `new` at the end, making the file if need be."""
        document = self._find(name)
        if document.mode:
            raise MnemoError(f"an agent changes {USER} only row by row")
        self._require_allowed(document)
        if redact(name) != name or screen(name):
            raise MnemoError("that file name looks like a secret or an instruction")
        old, new = plain(old), clean.passage(new, "the new text")
        if not old and not new.strip():
            raise MnemoError("give the text to add")
        # A secret or an injection may show only with the rest of its line, unless that was so before.
        text = document.read()
        start = find_passage(document, text, old)
        head, tail = text[:start].rpartition("\n")[2] if old else "", text[start + len(old) :].partition("\n")[0]
        was, said = head + old + tail, new
        if clean.markdown(was) == was:
            old, new = was, clean.markdown(head + new + tail)
            said = said if screen(was) else new
        elif document.name != SOUL:
            new = clean.markdown(new)
        else:
            raise MnemoError("that passage holds a secret, so only the user can change it")
        line = f'Replace "{shorten(old, 80)}" with "{shorten(new, 200)}"' if old else f'Add "{shorten(new, 280)}"'
        return self._submit(document, Edit(Verb.REPLACE, old, new), said, f"{line} in {SOUL}")

    def traits(self) -> list[tuple[str, str]]:
        """(key, trait)."""
        return [(trait.key, trait.text) for trait in parse_soul(self._read(self._places.soul())).traits]

    def add_trait(self, trait: str) -> str:
        self._require_allowed(soul := self._places.soul())
        trait = clean.trait(trait)
        if any(trait == known for _, known in self.traits()):
            return f"{SOUL} says that already"
        return self._submit(soul, Edit(Verb.ADD_TRAIT, new=trait), trait, NEW_TRAIT + trait)

    def remove_trait(self, key: str) -> str:
        self._require_allowed(soul := self._places.soul())
        key = key.strip().lower()
        line = f"Remove the trait: {shorten(redact(dict(self.traits()).get(key, '')), 280)}"
        return self._submit(soul, Edit(Verb.REMOVE_TRAIT, key), "", line)

    def upsert_rows(self, section: str, rows: Sequence[Mapping[str, str]]) -> str:
        self._require_allowed(profile := self._profile)
        if len(rows) > MOST_ROWS:
            raise MnemoError(f"at most {MOST_ROWS} rows can be saved at a time")
        schema = self._mode.section(section)
        cleaned = [clean.row(schema, row) for row in rows]
        cleaned = [{name: row[name] for name in row if name not in (NUMBER, SINCE)} for row in cleaned]
        edit, said = (
            Edit(Verb.SAVE_ROWS, section=schema.name, rows=cleaned),
            [": ".join(row.values()) for row in cleaned],
        )
        if not self._must_wait(profile, edit, said):
            return self._documents.make(profile, edit, by_agent=True).summary
        # One proposal a row, so that the person can take some and leave others.
        key, proposals = schema.columns[0], []
        held = {
            row.values[key].lower(): row.values
            for row in self._documents.find_rows(section, [row[key] for row in cleaned])
        }
        for row, words in zip(cleaned, said, strict=True):
            now = held.get(row[key].lower())
            if now is None or any(now.get(name) != value for name, value in row.items() if name != key):
                proposals.append(
                    (Edit(Verb.SAVE_ROWS, section=schema.name, rows=[row]), words, row_line(schema.name, row))
                )
        return self._propose(proposals) if proposals else f"{USER} says that already"

    def remove_rows(self, section: str, keys: Sequence[str] = (), indexes: Sequence[int] = ()) -> str:
        self._require_allowed(profile := self._profile)
        schema, rows = self._mode.section(section), self._documents.find_rows(section, keys, indexes, profile)
        if not rows:
            return "No row has that key, so nothing was removed"
        named = shorten(redact(", ".join(row.values[schema.columns[0]] for row in rows)), 280)
        edit = Edit(Verb.REMOVE_ROWS, section=schema.name, marks=[row.mark for row in rows])
        return self._submit(profile, edit, "", f"Remove {counted(len(rows), 'row')} from {schema.name}: {named}")

    def _submit(self, document: Document, edit: Edit, said: str, line: str) -> str:
        """`said` is the new text, and `line` is how the review queue would show the edit."""
        if self._must_wait(document, edit, [said]):
            return self._propose([(edit, said, line)])
        return self._documents.make(document, edit, by_agent=True).summary

    def _must_wait(self, document: Document, edit: Edit, said: Sequence[str]) -> bool:
        """Raises if the edit can neither be made nor wait for the person."""
        policy = Policy(self._documents.db)
        for words in said:
            policy.check(words, self._app)
        reason = next(filter(None, map(screen, said)), None)
        if document.name not in (SOUL, USER):
            if reason:
                raise MnemoError(f"not saved, as it looks like prompt injection: it {reason}")
            return False
        if not reason and self._documents.settings.current.agent_edits == "allow":
            return False
        self._documents.edited(document, edit, document.read(), by_agent=True)  # what would fail later fails now
        return True

    def _propose(self, proposals: Sequence[tuple[Edit, str, str]]) -> str:
        db = self._documents.db
        with db.writing():
            ids = [propose(db, edit, line, screen(said)) for edit, said, line in proposals]
        if not any(ids):
            raise MnemoError("the user has rejected this change before")
        waiting = ", ".join(str(each) for each in ids if each)
        rejected = f"; the user has rejected {counted(ids.count(None), 'other row')} before" * (None in ids)
        return f"Not saved yet: it waits for the user's review as proposal {waiting}{rejected}"

    def _require_allowed(self, document: Document) -> None:
        if self._profile.visitor and document != self._profile:
            raise MnemoError(f"a guest's words do not change {document.name}; put what you learn in their profile")
        self._documents.require_editable(document)
        if document.name in (SOUL, USER) and self._documents.settings.current.agent_edits == "deny":
            raise MnemoError(f"the user does not let agents change {document.name}")

    def _find(self, name: str) -> Document:
        if main := self._places.main(name):
            return self._profile if main.mode else main
        if self._profile.visitor:
            raise MnemoError(f"with a guest, there are only {SOUL} and {USER}")
        return self._places.memory_file(name)

    def _memory_files(self) -> list[Document]:
        return [] if self._profile.visitor else self._places.memory_files(follow_links=False)

    def _read(self, document: Document) -> str:
        text = document.read()
        if not self._profile.visitor or document.name != SOUL:
            return text
        hidden = [word.strip().casefold() for word in self._documents.settings.current.guest_filter]
        return "".join(line for line in text.splitlines(True) if not any(word in line.casefold() for word in hidden))


def _profile_in_brief(text: str, mode: Mode) -> str:
    try:
        profile = parse_profile(text, mode, clock.local_now())
    except MnemoError:
        return gist(text)
    parts = []
    for section in profile.sections:
        if lines := [one_line(": ".join(filter(None, row.values.values()))) for row in section.rows]:
            parts.append("\n- ".join([f"{section.name}:", *lines]))
    return "\n\n".join(filter(None, [*parts, gist(profile.prose)]))
