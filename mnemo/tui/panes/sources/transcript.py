"""One conversation, with a cursor on one of its messages. Only the messages near the cursor are fetched."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events

from mnemo.core import phrases
from mnemo.core.model import Message
from mnemo.core.refs import message_id
from mnemo.core.text import counted
from mnemo.store import Store
from mnemo.tui.text import plain
from mnemo.tui.widgets.text_panel import TextPanel

_BEFORE, _AFTER = 2, 12
_OWN_CHARS, _OTHER_CHARS = 3_000, 320


class Transcript(TextPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(id="transcript")
        self._store = store
        self._ids: list[int] = []
        self._place = 0
        self._words: Sequence[str] = ()
        self._remarks: dict[str, str] = {}
        self._shown: list[Text] = []
        self.current: Message | None = None

    def open(self, ref: str | None, words: Sequence[str] = (), remarks: dict[str, str] | None = None) -> None:
        """Goes to a message, or to the start of a conversation. `words` are picked out, and `remarks` are by ref."""
        self._ids = self._store.conversations.message_ids(ref) if ref else []
        self._words, self._remarks = words, remarks or {}
        self._go(self._ids.index(message_id(ref)) if ref and ref.startswith("message") else 0)

    def action_down(self) -> None:
        self._go(self._place + 1)

    def action_up(self) -> None:
        self._go(self._place - 1)

    def action_page_down(self) -> None:
        self._go(self._place + _AFTER // 2)

    def action_page_up(self) -> None:
        self._go(self._place - _AFTER // 2)

    def action_top(self) -> None:
        self._go(0)

    def action_bottom(self) -> None:
        self._go(len(self._ids))

    def on_click(self, event: events.Click) -> None:
        if (clicked := event.style.meta.get("message")) in self._ids:
            self._go(self._ids.index(clicked))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        if self.scroll_offset.y >= self.max_scroll_y:
            self.action_down()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        if self.scroll_offset.y == 0:
            self.action_up()

    def _go(self, place: int) -> None:
        self._place = place = max(0, min(place, len(self._ids) - 1))
        first = max(0, place - _BEFORE)
        messages = self._store.conversations.messages(self._ids[first : place + _AFTER])
        self.current = next((each for each in messages if message_id(each.ref) == self._ids[place]), None)
        self.border_title = plain(phrases.conversation_name(self.current) if self.current else "Conversation")
        self.border_subtitle = f"{place + 1:,} of {len(self._ids):,}" if self.current else ""
        parts = list(map(self._draw, messages))
        if parts != self._shown:
            self._shown = parts
            roomy = self.size.height > 16 or sum(len(part) for part in parts[: place - first]) < 200
            self.show(*parts, start=0 if roomy else place - first)

    def _draw(self, message: Message) -> Text:
        chosen = message is self.current
        head = plain(f"{'› ' * chosen}{phrases.speaker(message)}", "heading" if chosen else "bold")
        head += plain(f"  {phrases.when(message)}", "muted")
        if notes := self._store.conversations.notes_from(message.ref):
            head += plain(f"  ◆ {f'note {notes[0].id}' if len(notes) == 1 else counted(len(notes), 'note')}", "accent")
        length = _OWN_CHARS if chosen else _OTHER_CHARS
        words = plain(phrases.excerpt(message.text, " ".join(self._words), length), "" if chosen else "muted")
        if self._words:
            words.highlight_words(self._words, "match", case_sensitive=False)
        remark = plain(f"\n{self._remarks[message.ref]}", "muted") if chosen and message.ref in self._remarks else ""
        text = head + "\n" + words + remark + "\n"
        text.stylize(Style(meta={"message": message_id(message.ref)}))
        return text
