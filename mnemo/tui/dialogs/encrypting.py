"""Asks before text is encrypted, since undo does not bring back what that removes, and before it is decrypted."""

from collections.abc import Awaitable, Callable

from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice

Agreed = Callable[[], Awaitable[object]]
SOURCES_STAY = "A note's source messages stay in the clear, unless their conversation is moved there too."
_COST = (
    "So that no readable copy stays, all backups are replaced by one fresh backup, and the proposals about that text "
    "are dropped. Undo brings back neither."
)


async def ask_to_encrypt(desk: Desk, what: str, label: str, run: Agreed, *more: str) -> None:
    if desk.store.agents.get(desk.store.agent).shared_notes:
        more = (*more, "A copy that was shared stays readable, until an administrator erases it.")
    question = paragraphs([plain(f"This encrypts {what}.", "bold"), plain(_COST), *map(plain, more)])
    await Menu(desk, "Encrypt it?", question, [CANCEL, Choice(label, run)]).open()


async def ask_to_decrypt(desk: Desk, what: str, label: str, run: Agreed) -> None:
    warning = "It will be stored in the clear, here and in later backups, and can be read without the passphrase."
    question = paragraphs([plain(f"This decrypts {what}.", "bold"), plain(warning)])
    await Menu(desk, "Decrypt it?", question, [CANCEL, Choice(label, run)]).open()
