"""The key of the encrypted channels: making it, unlocking and locking."""

from collections.abc import Callable
from functools import partial

from mnemo.core.errors import MnemoError
from mnemo.memory.vault import SHORTEST_PASSPHRASE
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dialogs.choosing import CLOSE, Menu
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice

Then = Callable[[], object] | None
_ONLY_KEYRING = "the system keyring alone"


def encryption_dialog(desk: Desk) -> Dialog:
    vault = desk.store.vault
    status = vault.status()
    if not (status.has_key and status.unlocked):
        return key_form(desk)
    how = desk.keymap.prose("To encrypt a channel, edit it with {edit_channel} in Memories.")
    choices = [
        Choice("Lock", partial(desk.change, vault.lock), "also takes it out of the keyring" * status.in_keyring),
        Choice("Change the passphrase…", lambda: _set_up_form(desk, "Change the passphrase", None).open()),
        CLOSE,
    ]
    return Menu(desk, "Encryption", paragraphs([plain(status.summary), how]), choices)


def key_form(desk: Desk, then: Then = None) -> Form:
    """Unlocks the key, or makes it if there is none."""
    vault = desk.store.vault
    status = vault.status()
    if not status.has_key:
        return _set_up_form(desk, "Make the key", then)

    async def unlock(values: dict[str, str]) -> None:
        await desk.change(partial(vault.unlock, values["passphrase"], values["keep_it"] != "until I quit"))

    fields = [
        Field("passphrase", secret=True),
        Field("keep_it", "until I quit", choices=("until I quit", "in the keyring, for my agents too")),
    ]
    explanation = ". ".join(filter(None, [status.summary, status.problem]))
    return Form(desk, "Unlock", fields, unlock, "Unlock", then, explanation)


def _set_up_form(desk: Desk, title: str, then: Then) -> Form:
    async def save(values: dict[str, str]) -> None:
        in_keyring = values["opened_by"] == _ONLY_KEYRING
        if in_keyring and values["passphrase"]:
            raise MnemoError("the keyring alone needs no passphrase: leave it empty, or choose the passphrase")
        if values["passphrase"] != values["again"]:
            raise MnemoError("the two passphrases differ")
        await desk.change(partial(desk.store.vault.set_up, None if in_keyring else values["passphrase"]))

    fields = [
        Field("passphrase", placeholder=f"At least {SHORTEST_PASSPHRASE} characters", secret=True),
        Field("again", secret=True),
        Field("opened_by", "the passphrase", choices=("the passphrase", _ONLY_KEYRING)),
    ]
    explanation = "One key opens all of your encrypted channels. If it is lost, nobody can read them again."
    return Form(desk, title, fields, save, then=then, explanation=explanation)
