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


def new_channel_form(desk: Desk, made: Callable[[Channel], Awaitable[object]]) -> Form:
    channels = desk.store.channels
    defaults = {setting.column: setting.default for setting in SETTINGS.values()}
    fields = _fields(replace(channels.all()[0], name="", **defaults))

    async def save(values: dict[str, str]) -> None:
        await desk.change(partial(channels.create, values["name"], **_settings(desk, fields, values)))
        await made(channels.get(values["name"]))

    return Form(desk, "New channel", fields, save)


def channel_form(desk: Desk, channel: Channel) -> Form:
    fields, agreed = _fields(channel), False

    async def agree() -> None:
        nonlocal agreed
        agreed = True
        await form.action_save()

    async def save(values: dict[str, str]) -> None:
        if "encryption" in changed(fields, values) and not agreed:  # the form stays open under the question
            if channel.encrypted:
                await ask_to_decrypt(desk, channel.name, agree)
            else:
                await ask_to_encrypt(desk, f"all that is in {channel.name}", "Encrypt it", agree, SOURCES_STAY)
            return
        edit = partial(desk.store.channels.edit, channel.name, rename=changed(fields, values).get("name"))
        await desk.change(partial(edit, **_settings(desk, fields, values)))

    form = Form(desk, f"Channel {channel.name}", fields, save)
    return form


def _fields(channel: Channel) -> list[Field]:
    fields = [Field("name", channel.name, help="Notes and rules follow a rename")]
    for name, value in spelt_settings(channel).items():
        setting = SETTINGS[name]
        choices = {bool: ("true", "false"), Privacy: tuple(Privacy)}.get(type(setting.default), ())
        suggester = SuggestFromList(["forever"]) if name == "retention" else None
        fields.append(Field(name, value, suggester=suggester, choices=choices, help=setting.help))
    return fields


def _settings(desk: Desk, fields: list[Field], values: dict[str, str]) -> dict[str, str]:
    settings = changed(fields[1:], values)
    if settings.get("encryption") == "true" and not desk.store.vault.status().has_key:
        raise LockedError("encryption")  # the form then offers to make the key
    return settings
