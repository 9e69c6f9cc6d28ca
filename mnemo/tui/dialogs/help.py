"""Help and the command palette: two views of the actions that the focus offers."""

from collections.abc import Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from mnemo.tui.actions import ACTIONS, GROUP_TITLES, Action
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.dispatch import ActionApp
from mnemo.tui.text import plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.text_panel import facts_table


def help_dialog(app: ActionApp, desk: Desk, title: str, about: str) -> Reader:
    actions = _offered(app)
    width = max(len(desk.keymap.labels(action.name)) for action in actions)
    parts: list[RenderableType] = [plain(about)]
    for group, heading in GROUP_TITLES.items():
        rows = [
            (desk.keymap.labels(action.name).ljust(width), action.help) for action in actions if action.group == group
        ]
        if rows:
            parts += [Text(), plain(heading, "heading"), facts_table(rows, "key")]
    return Reader(desk, f"Help: {title}", *parts, long=True)


def palette(app: ActionApp, desk: Desk, extra: Sequence[Choice]) -> Picker:
    commands = [
        Choice(action.label, partial(app.perform, action.name), action.help, desk.keymap.label(action.name))
        for action in _offered(app)
        if action.group != "list" and not action.while_typing
    ]
    return Picker(desk, "Commands", [*commands, *extra])


def _offered(app: ActionApp) -> list[Action]:
    return [action for action in ACTIONS.values() if app.handler(action)]
