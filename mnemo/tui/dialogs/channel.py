"""The form for a channel's name and every one of its settings."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from textual.suggester import SuggestFromList

from mnemo.channel_file.values import SETTINGS, spelt_settings
from mnemo.core.errors import LockedError
from mnemo.core.model import Channel, Privacy
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.encrypting import SOURCES_STAY, ask_to_decrypt, ask_to_encrypt
from mnemo.tui.dialogs.form import Field, Form, changed
from mnemo.tui.dialogs.working import wait_for


def new_channel_form(desk: Desk, made: Callable[[Channel], Awaitable[object]]) -> Form:
    channels = desk.store.channels
    defaults = {setting.column: setting.default for setting in SETTINGS.values()}
    fields = _fields(replace(channels.all()[0], name="", **defaults), "Letters and digits, like garden or project-x")

    async def save(values: dict[str, str]) -> None:
        await desk.change(partial(channels.create, values["name"], **_settings(desk, fields, values)))
        await made(channels.get(values["name"]))

    return Form(desk, "New channel", fields, save)


def channel_form(desk: Desk, channel: Channel) -> Form:
    fields, agreed = _fields(channel, "Notes and rules follow a rename"), False

    async def agree() -> None:
        nonlocal agreed
        agreed = True
        await form.action_save()

    async def save(values: dict[str, str]) -> None:
        if "encryption" in changed(fields, values) and not agreed:  # the form stays open under the question
            what = f"all that is in {channel.name}"
            if channel.encrypted:
                await ask_to_decrypt(desk, what, "Decrypt it", agree)
            else:
                await ask_to_encrypt(desk, what, "Encrypt it", agree, SOURCES_STAY)
            return
        edit = partial(desk.store.channels.edit, channel.name, rename=changed(fields, values).get("name"))
        change = partial(desk.change, partial(edit, **_settings(desk, fields, values)))
        await wait_for(desk, f"Changing {channel.name}", change, lambda _: form.close())

    form = Form(desk, f"Channel {channel.name}", fields, save)
    return form


def _fields(channel: Channel, about_name: str) -> list[Field]:
    fields = [Field("name", channel.name, help=about_name)]
    for name, value in spelt_settings(channel).items():
        setting = SETTINGS[name]
        choices = {bool: ("true", "false"), Privacy: tuple(Privacy)}.get(type(setting.default), ())
        suggester = SuggestFromList(["forever"]) if name == "retention" else None
        fields.append(Field(name, value, "not set", suggester=suggester, choices=choices, help=setting.help))
    return fields


def _settings(desk: Desk, fields: list[Field], values: dict[str, str]) -> dict[str, str]:
    settings = changed(fields[1:], values)
    if settings.get("encryption") == "true" and not desk.store.vault.status().has_key:
        raise LockedError("encryption")  # the form then offers to make the key
    return settings
