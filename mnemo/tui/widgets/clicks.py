"""Text that runs an action when it is clicked."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text
from textual.events import Click
from textual.message import Message


@dataclass
class Clicked(Message):
    action: str
    on_row: bool = False  # it is meant for the row under the cursor, whatever is marked


def clickable(text: Text, action: str) -> Text:
    text.stylize(Style(meta={"action": action}))
    return text


def clicked_action(event: Click) -> str | None:
    action: str | None = event.style.meta.get("action")
    return action
