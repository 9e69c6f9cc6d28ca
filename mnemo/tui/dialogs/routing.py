"""Where new text goes: trying a text out, and choosing the active channel."""

from functools import cached_property, partial

from rich.console import RenderableType
from rich.text import Text

from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.asking import LiveAsking
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.text_panel import facts_table

_ORDER = "A text goes to the first that fits: the active channel, a rule, a keyword, its git project, the default."


class RoutingTester(LiveAsking):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Where would it go?", "Type a note; nothing is saved")

    def answer(self, text: str) -> list[RenderableType]:
        if not text.strip():
            return [plain(_ORDER, "muted"), *self._conflicts]
        routing = self.desk.store.routing.test(text)
        parts: list[RenderableType] = [plain(routing.summary, "warning" if routing.refusal else "success")]
        if routing.keywords:
            found = [(channel, ", ".join(words)) for channel, words in routing.keywords.items()]
            parts += [Text(), plain("Keywords in it, the strongest first", "heading"), facts_table(found)]
        return [*parts, *self._conflicts]

    @cached_property
    def _conflicts(self) -> list[RenderableType]:
        conflicts = self.desk.store.routing.conflicts()
        rows = [(word, f"{winner} wins over {', '.join(others)}") for word, (winner, *others) in conflicts.items()]
        found = facts_table(rows) if rows else plain("None: each keyword leads to one channel.", "muted")
        return [Text(), plain("Keyword conflicts", "heading"), found]


def active_channel_picker(desk: Desk) -> Picker:
    channels = desk.store.channels
    active = channels.active()

    def choice(label: str, name: str | None, about: str) -> Choice:
        in_use = name == (active.name if active else None)
        return Choice(label, partial(desk.change, partial(channels.use, name)), about, "in use" * in_use)

    named = [choice(each.name, each.name, each.description) for each in channels.all() if not each.archived]
    return Picker(desk, "Send new text to", [choice("auto", None, "Route each text by its content"), *named])
