"""The command line: the @memory and @channel commands that also work in a conversation."""

import re
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.suggester import SuggestFromList

from mnemo.commands import Command, Reply, parse, run
from mnemo.commands.running import HELP
from mnemo.core.errors import MnemoError
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.asking import Asking
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.working import work_on
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.text_panel import facts_table

_VERBS = ("search ", "stats", "export ", "delete ", "clear ", "pause", "resume", "run ")


class CommandLine(Asking):
    ACTION_GROUPS = ("list", "text", "app")

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Command line", "@memory or @channel")
        store = desk.store
        names = [channel.name for channel in store.channels.all() if not channel.archived]
        words = [f"@memory:{word}" for word in (*_VERBS, *names, *store.saved_recalls())]
        self.field.suggester = SuggestFromList(["@memory ", *words, *(f"@channel:{each}" for each in ["auto", *names])])
        self._reply = Reply("")

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        return [hint("open", "Run"), hint("next_panel", "Complete"), hint("copy", "Copy the answer"), *super().hints()]

    async def open(self) -> None:
        self.panel.show(_usage())
        await super().open()
        self._start_again()

    async def action_open(self) -> None:
        typed = self.field.value.strip()
        typed = typed[1:] if typed.startswith("@@") else typed  # the field starts with an @ of its own
        read = partial(self.desk.read, lambda: parse(typed, self.desk.store) or parse(typed[1:], self.desk.store))
        if (command := await read()) is None:
            raise MnemoError("a command starts with @memory or @channel, or is the name of a saved recall")
        await self._run(typed, command, confirmed=False)

    def action_next_panel(self) -> None:
        """Takes the suggestion, as in a shell."""
        self.field.action_cursor_right()

    def action_copy(self) -> None:
        if not self._reply.text:
            raise MnemoError("there is no answer yet")
        self.copy(self._reply.text)

    async def _run(self, typed: str, command: Command, confirmed: bool) -> None:
        async def show(reply: Reply) -> None:
            if reply.question:
                choices = [CANCEL, Choice("Do it", partial(self._run, typed, command, True))]
                await Menu(self.desk, typed, plain(reply.question), choices).open()
                return
            self._reply = reply
            self.desk.done("" if reply.prompt or "\n" in reply.text else reply.text, reply.change)
            self.panel.show(plain(typed, "heading"), _usage() if reply.text == HELP else plain(reply.text))
            self._start_again()

        await work_on(
            self.desk, "Running the command", lambda _: run(self.desk.store, command, confirmed=confirmed), show
        )

    def _start_again(self) -> None:
        self.field.value, self.field.cursor_position = "@", 1


def _usage() -> RenderableType:
    lines = (re.split(" {2,}", line, maxsplit=1) for line in HELP.splitlines())
    return facts_table([(command, plain(about, "muted")) for command, about in lines], label_style="")
