"""The backups: making one, and going back to one."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from mnemo.core import phrases
from mnemo.memory.backups import Restored, list_backups, restore_backup
from mnemo.tui.desk import Desk, Reopen
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.listing import ListDialog
from mnemo.tui.dialogs.working import Job, work_on
from mnemo.tui.text import cell, paragraphs, plain
from mnemo.tui.widgets.chooser import Choice

if TYPE_CHECKING:
    from mnemo.db.backups import Backup

_COVERS = "every agent's and user's notes and conversations"


class Backups(ListDialog["Backup"]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Backups")
        self.rows.empty = desk.keymap.prose("There is no backup yet. {run_now} makes one.")

    def hints(self) -> list[Text]:
        return [self.desk.hint("run_now", "Back up now"), self.desk.hint("open", "Restore"), *super().hints()]

    def load(self) -> Sequence["Backup"]:
        return list_backups(self.desk.store.home)

    def draw(self, item: "Backup", width: int) -> Text:
        size = cell(f"{item.bytes / 1e6:,.1f} MB", 12, "muted", right=True)
        return cell(phrases.local_time(item.time), 18) + cell(item.name, width - 30, "muted") + size

    def describe(self, item: "Backup") -> list[RenderableType]:
        holds = f"It holds {_COVERS}, but for channels with backup switched off. Markdown files are not in it."
        return [plain(item.name, "bold"), plain(holds, "muted")]

    async def action_run_now(self) -> None:
        async def made(name: str) -> None:
            self.desk.say(plain(f"Made the backup {name}"))
            await self.reload()
            self.rows.action_top()

        await work_on(self.desk, "Backing up", lambda _: self.desk.store.back_up(), made)

    async def action_open(self) -> None:
        self.desk.store.require_admin()
        backup = self.current()
        warning = (
            f"This replaces {_COVERS} with those of {phrases.local_time(backup.time)}. "
            "The store as it is now is kept as another backup. "
            "channels.yaml and the Markdown files (the soul, profiles and memory files) are not restored."
        )
        restore = partial(work_on, self.desk, "Restoring", partial(self._restore, backup), self._reopen)
        question = paragraphs([plain(backup.name, "bold"), plain(warning)])
        await Menu(self.desk, "Restore this backup?", question, [CANCEL, Choice("Restore it", restore)]).open()

    def _restore(self, backup: "Backup", _: Job) -> Restored:
        self.desk.closing = True  # nothing reads the store from here on: it may no longer hold this agent, or this key
        try:
            return restore_backup(self.desk.store.home, backup.name)
        except BaseException:
            self.desk.closing = False
            raise

    def _reopen(self, restored: Restored) -> None:
        self.app.exit(Reopen(self.desk.store.agent, restored.summary))
