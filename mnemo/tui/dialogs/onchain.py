"""A note's state on the Algorand chain, what can be done about it, and the contacts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

from mnemo.core.errors import MnemoError
from mnemo.core.model import Note, Outcome, State, Tier
from mnemo.core.text import counted, shorten
from mnemo.memory.published import describe
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.dispatch import ActionApp
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.text_panel import facts_table

if TYPE_CHECKING:
    from mnemo.onchain.onchain import OnChain
    from mnemo.onchain.publishing import Published
    from mnemo.onchain.rebuilding import Rebuilt

Result = TypeVar("Result")


async def open_onchain(desk: Desk, note: Note | None) -> None:
    """Opening it asks no node."""
    onchain = await desk.read(lambda: desk.store.onchain)  # the SDK is slow to load
    await _Flow(desk, onchain, note.id if note else None).open()


class _Flow:
    _app: ActionApp  # known once the menu is open

    def __init__(self, desk: Desk, onchain: "OnChain", note_id: int | None) -> None:
        self._desk, self._onchain, self._note_id = desk, onchain, note_id

    async def open(self) -> None:
        onchain, ready = self._onchain, self._onchain.has_identity()
        facts, choices = self._about_note(self._note_id) if self._note_id else ([], [])
        if ready:
            facts.append(("address", onchain.identity().address))
            choices.append(Choice("Rebuild", self._rebuild, "add the notes on the chain that are not here"))
        else:
            facts.append(("address", "none yet; `mnemo algorand init --from PATH` imports one"))
            choices = [Choice("Make an identity", self._make_identity, "an account and an encryption key")]
        names = [each.name for each in onchain.contacts()]
        facts.append(("contacts", shorten(", ".join(names), 140) or "none; `mnemo algorand contacts add` adds one"))
        if names:
            choices.append(Choice("Contacts", self._show_contacts, "with their addresses"))
        menu = Menu(self._desk, "Algorand LocalNet", facts_table(facts), [CANCEL, *choices])
        await menu.open()
        self._app = cast(ActionApp, menu.app)

    def _about_note(self, note_id: int) -> tuple[list[tuple[str, str]], list[Choice]]:
        detail = self._desk.store.notes.detail(note_id)
        note, choices = detail.note, []
        facts = [(f"note {note.id}", shorten(note.text, 60)), ("key", shorten(note.key or "none", 60))]
        facts += [("on chain", describe(each)) for each in detail.onchain] or [("on chain", "not published")]
        has_asset = any(each.asset and each.state != "destroyed" for each in detail.onchain)
        if note.state == State.ACTIVE and note.key is None and note.tier != Tier.EPHEMERAL:
            choices.append(Choice("Publish…", partial(self._ask_key, note.id), "it needs a key first"))
        elif has_asset and note.tier == Tier.MUTABLE:
            choices.append(Choice("Update…", partial(self._ask_publish, note.id), "publish its present text"))
        elif not any(each.permanent and each.state == "published" for each in detail.onchain):
            kind = {Tier.MUTABLE: "as an asset that can be updated", Tier.PERMANENT: "once, as a transaction"}
            about = kind.get(note.tier, "not while it is ephemeral")
            choices.append(Choice("Publish…", partial(self._ask_publish, note.id), about))
        if has_asset:
            choices.append(Choice("Destroy…", partial(self._ask_destroy, note.id), "its asset; the note stays here"))
        return facts, choices

    async def _make_identity(self) -> None:
        await self._desk.write(self._onchain.create_identity)
        self._desk.say(plain(f"Made an identity. Back up identity.json in {self._onchain.folder}"))
        await self.open()

    async def _ask_key(self, note_id: int) -> None:
        async def save(values: dict[str, str]) -> None:
            if not values["key"].strip():
                raise MnemoError("a note on the chain needs a key")
            await self._desk.change(partial(self._desk.store.notes.edit, note_id, key=values["key"]))

        fields = [Field("key", placeholder="Anyone can read it on the chain, as in decision-app-first-1")]
        title, then = f"A key for note {note_id}", partial(self._ask_publish, note_id)
        await Form(self._desk, title, fields, save, then=then).open()

    async def _ask_publish(self, note_id: int) -> None:
        plan = await self._desk.read(partial(self._onchain.plan, note_id))
        publish = partial(self._start, "Publishing…", partial(self._onchain.publish, plan), self._tell)
        await self._ask("Publish for good?", plan.question, plan.warnings, Choice("Publish", publish))

    async def _ask_destroy(self, note_id: int) -> None:
        plan = await self._desk.read(partial(self._onchain.plan_destroy, note_id))
        destroy = partial(self._start, "Destroying…", partial(self._onchain.destroy, plan), self._tell)
        await self._ask("Destroy for good?", plan.question, plan.warnings, Choice("Destroy", destroy))

    async def _ask(self, title: str, question: str, warnings: Sequence[str], choice: Choice) -> None:
        message = paragraphs([plain(question, "bold"), plain(" ".join(warnings))])
        await Menu(self._desk, title, message, [CANCEL, choice]).open()

    def _rebuild(self) -> None:
        self._start("Reading the chain…", self._onchain.rebuild, self._tell_rebuilt)

    async def _show_contacts(self) -> None:
        cards = self._onchain.contacts()
        lines = [
            plain(each.name, "bold") + plain(" (pre-shared key)" * each.psk + f"\n{each.address}") for each in cards
        ]
        await Reader(self._desk, counted(len(cards), "contact"), *lines).open()

    def _start(self, doing: str, work: Callable[[], Result], tell: Callable[[Result], None]) -> None:
        """A node may take many seconds, and the app goes on meanwhile."""

        async def run() -> None:
            try:
                result = await self._desk.background(work)
            except MnemoError:
                self._desk.reload()  # the note may now be "not confirmed"
                self._desk.say(plain(""))
                raise
            tell(result)

        self._app.refuse(None)
        self._desk.say(plain(doing))
        self._app.run_worker(self._app.attempt(run))

    def _tell(self, result: "Published | Outcome") -> None:
        self._desk.done(result.summary)

    def _tell_rebuilt(self, rebuilt: "Rebuilt") -> None:
        self._desk.done(rebuilt.summary + "".join(f" ({reason})" for reason in rebuilt.skipped[:1]), rebuilt.change)
