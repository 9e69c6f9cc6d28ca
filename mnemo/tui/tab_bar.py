"""The top line: the tabs, and how the memory stands. It gets denser as the terminal gets narrower."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from mnemo.tui.actions import ACTIONS
from mnemo.tui.keymap import Keymap
from mnemo.tui.text import plain
from mnemo.tui.widgets.clicks import clickable
from mnemo.tui.widgets.line import Line


class TabBar(Line):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__(id="tabs")
        self._keymap = keymap
        self._panes: Sequence[str] = ()
        self._current, self._waiting = "", 0
        self._badges: Sequence[Text] = ()

    def show_tabs(self, panes: Sequence[str], current: str, waiting: int, badges: Sequence[Text]) -> None:
        """The badges are always shown whole: the tabs give way."""
        if (panes, current, waiting, badges) != (self._panes, self._current, self._waiting, self._badges):
            self._panes, self._current, self._waiting, self._badges = panes, current, waiting, badges
            self.on_resize()

    def on_resize(self) -> None:
        right = plain(" · ", "muted").join(self._badges)
        room = self.size.width - right.cell_len - 1
        for tabs in self._layouts():
            if tabs.cell_len <= room:
                break
        self.show(tabs, right=right)

    def _layouts(self) -> Iterator[Text]:
        """The roomiest first."""
        padded = Text().join(self._tab(name, True, " ") for name in self._panes)
        yield plain("mnemo ", "heading") + padded
        for named in (True, False):
            yield Text(" ").join(self._tab(name, named, "") for name in self._panes)

    def _tab(self, name: str, named: bool, padding: str) -> Text:
        action, current = f"show_{name}", name == self._current
        label = ACTIONS[action].label if named or current else ""
        if name == "review" and self._waiting:
            label += f"{padding}({self._waiting:,})"
        gap = " " if padding or current else ""
        key = plain(self._keymap.label(action) + gap, "key")
        tab = Text.assemble(padding, key, plain(label, "bold underline" if current else ""), padding)
        if current:
            tab.stylize("cursor")
        return clickable(tab, action)
