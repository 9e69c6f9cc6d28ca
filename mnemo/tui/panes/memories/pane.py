"""The Memories pane: the browser, and the actions that change notes and channels."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from mnemo.core.errors import EditedMeanwhileError, LockedError, MnemoError
from mnemo.core.model import LOCKED, Channel, Order, Outcome, State, Tier, View
from mnemo.core.retention import EPHEMERAL_DAYS
from mnemo.core.text import counted, shorten
from mnemo.memory.notes import require_active
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu, Picker
from mnemo.tui.dialogs.encrypting import SOURCES_STAY, ask_to_decrypt, ask_to_encrypt
from mnemo.tui.dialogs.form import Field, Form, changed
from mnemo.tui.dialogs.notes import channel_picker, lifetime, new_note_form
from mnemo.tui.dialogs.working import wait_for
from mnemo.tui.panes.memories.browser import Browser
from mnemo.tui.panes.memories.places import EXPIRING, SHARED, Place
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice

_MANY = 200  # a change to more notes than this may take long enough to need a dialog


class MemoriesPane(Browser):
    ACTION_GROUPS = ("memories", "channels", "marks", "list")
    ABOUT = (
        "The notes that your agents can use. * marks a pinned note, § a permanent one, and ~ an ephemeral one. "
        "Forgetting can be undone; erasing cannot."
    )

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        picker = [hint("pick_channel"), hint("open")] if self.screen.has_class("-narrow") else []
        if self.place.state != State.ACTIVE:
            channel = [hint("archive_channel", "Restore channel")] if self.place.channel else []
            return [*channel, hint("restore"), hint("erase"), hint("undo"), *picker, hint("search"), hint("mark")]
        if self.place.kind == EXPIRING:
            return [*map(hint, ["renew", "pin", "set_tier", "forget", "undo"]), *picker, hint("mark"), hint("search")]
        if self.place.kind == SHARED:
            return [hint("show_agents", "Change them in Agents"), *picker]
        if "locked" in self.place.marks:
            return [hint("encryption", "Unlock"), *picker]
        rest = ["edit", "pin", "move", "mark", "show_source", "sort", "group"]
        back = [hint("back")] if self.place.kind else []
        return [*back, hint("search"), hint("new"), hint("forget"), hint("undo"), *picker, *map(hint, rest)]

    async def action_new(self) -> None:
        here = self.place.channel
        await new_note_form(self.desk, self.follow, channel=here.name if here and not here.archived else "").open()

    async def action_show_source(self) -> None:
        self._require_own(self.current().id)
        detail = self.desk.store.notes.detail(self.current().id)
        if not detail.sources:
            raise MnemoError("its source is gone" if detail.sources_gone else "this note did not come from a message")
        await self.desk.show_pane("sources", detail.sources[-1].ref)

    async def action_edit(self) -> None:
        note = self.current()
        self._require_own(note.id)
        require_active(note.id, note.state)
        if note.text == LOCKED:
            raise LockedError(f"channel {note.channel}")
        fields = [Field("text", note.text, long=True), Field("key", note.key or ""), Field("topic", note.topic)]

        seen = note.revision

        async def save(values: dict[str, str]) -> None:
            nonlocal seen
            edit = partial(self.desk.store.notes.edit, note.id, revision=seen, **changed(fields, values))
            try:
                await self.desk.change(edit)
            except EditedMeanwhileError as error:
                seen = self.desk.store.notes.get(note.id).revision
                raise MnemoError(f"{error}; save again to replace that") from None

        await Form(self.desk, f"Edit note {note.id}", fields, save).open()

    async def action_forget(self) -> None:
        if not self.rows.marks and self.current().state == State.FORGOTTEN:
            raise MnemoError(f"this is forgotten already; {self.desk.keymap.label('erase')} erases it for good")
        await self._change("Forgetting", self.desk.store.notes.forget, await self._own())

    async def action_restore(self) -> None:
        if not self.rows.marks and self.current().state == State.ACTIVE:
            raise MnemoError("only notes in Archived and Forgotten can be restored")
        await self._change("Restoring", self.desk.store.notes.restore, await self._own())

    async def action_pin(self) -> None:
        notes = self.desk.store.notes

        def pin(ids: list[int]) -> Outcome:
            return notes.pin(ids, not all(note.pinned for each in ids for note in notes.many([each])))

        await self._change("Pinning", pin, await self._own())

    async def action_renew(self) -> None:
        await self._change("Renewing", self.desk.store.notes.renew, await self._own(), lifetime)

    async def action_set_tier(self) -> None:
        ids = await self._own()
        [first] = self.desk.store.notes.many(ids[:1]) or [self.current()]
        named = plain(shorten(first.text, 200) if len(ids) == 1 else counted(len(ids), "note"), "bold")

        async def promote(tier: Tier) -> None:
            await self._change("Changing the tier", partial(self.desk.store.notes.promote, tier=tier), ids, lifetime)

        async def confirm() -> None:
            warning = plain("A permanent note cannot be edited, or given another tier. It can be forgotten or erased.")
            choices = [CANCEL, Choice(f"Make {counted(len(ids), 'note')} permanent", partial(promote, Tier.PERMANENT))]
            await Menu(self.desk, "Make it permanent?", paragraphs([named, warning]), choices).open()

        def choice(tier: Tier, about: str) -> Choice:
            run = confirm if tier == Tier.PERMANENT else partial(promote, tier)
            return Choice(tier, run, about, "in use" * (len(ids) == 1 and first.tier == tier))

        choices = [
            choice(Tier.MUTABLE, "kept as long as its channel says"),
            choice(Tier.PERMANENT, "never expires, and never changes"),
            choice(Tier.EPHEMERAL, f"kept for {EPHEMERAL_DAYS} days"),
        ]
        await Menu(self.desk, "Tier", named, choices).open()

    async def action_move(self) -> None:
        store = self.desk.store
        require_active(self.current().id, self.current().state)
        ids = await self._own()  # now, since the list may change while the picker is open

        async def move(name: str) -> None:
            await self._change("Moving", lambda ids: store.notes.move(ids, name), ids, lifetime)

        async def ask(name: str) -> None:
            encrypted, sealing = (
                {each.name for each in store.channels.all() if each.encrypted},
                store.vault.encrypts(name),
            )
            notes = await self.desk.read(partial(store.notes.many, ids)) if encrypted else []
            crossing = [note for note in notes if (note.channel in encrypted) != sealing]
            question = self.desk, counted(len(crossing), "note"), f"Move to {name}", partial(move, name)
            if not crossing:
                await move(name)
            elif sealing:
                await ask_to_encrypt(*question, *[SOURCES_STAY] * any(note.sources for note in crossing))
            else:
                await ask_to_decrypt(*question)

        await channel_picker(self.desk, f"Move {counted(len(ids), 'note')} to", ask).open()

    async def action_erase(self) -> None:
        store, ids = self.desk.store, await self._own()
        plan = await self.desk.read(partial(store.eraser.plan, ids))

        async def erase(with_sources: bool) -> None:
            await wait_for(self.desk, "Erasing", partial(self.desk.erase, self.take(ids), with_sources))

        quoted = [plain(shorten(note.text, 200), "bold") for note in store.notes.many(ids[:1]) if len(ids) == 1]
        warning = f"This removes the text from the store, its history and its backups{plan.stays}. It cannot be undone."
        choices = [CANCEL, Choice(f"Erase {plan.describe(False)}", partial(erase, False))]
        if plan.sources:
            warning += " The source messages hold the text too."
            choices.append(Choice(f"Erase {plan.describe(True)}", partial(erase, True), "with the sources"))
        await Menu(self.desk, "Erase for good?", paragraphs([*quoted, plain(warning)]), choices).open()

    async def action_on_chain(self) -> None:
        await (await self.desk.load("dialogs.onchain")).open_onchain(self.desk, self.rows.current)

    async def action_pick_family(self) -> None:
        notes = self.desk.store.notes

        def find(family: str) -> list[int]:
            return notes.ids(View(key=family)) + notes.ids(View(prefix=f"{family}-", order=Order.KEY))

        def choice(family: str, count: int) -> Choice:
            show = partial(self.show_notes, f"Keys {family}-…", partial(find, family), "memories")
            return Choice(family, show, counted(count, "note"))

        if not (families := await self.desk.read(notes.key_families)):
            raise MnemoError("no note has a key yet")
        await Picker(self.desk, "Key families", [choice(*family) for family in families.items()]).open()

    async def action_new_channel(self) -> None:
        forms = await self.desk.load("dialogs.channel")
        await forms.new_channel_form(self.desk, lambda made: self.visit(Place("", 0, channel=made))).open()

    async def action_edit_channel(self) -> None:
        forms = await self.desk.load("dialogs.channel")
        await forms.channel_form(self.desk, self._channel()).open()

    async def action_archive_channel(self) -> None:
        channel, channels = self._channel(), self.desk.store.channels
        doing, work = ("Restoring", channels.restore) if channel.archived else ("Archiving", channels.archive)
        await wait_for(self.desk, doing, partial(self.desk.change, partial(work, channel.name)))

    async def action_clear_channel(self) -> None:
        clear = partial(self.desk.store.channels.clear, self._channel().name)
        await wait_for(self.desk, "Forgetting", partial(self.desk.change, clear))

    def _channel(self) -> Channel:
        if self.place.channel is None:
            raise MnemoError(
                f"{self.place.name} is not a channel: go to one with {self.desk.keymap.label('pick_channel')}"
            )
        return self.place.channel

    def _require_own(self, note_id: int) -> None:
        if any(note.shared for note in self.desk.store.notes.many([note_id])):
            where = f"Agents ({self.desk.keymap.label('show_agents')})"
            raise MnemoError(f"note {note_id} is shared: administrators change it in {where}")

    async def _own(self) -> list[int]:
        ids = await self.desk.read(self.chosen) if self.rows.marks else self.chosen()
        self._require_own(ids[0] if ids else self.current().id)
        return ids

    async def _change(
        self,
        doing: str,
        work: Callable[[list[int]], Outcome],
        ids: list[int],
        about: Callable[[Desk, Outcome], str] | None = None,
    ) -> None:
        async def change() -> None:
            marks = set(self.rows.marks)
            try:
                await self.desk.change(partial(work, self.take(ids)), partial(about or _quote, self.desk))
            except MnemoError:
                self.rows.set_marks(marks)
                raise
            await self.find_again()  # before the next key, which acts on the row that is then under the cursor

        await (wait_for(self.desk, doing, change) if len(ids) > _MANY else change())


def _quote(desk: Desk, outcome: Outcome) -> str:
    notes = desk.store.notes.many(outcome.notes) if len(outcome.notes) == 1 else []
    return "".join(f": {shorten(note.text, 200)}" for note in notes)
