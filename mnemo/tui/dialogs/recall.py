"""Type a prompt, and see exactly what an agent would be given for it."""

from rich.console import RenderableType
from rich.text import Text

from mnemo.core.refs import kind_of, message_id, parse_id
from mnemo.core.text import shorten
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.asking import LiveAsking
from mnemo.tui.text import plain
from mnemo.tui.widgets.text_panel import facts_table

_MISSES_SHOWN = 6


class RecallPreview(LiveAsking):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "What would an agent be given?", "Type a prompt")

    def answer(self, text: str) -> list[RenderableType]:
        store = self.desk.store
        recalled = store.recall(text, preview=True)
        used = f"about {recalled.tokens:,} of {store.settings.current.recall_budget:,} tokens"
        parts: list[RenderableType] = [plain(f"{used}; {store.meaning.status().summary}", "muted"), Text()]
        why_nothing = store.why_off() or "no note is pinned, and nothing is relevant"
        parts.append(plain(recalled.context or f"Nothing: {why_nothing}."))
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
