"""The Memories pane: the browser, and the actions that change notes and channels."""

from functools import partial
from importlib import import_module

from rich.text import Text
from textual.suggester import SuggestFromList

from mnemo.core.errors import EditedMeanwhileError, MnemoError
from mnemo.core.model import Channel, Outcome, Privacy, State
from mnemo.core.retention import DEFAULT_DAYS, spell_retention
from mnemo.core.text import counted, shorten
from mnemo.memory.notes import require_active
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.dialogs.notes import channel_picker, lifetime, new_note_form
from mnemo.tui.panes.memories.browser import Browser
from mnemo.tui.panes.memories.places import Place
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice


class MemoriesPane(Browser):
    ACTION_GROUPS = ("memories", "channels", "marks", "list")
    ABOUT = (
        "The notes that your agents can use. * marks a pinned note, and § a permanent one. "
        "Forgetting can be undone; erasing cannot."
    )

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        picker = [hint("pick_channel"), hint("open")] if self.screen.has_class("-narrow") else []
        if self.place.state != State.ACTIVE:
            channel = [hint("archive_channel", "Restore channel")] if self.place.channel else []
            return [*channel, hint("restore"), hint("erase"), hint("undo"), *picker, hint("search"), hint("mark")]
        rest = ["edit", "pin", "move", "mark", "show_source", "sort", "group"]
        return [hint("search"), hint("new"), hint("forget"), hint("undo"), *picker, *map(hint, rest)]

    async def action_new(self) -> None:
        here = self.place.channel
        await new_note_form(self.desk, self.follow, channel=here.name if here and not here.archived else "").open()

    async def action_show_source(self) -> None:
        detail = self.desk.store.notes.detail(self.current().id)
        if not detail.sources:
            raise MnemoError("its source is gone" if detail.sources_gone else "this note did not come from a message")
        await self.desk.show_pane("sources", detail.sources[-1].ref)

    async def action_edit(self) -> None:
        note = self.current()
        require_active(note.id, note.state)
        fields = [Field("text", note.text, long=True), Field("key", note.key or ""), Field("topic", note.topic)]

        seen = note.revision

        async def save(values: dict[str, str]) -> None:
            nonlocal seen
            # Only what the person changed is written, so another process's edit of the rest is kept.
            changed = {field.name: values[field.name] for field in fields if values[field.name] != field.value}
            try:
                await self.desk.change(partial(self.desk.store.notes.edit, note.id, revision=seen, **changed))
            except EditedMeanwhileError as error:
                seen = self.desk.store.notes.get(note.id).revision
                raise MnemoError(f"{error}; save again to replace that") from None

        await Form(self.desk, f"Edit note {note.id}", fields, save).open()

    async def action_forget(self) -> None:
        if not self.rows.marks and self.current().state == State.FORGOTTEN:
            raise MnemoError(f"this is forgotten already; {self.desk.keymap.label('erase')} erases it for good")
        await self.desk.change(partial(self.desk.store.notes.forget, self.take(self.chosen())), self._quote)

    async def action_restore(self) -> None:
        if not self.rows.marks and self.current().state == State.ACTIVE:
            raise MnemoError("only notes in Archived and Forgotten can be restored")
        await self.desk.change(partial(self.desk.store.notes.restore, self.take(self.chosen())), self._quote)

    async def action_pin(self) -> None:
        notes, ids = self.desk.store.notes, self.take(self.chosen())
        await self.desk.change(lambda: notes.pin(ids, not all(note.pinned for note in notes.many(ids))), self._quote)

    async def action_move(self) -> None:
        store = self.desk.store
        require_active(self.current().id, self.current().state)
        # The notes are settled now: the list may change while the picker is open.
        ids = self.chosen()

        async def move(name: str) -> None:
            await self.desk.change(partial(store.notes.move, self.take(ids), name), partial(lifetime, self.desk))

        await channel_picker(self.desk, f"Move {counted(len(ids), 'note')} to", move).open()

    async def action_erase(self) -> None:
        store, ids = self.desk.store, self.chosen()
        plan = await self.desk.read(partial(store.eraser.plan, ids))

        async def erase(with_sources: bool) -> None:
            await self.desk.erase(self.take(ids), with_sources)

        quoted = [plain(shorten(note.text, 200), "bold") for note in store.notes.many(ids[:1]) if len(ids) == 1]
        warning = f"This removes the text from the store, its history and its backups{plan.stays}. It cannot be undone."
        choices = [CANCEL, Choice(f"Erase {plan.describe(False)}", partial(erase, False))]
        if plan.sources:
            warning += " The source messages hold the text too."
            choices.append(Choice(f"Erase {plan.describe(True)}", partial(erase, True), "with the sources"))
        await Menu(self.desk, "Erase for good?", paragraphs([*quoted, plain(warning)]), choices).open()

    async def action_on_chain(self) -> None:
        await import_module("mnemo.tui.dialogs.onchain").open_onchain(self.desk, self.rows.current)

    async def action_new_channel(self) -> None:
        channels = self.desk.store.channels

        async def save(values: dict[str, str]) -> None:
            await self.desk.change(partial(channels.create, **values))
            await self.visit(Place("", 0, channel=channels.get(values["name"])))

        await Form(self.desk, "New channel", _channel_fields(None), save).open()

    async def action_edit_channel(self) -> None:
        channel = self._channel()

        async def save(values: dict[str, str]) -> None:
            await self.desk.change(
                partial(self.desk.store.channels.edit, channel.name, rename=values.pop("name"), **values)
            )

        await Form(self.desk, f"Channel {channel.name}", _channel_fields(channel), save).open()

    async def action_archive_channel(self) -> None:
        channel, channels = self._channel(), self.desk.store.channels
        await self.desk.change(partial(channels.restore if channel.archived else channels.archive, channel.name))
        self.post_message(self.HintsChanged())

    async def action_clear_channel(self) -> None:
        await self.desk.change(partial(self.desk.store.channels.clear, self._channel().name))

    def _channel(self) -> Channel:
        if self.place.channel is None:
            raise MnemoError(
                f"{self.place.name} is not a channel: go to one with {self.desk.keymap.label('pick_channel')}"
            )
        return self.place.channel

    def _quote(self, outcome: Outcome) -> str:
        notes = self.desk.store.notes.many(outcome.notes) if len(outcome.notes) == 1 else []
        return "".join(f": {shorten(note.text, 200)}" for note in notes)


def _channel_fields(channel: Channel | None) -> list[Field]:
    retention = spell_retention(channel.retention_days if channel else DEFAULT_DAYS)
    privacy = channel.privacy if channel else Privacy.NORMAL
    return [
        Field("name", channel.name if channel else ""),
        Field("description", channel.description if channel else "", "Optional"),
        Field(
            "keywords", ", ".join(channel.keywords) if channel else "", "Notes with these words go here: one, another"
        ),
        Field("retention", retention, "Like 7d, 12w, 1y or forever", suggester=SuggestFromList(["forever"])),
        Field("privacy", privacy, "normal, or private to keep it out of search", suggester=SuggestFromList(Privacy)),
    ]
