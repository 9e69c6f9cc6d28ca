"""Bringing over what another assistant remembers: copy a prompt, and paste the answer."""

from collections.abc import Awaitable, Callable

from rich.text import Text
from textual import events

from mnemo.importers.report import ImportReport
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.text import plain


class PastePrompt(Reader):
    ACTION_GROUPS = ("list", "text", "app")

    def __init__(self, desk: Desk, imported: Callable[[ImportReport], Awaitable[None]]) -> None:
        self._prompt, self._imported = desk.store.imports.PROMPT, imported
        first = plain("Give this prompt to the assistant that knows you, and copy its answer.\n", "heading")
        super().__init__(desk, "Import from another assistant", first, plain(self._prompt))

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        return [hint("copy", "Copy the prompt"), hint("open", "Paste the answer"), hint("back", "Cancel")]

    def action_copy(self) -> None:
        self.copy(self._prompt)

    def on_paste(self, event: events.Paste) -> None:
        self.app.call_later(self.action_open, "\n".join(event.text.splitlines()))

    async def action_open(self, pasted: str = "") -> None:
        desk, reports = self.desk, list[ImportReport]()

        async def save(values: dict[str, str]) -> None:
            reports.append(await desk.write(lambda: desk.store.imports.paste(values["answer"])))

        await self.close()
        fields = [Field("answer", pasted, placeholder="Paste it here: one fact a line", long=True)]
        await Form(desk, "Paste the answer", fields, save, "Import", lambda: self._imported(reports[0])).open()
