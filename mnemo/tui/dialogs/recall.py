"""Type a prompt, and see exactly what an agent would be given for it."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from mnemo.core.refs import kind_of, message_id, parse_id
from mnemo.core.text import shorten
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.text import plain
from mnemo.tui.widgets.text_panel import TextPanel, facts_table

_MISSES_SHOWN = 6


class RecallPreview(Dialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "What would an agent be given?")
        self._prompt = Input(placeholder="Type a prompt", compact=True)
        self._panel = TextPanel()
        self._panel.can_focus = False

    def body(self) -> Iterable[Widget]:
        return [self._prompt, self._panel]

    def hints(self) -> list[Text]:
        return [self.desk.hint("down", "Scroll"), *super().hints()]

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        show: Callable[[], Awaitable[None]] = self._show
        self.run_worker(show, exclusive=True)

    def action_down(self) -> None:
        self._panel.action_down()

    def action_up(self) -> None:
        self._panel.action_up()

    async def _show(self) -> None:
        self._panel.show(*await self.desk.read(partial(self._describe, self._prompt.value)))

    def _describe(self, prompt: str) -> list[RenderableType]:
        store = self.desk.store
        recalled = store.recall(prompt, preview=True)
        used = f"about {recalled.tokens:,} of {store.settings.current.recall_budget:,} tokens"
        parts: list[RenderableType] = [plain(f"{used}; {store.meaning.status().summary}", "muted"), Text()]
        parts.append(plain(recalled.context or "Nothing: no note is pinned, and nothing is relevant."))
        misses = [(ref, f"{why}: {self._quote(ref)}") for ref, why in list(recalled.left_out.items())[:_MISSES_SHOWN]]
        for heading, reasons in [("Why", list(recalled.why.items())), ("Left out", misses)]:
            if reasons:
                parts += [Text(), plain(heading, "heading"), facts_table(reasons)]
        return parts

    def _quote(self, ref: str) -> str:
        store = self.desk.store
        if kind_of(ref) == "note":
            return "".join(shorten(note.text, 80) for note in store.notes.many([parse_id(ref, "note")]))
        return "".join(shorten(message.text, 80) for message in store.conversations.messages([message_id(ref)]))
