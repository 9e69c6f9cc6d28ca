"""The queue, over the chosen proposal and the dialogue that it came from."""

import re
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from mnemo.core import phrases
from mnemo.core.errors import NotFoundError
from mnemo.core.model import Message, Proposal
from mnemo.core.text import counted
from mnemo.memory.review import ProposalDetail
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.fields import channel_field
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.pane import ListPane
from mnemo.tui.panes.review.diff import word_diff
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.paging import Paged
from mnemo.tui.widgets.row_list import RowList
from mnemo.tui.widgets.text_panel import TextPanel, facts_table

SOURCE_CHARS, NEIGHBOUR_CHARS = 420, 160


class ReviewPane(ListPane):
    ACTION_GROUPS = ("review", "marks", "list")
    ABOUT = (
        "What you said that may be worth remembering. Nothing here is a note until you accept it, "
        "a rejected statement is not proposed again, and every decision can be undone."
    )
    NOUN = "proposal"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.rows: RowList[Proposal] = RowList(_draw, lambda proposal: proposal.id, id="queue")
        self.rows.border_title = "Waiting for review"
        key = desk.keymap.label("import_files")
        self.rows.empty = plain(f"Nothing is waiting. {key} imports conversations, and proposals appear here.", "muted")
        self._proposal, self._dialogue = TextPanel(id="proposal"), TextPanel(id="dialogue")
        self._ids: list[int] = []
        self._returned: list[int] = []  # the rows that the last reload added
        self._shown: ProposalDetail | None = None

    def compose(self) -> ComposeResult:
        yield self.rows
        yield Horizontal(self._proposal, self._dialogue)

    def hints(self) -> list[Text]:
        return [*map(self.desk.hint, ["accept", "edit_and_accept", "reject", "skip", "undo", "mark", "mark_all"])]

    def reload(self) -> None:
        review, current = self.desk.store.review, self.rows.current
        before, self._ids = set(self._ids), review.ids()
        cursor = self._ids.index(current.id) if current and current.id in self._ids else None
        self._returned = [place for place, each in enumerate(self._ids) if each not in before]
        self.rows.show(Paged([(None, len(self._ids))], review.waiting), cursor)
        self.marks_changed()
        self.on_row_list_moved()

    def undone(self, notes: list[int]) -> None:
        if self._returned:
            self.rows.move_to(self._returned[0])

    def all_ids(self) -> list[int]:
        return self._ids

    def marks_changed(self) -> None:
        marked = f"{len(self.rows.marks):,} marked · " if self.rows.marks else ""
        self.rows.border_subtitle = marked + counted(len(self._ids), "proposal")

    def on_row_list_moved(self) -> None:
        self.start(self._describe)

    async def action_accept(self) -> None:
        await self.desk.change(partial(self.desk.store.review.accept, self.take(self.chosen())))

    async def action_reject(self) -> None:
        await self.desk.change(partial(self.desk.store.review.reject, self.take(self.chosen())))

    async def action_skip(self) -> None:
        place = self.rows.cursor
        await self.desk.change(partial(self.desk.store.review.skip, self.take(self.chosen())))
        self.rows.move_to(place if place < len(self._ids) - 1 else 0)

    async def action_edit_and_accept(self) -> None:
        """With marks, opens one form after another."""
        store, proposal_id = self.desk.store, self.chosen()[0]
        detail = await self.desk.read(partial(store.review.detail, proposal_id))

        async def save(values: dict[str, str]) -> None:
            channel = values["channel"].strip() or None
            await self.desk.change(partial(store.review.accept, [proposal_id], text=values["text"], channel=channel))
            self.take([proposal_id])
            self.marks_changed()

        async def go_on() -> None:
            if self.rows.marks:
                await self.action_edit_and_accept()

        fields = [Field("text", detail.proposal.text, long=True), channel_field(store, "", detail.channel)]
        await Form(self.desk, f"Edit proposal {proposal_id}", fields, save, "Accept", then=go_on).open()

    def action_open(self) -> None:
        self.go_to(self._dialogue)

    def action_left(self) -> None:
        self.go_to(self._proposal)

    def action_right(self) -> None:
        self.go_to(self._dialogue)

    def action_back(self) -> None:
        if self.screen.focused is self.rows:
            self.rows.set_marks(set())
            self.marks_changed()
        self.go_to(self.rows)

    async def _describe(self) -> None:
        proposal = self.rows.current
        try:
            detail = await self.desk.read(partial(self.desk.store.review.detail, proposal.id)) if proposal else None
        except NotFoundError:  # another process has just decided on it
            detail = None
        if detail and detail == self._shown:
            return
        self._shown = detail
        self._proposal.border_title, self._dialogue.border_title = "Proposal", "Source"
        if detail is None:
            self._proposal.show()
            self._dialogue.show()
            return
        self._proposal.show(*_proposal_parts(detail))
        source = next(place for place, each in enumerate(detail.dialogue) if each.ref == detail.proposal.sources[-1])
        self._dialogue.border_title = plain(f"Source: {phrases.conversation_name(detail.dialogue[source])}")
        self._dialogue.show(*(_turn(message, detail.proposal) for message in detail.dialogue), start=source)


def _draw(proposal: Proposal, width: int) -> Text:
    kind = "skipped" if proposal.skipped else "revises" if proposal.kind == "revision" else "new"
    repeats = f"×{len(proposal.sources)}" if len(proposal.sources) > 1 else ""
    return (
        cell(kind, 8, "warning" if kind == "revises" else "muted")
        + cell(proposal.text, width - 30)
        + cell(repeats, 4, "muted", right=True)
        + cell(proposal.topic, 12, "muted", right=True)
        + cell(phrases.age(proposal.said), 5, "muted", right=True)
    )


def _proposal_parts(detail: ProposalDetail) -> list[RenderableType]:
    proposal, note = detail.proposal, detail.nearest
    facts = [("goes to", detail.channel), ("said", phrases.local_time(proposal.said))]
    facts += [("key", proposal.key)] if proposal.key else []
    parts: list[RenderableType] = [plain(proposal.text, "bold"), Text()]
    if note is None:
        parts.append(plain("No note is like it.", "muted"))
    else:
        relation = "Replaces" if note.id == proposal.replaces else "Nearest is"
        before, after = word_diff(note.text, proposal.text)
        parts += [
            plain(f"{relation} note {note.id} in {note.channel}:", "muted"),
            facts_table([("-", before), ("+", after)]),
        ]
    return [*parts, Text(), facts_table(facts)]


def _turn(message: Message, proposal: Proposal) -> Text:
    if message.ref not in proposal.sources:
        words = plain(phrases.excerpt(message.text, "", NEIGHBOUR_CHARS), "muted")
        return plain(f"{phrases.speaker(message)}\n", "muted") + words + "\n"
    words = plain(phrases.excerpt(message.text, proposal.text, SOURCE_CHARS))
    words.highlight_regex("(?i)" + r"\s+".join(map(re.escape, proposal.text.rstrip(".").split())), "match")
    return plain(f"» {phrases.speaker(message)}\n", "heading") + words + "\n"
