"""The queue, over the chosen proposal and the dialogue that it came from."""

from collections import Counter
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from mnemo.core import phrases
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import Kind, Proposal
from mnemo.core.text import counted
from mnemo.memory.review import ProposalDetail
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.fields import channel_field
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.dialogs.working import wait_for
from mnemo.tui.pane import ListPane
from mnemo.tui.panes.review.wording import WORDINGS, describe, draw, turn
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.drawing import entitle
from mnemo.tui.widgets.paging import Paged
from mnemo.tui.widgets.row_list import RowList
from mnemo.tui.widgets.text_panel import TextPanel

_OF_NOTES = (Kind.NOTE, Kind.REVISION, Kind.FLAGGED)  # these can go to any channel


class ReviewPane(ListPane):
    ACTION_GROUPS = ("review", "marks", "list")
    ABOUT = (
        "What needs your say: facts worth remembering, text that looks like prompt injection, notes that may overlap "
        "or be worth sharing, and agents' changes to your profile and their soul. Nothing happens until you accept "
        "it, what you reject is not proposed again, and every decision can be undone."
    )
    NOUN = "proposal"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.rows: RowList[Proposal] = RowList(draw, lambda proposal: proposal.id, id="queue")
        self.rows.border_title = "Waiting for review"
        self._held = 0
        self._proposal, self._dialogue = TextPanel(id="proposal"), TextPanel(id="dialogue")
        self._ids: list[int] = []
        self._returned: list[int] = []  # the rows that the last reload added
        self._shown: ProposalDetail | None = None

    def compose(self) -> ComposeResult:
        yield self.rows
        yield Horizontal(self._proposal, self._dialogue)

    def hints(self) -> list[Text]:
        hint, current = self.desk.hint, self.rows.current
        more = ["more_proposals"] * bool(self._held)
        if current is None:
            return [*map(hint, [*more, "import_files", "undo"])]
        wording = WORDINGS[Kind.NOTE if self.rows.marks else current.kind]
        decisions = [hint("accept", wording.accept), hint("edit_and_accept"), hint("reject", wording.reject)]
        return [*decisions, *map(hint, ["skip", "undo", *more, "mark", "mark_all"])]

    def reload(self) -> None:
        review, current = self.desk.store.review, self.rows.current
        before, self._ids = set(self._ids), review.ids()
        cursor = self._ids.index(current.id) if current and current.id in self._ids else None
        self._returned = [place for place, each in enumerate(self._ids) if each not in before]
        self.rows.show(Paged([(None, len(self._ids))], review.waiting), cursor)
        self.marks_changed()
        self.on_row_list_moved()
        self.run_worker(self._count_held, group="held", exclusive=True)  # type: ignore[arg-type]

    async def reveal(self, ref: str) -> None:
        """After an import, the best of what is new is at the top."""
        self.rows.action_top()

    def undone(self, notes: list[int]) -> None:
        if self._returned:
            self.rows.move_to(self._returned[0])

    def all_ids(self) -> list[int]:
        return self._ids

    def marks_changed(self) -> None:
        marked = f"{len(self.rows.marks):,} marked · " if self.rows.marks else ""
        held = f" · {self._held:,} held back" if self._held else ""
        entitle(self.rows, subtitle=plain(marked + counted(len(self._ids), "proposal") + held))
        self.post_message(self.HintsChanged())

    def on_row_list_moved(self) -> None:
        self.start(self._describe)
        self.post_message(self.HintsChanged())

    async def action_accept(self) -> None:
        review, ids = self.desk.store.review, self.chosen()

        async def accept(some: list[int]) -> None:
            change = partial(self.desk.change, partial(review.accept, self.take(some)))
            await (wait_for(self.desk, "Accepting", change) if len(some) > 1 else change())

        waiting = await self.desk.read(review.waiting) if self.rows.marks else []
        doubtful = {each.id: each.kind for each in waiting if each.id in self.rows.marks and each.needs_a_look}
        if not doubtful.keys() & ids:
            await accept(ids)
            return
        kinds = Counter(doubtful.values())
        shares, older = kinds.pop(Kind.SHARE, 0), kinds.pop(Kind.REVISION, 0)
        effects = [f"save {counted(kinds.total(), 'text')} flagged as prompt injection"] * bool(kinds)
        effects += [f"share {counted(shares, 'note')} with every user"] * bool(shares)
        effects += [f"revise {counted(older, 'note')} with something said earlier"] * bool(older)
        rest = [each for each in ids if each not in doubtful]
        choices = [Choice(f"Accept only the other {len(rest):,}", partial(accept, rest))] * bool(rest)
        choices += [CANCEL, Choice(f"Accept all {len(ids):,}", partial(accept, ids))]
        question = plain(f"Accepting all that is marked would {' and '.join(effects)}.")
        await Menu(self.desk, "Some of these need a look", question, choices).open()

    async def action_more_proposals(self) -> None:
        if not await self.desk.read(self.desk.store.review.count_held):
            raise MnemoError("no proposal is held back")
        await self.desk.change(self.desk.store.review.more)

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
            channel = values.get("channel", "").strip() or None
            await self.desk.change(partial(store.review.accept, [proposal_id], text=values["text"], channel=channel))
            self.take([proposal_id])
            self.marks_changed()

        async def go_on() -> None:
            if self.rows.marks:
                await self.action_edit_and_accept()

        fields = [Field("text", detail.proposal.text, long=True)]
        fields += [channel_field(store, "", detail.channel)] * (detail.proposal.kind in _OF_NOTES)
        label = WORDINGS[detail.proposal.kind].accept
        await Form(self.desk, f"Edit proposal {proposal_id}", fields, save, label, then=go_on).open()

    def action_open(self) -> None:
        self.go_to(self._dialogue if self._dialogue.display else self._proposal)

    def action_left(self) -> None:
        self.go_to(self._proposal)

    def action_right(self) -> None:
        self.go_to(self._dialogue)

    def action_back(self) -> None:
        if self.screen.focused is self.rows:
            self.rows.set_marks(set())
            self.marks_changed()
        self.go_to(self.rows)

    async def _count_held(self) -> None:
        """They grow with the store, unlike the queue."""
        self._held = held = await self.desk.aside(self.desk.store.review.count_held)
        way = "{import_files} imports conversations, and proposals appear here."
        if held:
            way = f"{{more_proposals}} brings in some of the {held:,} weaker ones that were held back."
        self.rows.empty = self.desk.keymap.prose(f"Nothing is waiting. {way}")
        if not self._ids:
            self.rows.refresh()
        self.marks_changed()

    async def _describe(self) -> None:
        proposal, detail, trouble = self.rows.current, None, ""
        try:
            detail = await self.desk.read(partial(self.desk.store.review.detail, proposal.id)) if proposal else None
        except NotFoundError:  # another process has just decided on it
            pass
        except MnemoError as error:  # as when its file cannot be read
            trouble = f"✗ {error}"
        if detail and detail == self._shown:
            return
        self._shown = detail
        self._proposal.border_title = WORDINGS[proposal.kind if proposal else Kind.NOTE].title
        self._proposal.show(*(describe(detail) if detail else [plain(trouble, "error")]))
        self._dialogue.display = bool(detail and detail.dialogue)
        if detail and detail.dialogue:
            refs = [message.ref for message in detail.dialogue]
            source = max((place for place, ref in enumerate(refs) if ref in detail.proposal.sources), default=0)
            self._dialogue.border_title = plain(f"Source: {phrases.conversation_name(detail.dialogue[source])}")
            self._dialogue.show(*(turn(message, detail.proposal) for message in detail.dialogue), start=source)
        elif self.screen.focused is self._dialogue:
            self.go_to(self.rows)
