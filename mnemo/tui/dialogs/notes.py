"""Dialogs on notes and channels that several panes open."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from mnemo.core import phrases
from mnemo.core.errors import NotFoundError
from mnemo.core.model import Channel, Outcome, Privacy
from mnemo.core.retention import spell_retention
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.dialogs.fields import channel_field
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.widgets.chooser import Choice


def new_note_form(
    desk: Desk, saved: Callable[[int], object], text: str = "", channel: str = "", sources: Sequence[str] = ()
) -> Form:
    async def save(values: dict[str, str]) -> None:
        named = values.pop("channel").strip() or None
        work = partial(desk.store.notes.save, channel=named, pin=False, sources=sources, **values)
        saved((await desk.change(work, partial(lifetime, desk))).notes[0])

    fields = [
        Field("text", text, "What should be remembered?", long=True),
        channel_field(desk.store, channel, "Optional: mnemo picks one"),
        Field("key", placeholder="Optional: saving with a known key revises that note"),
        Field("topic", placeholder="Optional: mnemo picks one"),
    ]
    return Form(desk, f"New note from {sources[0]}" if sources else "New note", fields, save)


def channel_picker(desk: Desk, title: str, chosen: Callable[[str], Awaitable[object]]) -> Picker:
    choices = [
        Choice(
            each.name, partial(chosen, each.name), f"keeps notes {spell_retention(each.retention_days)}, {guard(each)}"
        )
        for each in desk.store.channels.all()
        if not each.archived
    ]
    return Picker(desk, title, choices, lambda name: Choice(name, partial(chosen, name), about_typed(desk, name)))


def about_typed(desk: Desk, name: str) -> str:
    """What a name that is not on offer stands for: it may be another spelling, or an archived channel."""
    try:
        channel = desk.store.channels.get(name)
    except NotFoundError:
        return "a new channel"
    return f"the {'archived ' * channel.archived}channel {channel.name}"


def guard(channel: Channel) -> str:
    marks = ["encrypted"] * channel.encrypted + ["private"] * (channel.privacy == Privacy.PRIVATE)
    return ", ".join(marks) or channel.privacy


def lifetime(desk: Desk, outcome: Outcome) -> str:
    notes = desk.store.notes.many(outcome.notes) if len(outcome.notes) == 1 else []
    return "".join(f"; it {phrases.lifetime(note)}" for note in notes)
