"""SOUL.md, USER.md and the other memory files, as a capability of the store. The person may change anything in them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mnemo.config.home import Home
from mnemo.config.settings import SettingsFile
from mnemo.core import clock
from mnemo.core.errors import EditedMeanwhileError, MnemoError
from mnemo.core.model import Kind, Outcome, Proposal
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.db.documents import DocumentEdits
from mnemo.db.journal import Recorder
from mnemo.db.undo import Reverted
from mnemo.documents.folder import check_size
from mnemo.documents.lines import unified_diff
from mnemo.documents.merge import merge_edit
from mnemo.documents.modes import Mode
from mnemo.documents.profile import Profile, Row, find_rows, parse_profile, shortcut_entry
from mnemo.documents.protection import check_agent_edit
from mnemo.documents.soul import Soul, parse_soul
from mnemo.documents.undo import Inverse, invert, take_back
from mnemo.gate import documents as clean
from mnemo.memory.document_edits import Edit, Verb
from mnemo.memory.document_places import SOUL, Document, Places
from mnemo.memory.document_proposals import proposed_edit
from mnemo.redaction import REDACTED


class Documents:
    """`of` is a profile from `places`; without it, the user's own is meant."""

    def __init__(self, db: Database, home: Home, settings: SettingsFile) -> None:
        self.db, self.settings, self.home = db, settings, home
        self.places = Places(home, settings, db.agent, db.user)

    def soul(self) -> Soul:
        return parse_soul(self.places.soul().read())

    def spell_trait(self, trait: str) -> str:
        """As it would be saved: on one line, and redacted."""
        return clean.trait(trait)

    def add_trait(self, trait: str) -> Outcome:
        return self.make(self.places.soul(), Edit(Verb.ADD_TRAIT, new=clean.trait(trait)))

    def edit_trait(self, key: str, trait: str) -> Outcome:
        return self.make(self.places.soul(), Edit(Verb.EDIT_TRAIT, key, clean.trait(trait)))

    def remove_trait(self, key: str) -> Outcome:
        return self.make(self.places.soul(), Edit(Verb.REMOVE_TRAIT, key))

    def profile(self, of: Document | None = None) -> Profile:
        document, mode = self._profile(of)
        with _naming(document):
            return parse_profile(document.read(), mode, clock.local_now())

    def set_row(
        self, section: str, key: str, value: str, of: Document | None = None, column: str | None = None
    ) -> Outcome:
        """Without `column`, the value goes in the section's last one."""
        return self.upsert_rows(section, [shortcut_entry(self._profile(of)[1], section, key, value, column)], of)

    def upsert_rows(self, section: str, rows: Sequence[Mapping[str, str]], of: Document | None = None) -> Outcome:
        document, mode = self._profile(of)
        schema = mode.section(section)
        return self.make(
            document, Edit(Verb.SAVE_ROWS, section=schema.name, rows=[clean.row(schema, row) for row in rows])
        )

    def edit_row(self, section: str, row: Row, values: Mapping[str, str], of: Document | None = None) -> Outcome:
        """It can change the key too. Refused if `row` has changed since it was read."""
        document, mode = self._profile(of)
        schema = mode.section(section)
        changed = {name: value for name, value in values.items() if value != row.values.get(name)}
        cleaned = clean.row(schema, changed, row.values[schema.columns[0]])
        return self.make(document, Edit(Verb.SAVE_ROWS, section=schema.name, rows=[cleaned], marks=[row.mark]))

    def find_rows(
        self, section: str, keys: Sequence[str] = (), indexes: Sequence[int] = (), of: Document | None = None
    ) -> list[Row]:
        document, mode = self._profile(of)
        with _naming(document):
            return find_rows(document.read(), mode, section, clock.local_now(), keys, indexes)

    def remove_rows(self, section: str, rows: Sequence[Row], of: Document | None = None) -> Outcome:
        """Refused if one of them has changed since it was read."""
        document, mode = self._profile(of)
        if not rows:
            return Outcome("No row has that key", None)
        return self.make(
            document, Edit(Verb.REMOVE_ROWS, section=mode.section(section).name, marks=[row.mark for row in rows])
        )

    def write(self, document: Document, text: str, base: str | None = None) -> Outcome:
        """Saves a whole text. With `base`, the text that it was made from, what others changed since is kept."""
        check_size(document.name, text)
        base = document.read() if base is None else base
        edited = clean.new_lines(base, text)

        def merged(current: str) -> str:
            if (result := merge_edit(base, edited, current)) is None:
                raise EditedMeanwhileError(
                    f"the same lines of {document.name} were changed meanwhile by another program"
                )
            return result

        outcome = self._record(document, merged, Edit(Verb.REPLACE).describe(document))
        if edited.count(REDACTED) > text.count(REDACTED):
            return replace(outcome, summary=f"{outcome.summary}; a secret was redacted")
        return outcome

    def problems(self) -> list[str]:
        """The files that cannot be read or understood."""
        found = []
        for document in self.places.all():
            try:
                self.profile(document) if document.mode else document.read()
            except MnemoError as error:
                found.append(str(error))
        return found

    def require_editable(self, document: Document) -> None:
        if problem := self.settings.problem:
            raise MnemoError(f"{problem}; no document is changed until that is mended, as it may name other files")
        if document.name == SOUL and not self.settings.current.is_admin(self.db.user):
            raise MnemoError(f"only an administrator can change {SOUL}, since all of the agent's users share it")

    def make(self, document: Document, edit: Edit, by_agent: bool = False) -> Outcome:
        what = "an agent " * by_agent + edit.describe(document)
        return self._record(document, lambda text: self.edited(document, edit, text, by_agent), what)

    def edited(self, document: Document, edit: Edit, text: str, by_agent: bool) -> str:
        """What `edit` would make of `text`."""
        cap = self.settings.current.trait_cap
        with _naming(document):
            new = edit.make(document, text, cap)
        if by_agent:
            check_agent_edit(text, new)
            rewords_soul = edit.verb == Verb.REPLACE and document.name == SOUL
            if rewords_soul and len(parse_soul(new).traits) > max(cap, len(parse_soul(text).traits)):
                raise MnemoError(f"the soul holds at most {counted(cap, 'trait')}")
        return new

    def preview(self, proposal: Proposal) -> tuple[str, str]:
        """The file's name, and a unified diff of what accepting would do to it now, or else why it would not."""
        document = self._target(proposal)
        try:
            new = self.edited(document, proposed_edit(proposal), text := document.read(), by_agent=True)
        except MnemoError as error:
            return document.name, f"It cannot be accepted now: {error}"
        return document.name, unified_diff(document.name, text, new) or "The file says this already."

    def apply(self, change: Recorder, proposal: Proposal, text: str | None) -> None:
        document = self._target(proposal)
        try:
            edit = proposed_edit(proposal, text)
            self._save(change, document, lambda current: self.edited(document, edit, current, by_agent=True))
        except MnemoError as error:
            raise type(error)(f"proposal {proposal.id}: {error}") from None

    def revert(self, change: int) -> Reverted:
        """Takes back a change's edits. Names the files in which the same lines have changed since."""
        edits = self.db.tables(DocumentEdits).of_change(change)
        left = [
            Path(path).name for path, *inverse in edits if not self._revert(self.home.path / path, Inverse(*inverse))
        ]
        return Reverted(len(left) < len(edits), list(dict.fromkeys(left)))

    def _record(self, document: Document, rewrite: Callable[[str], str], what: str) -> Outcome:
        with self.db.journal.record() as change:
            if not self._save(change, document, rewrite):
                return Outcome(f"{document.name} says that already", None)
            return change.finish(what[0].upper() + what[1:])

    def _save(self, change: Recorder, document: Document, rewrite: Callable[[str], str]) -> bool:
        self.require_editable(document)
        before, after = self._update(document, rewrite)
        if before != after:
            path, home = document.path, self.home.path
            movable = path.relative_to(home) if path.is_relative_to(home) else path
            self.db.tables(DocumentEdits).add(change, movable.as_posix(), *invert(before, after, clean.markdown))
        return before != after

    def _revert(self, path: Path, inverse: Inverse) -> bool:
        def without_edit(text: str) -> str:
            if (result := take_back(text, inverse)) is None:
                raise EditedMeanwhileError
            return result

        try:
            self._update(Document(path.name, path), without_edit, drop_empty=True)
        except EditedMeanwhileError:
            return False
        return True

    def _update(self, document: Document, rewrite: Callable[[str], str], drop_empty: bool = False) -> tuple[str, str]:
        """Should the transaction fail, the file is put back."""
        before, after = document.folder.update(document.path.name, rewrite, drop_empty)

        def as_before(text: str) -> str:
            merged = merge_edit(after, before, text)
            return text if merged is None else merged

        self.db.on_rollback(lambda: document.folder.update(document.path.name, as_before, drop_empty=not before))
        return before, after

    def _profile(self, of: Document | None) -> tuple[Document, Mode]:
        document = of or self.places.profile()
        if document.mode is None:
            raise MnemoError(f"{document.name} is not a profile")
        return document, document.mode

    def _target(self, proposal: Proposal) -> Document:
        return self.places.soul() if proposal.kind == Kind.TRAIT else self.places.profile()


@contextmanager
def _naming(document: Document) -> Iterator[None]:
    """Adds the file to an error that gives only a line."""
    try:
        yield
    except MnemoError as error:
        if str(error).startswith("line "):
            raise MnemoError(f"{document.name}, {error}") from None
        raise
