"""What an agent is told unasked in one conversation: an opening, and then only what it does not have yet."""

from dataclasses import replace

from mnemo.agents.assistant import Assistant
from mnemo.config.settings import SettingsFile
from mnemo.core import frame
from mnemo.core.model import Kind
from mnemo.core.refs import message_id, message_ref, parse_id, ref_of
from mnemo.core.text import counted, digest, fingerprint, one_line
from mnemo.db.database import Database
from mnemo.db.live import Briefed, LiveTables
from mnemo.gate import clean
from mnemo.recall.context import MOST_TOKENS, Context

_PINS_SHARE = 0.25  # of the opening, which long documents leave for the pins
_PERMANENT, _PERSONA = "Permanent instructions", "Persona"  # what only the person can write; the rest is data


class Briefing:
    def __init__(self, db: Database, settings: SettingsFile, assistant: Assistant) -> None:
        self._db, self._settings, self._assistant = db, settings, assistant
        self._identity = assistant.occasion.identity
        self._tables = db.tables(LiveTables)

    def opening(self) -> str:
        """The documents, the pins and the counts. Empty while memory is off."""
        if self._assistant.why_off():
            return ""
        briefed, context = self._briefed(), Context(min(self._settings.current.opening_budget, MOST_TOKENS))
        if not self._assistant.visitor:
            context.add("In store", self._counts())
        pieces = {f"document:{digest(*piece)}": piece for piece in self._assistant.documents.opening()}
        new = [piece for ref, piece in pieces.items() if ref not in briefed.given]
        with context.sparing(int(context.room * _PINS_SHARE)):
            _add_documents(context, new)
        return self._recall("", context, replace(briefed, given=briefed.given | dict.fromkeys(pieces, 0)))

    def for_prompt(self, prompt: str) -> str:
        if self._assistant.why_off():
            return ""
        context = Context(min(self._settings.current.recall_budget, MOST_TOKENS))
        return self._recall(prompt, context, replace(self._briefed(), asked=None, prompt=_mark(prompt)))

    def expect_note(self, text: str) -> None:
        """The agent is about to save this note, so its source is the prompt in hand, if that has been stored."""
        for message in self._db.conversations.messages(self._tables.last_prompts(self._identity)):
            if _mark(message.text) == self._briefed().prompt:
                with self._db.writing():
                    self._tables.expect_note(fingerprint(clean.note(text)), message_id(message.ref))

    def forget(self) -> None:
        """The client has compacted or cleared the conversation, so the agent has lost what it was given."""
        lost_up_to = max(self._tables.messages(self._identity), default=0)
        self._save(Briefed(lost_up_to=lost_up_to, prompt=self._briefed().prompt))

    def ask(self, command: object) -> None:
        """Notes the command that the person has just been asked to confirm, or None."""
        self._save(replace(self._briefed(), asked=None if command is None else digest(command), prompt=None))

    def was_asked(self, command: object) -> bool:
        return self._briefed().asked == digest(command)

    def waiting(self) -> str:
        """Empty if nothing does, or a guest is talking."""
        if self._assistant.visitor:
            return ""
        shares = len(self._db.proposals.waiting_ids(kind=Kind.SHARE))
        others = self._db.proposals.count_waiting() - shares
        counts = {counted(others, "proposal"): others, f"{counted(shares, 'suggestion')} to share": shares}
        parts = [words for words, count in counts.items() if count]
        return f"{' and '.join(parts)} waiting for review in `mnemo`" if parts else ""

    def _counts(self) -> str:
        notes = self._db.notes.count_active()
        return f"- {counted(notes, 'note')}; {self.waiting() or '0 proposals waiting'}"

    def _recall(self, prompt: str, context: Context, briefed: Briefed) -> str:
        in_view = [message_ref(each) for each in self._tables.messages(self._identity) if each > briefed.lost_up_to]
        recalled = self._assistant.recall(prompt, given={*self._unchanged(briefed.given), *in_view}, context=context)
        given = dict.fromkeys(recalled.why, 0) | {ref_of(note): note.revision for note in recalled.notes}
        self._save(replace(briefed, given=briefed.given | given))
        return context.text

    def _unchanged(self, given: dict[str, int]) -> set[str]:
        """A note that has been corrected since is given again."""
        ids = [parse_id(ref, "note") for ref in given if ref.startswith("note:")]
        return given.keys() - {ref_of(note) for note in self._db.notes.get(ids) if note.revision != given[ref_of(note)]}

    def _briefed(self) -> Briefed:
        return self._tables.briefed(self._identity)

    def _save(self, briefed: Briefed) -> None:
        if self._assistant.occasion.conversation and briefed != self._briefed():
            self._db.write_if_free(lambda: self._tables.set_briefed(self._identity, briefed))


def _mark(prompt: str) -> int:
    """Of its opening only, since a client or redaction may change the rest before it is stored."""
    return digest(one_line(prompt[:1_000])[:60]) % 4096


def _add_documents(context: Context, pieces: list[tuple[str, str]]) -> None:
    """In order. One that is too long is cut, and leaves a share of the room for those after it."""
    for place, (heading, text) in enumerate(pieces):
        add = context.instruct if heading in (_PERMANENT, _PERSONA) else context.add
        later = sum(frame.tokens(f"\n{name}:\n{words}") for name, words in pieces[place + 1 :])
        reserve = 0 if heading == _PERMANENT else min(later, context.room // 3)
        length = min(len(text), MOST_TOKENS * 3)
        while length and not add(heading, text[:length] + "… (cut for length)" * (length < len(text)), reserve):
            length = length * 9 // 10
