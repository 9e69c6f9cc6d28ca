"""The app: themes, dialogs that belong to no pane, and keeping up with the store."""

from functools import partial
from typing import TYPE_CHECKING

from mnemo.core.errors import MnemoError
from mnemo.store import Store
from mnemo.tui.actions import ACTIONS
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.dialogs.help import help_dialog, palette
from mnemo.tui.dispatch import ActionApp
from mnemo.tui.main_screen import MainScreen
from mnemo.tui.preferences import load_preferences
from mnemo.tui.upkeep import Upkeep
from mnemo.tui.widgets.chooser import Choice

if TYPE_CHECKING:
    from mnemo.tui.dialogs.importing import ImportFlow

OPEN_DEMO = "demo"  # what the app returns when the person asks for the demo
WATCH_SECONDS = 0.25


class MnemoApp(ActionApp):
    ACTION_GROUPS = ("app",)
    TITLE = "mnemo"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours is made from the action table

    def __init__(self, store: Store, demo: bool = False, background: bool = False) -> None:
        """With `background`, due work such as distilling and embedding is done while the app is open."""
        super().__init__()
        self.animation_level = "none"
        self.failure: MnemoError | None = None
        self._store = store
        self._preferences = load_preferences(store.home)
        self.keymap = self._preferences.keymap
        self._main = MainScreen(store, self.keymap, demo)
        self.desk = self._main.desk
        self._upkeep = Upkeep(self._main) if background else None
        for theme in self._preferences.themes.values():
            self.register_theme(theme.for_textual())
        self._use_theme(self._preferences.theme)

    def get_default_screen(self) -> MainScreen:
        return self._main

    def on_mount(self) -> None:
        self.call_next(self._main.reload)
        self.call_after_refresh(self._settle_in)

    def on_unmount(self) -> None:
        self.desk.close()
        if self._upkeep:
            self._upkeep.stop()

    async def action_import_files(self) -> None:
        await self._import_flow().start()

    async def action_try_recall(self) -> None:
        from mnemo.tui.dialogs.recall import RecallPreview

        await RecallPreview(self.desk).open()

    async def action_help(self) -> None:
        title = ACTIONS[f"show_{self._main.pane_name}"].label
        await help_dialog(self, self.desk, title, self._main.pane.ABOUT).open()

    async def action_palette(self) -> None:
        await palette(self, self.desk, self._theme_choices("Theme: ")).open()

    async def action_theme(self) -> None:
        await Picker(self.desk, "Theme", self._theme_choices("")).open()

    def refuse(self, reason: str | None) -> None:
        if reason or self._main.is_active:
            self._main.warn(reason)

    def _theme_choices(self, prefix: str) -> list[Choice]:
        def choose(name: str) -> None:
            self._use_theme(name)
            self._store.settings.save(theme=name)

        names = self._preferences.themes
        return [Choice(prefix + name, partial(choose, name), "in use" if name == self.theme else "") for name in names]

    def _use_theme(self, name: str) -> None:
        self.console.push_theme(self._preferences.themes[name].for_rich())
        self.theme = name

    def _import_flow(self) -> "ImportFlow":
        from mnemo.tui.dialogs.importing import ImportFlow

        return ImportFlow(self.desk)

    async def _settle_in(self) -> None:
        """What can wait until the first screen is painted."""
        if problems := self._preferences.problems:
            self.refuse("\n".join(f"{problem} (left out for now)" for problem in problems))
        self.set_interval(WATCH_SECONDS, partial(self.call_later, self._main.reload_if_changed))
        if self._upkeep:
            self._upkeep.start()
        if self._store.is_empty():
            await self._import_flow().welcome(partial(self.exit, OPEN_DEMO))

    def _handle_exception(self, error: Exception) -> None:
        """A store that fails while it is being drawn ends the app with one line, not a traceback."""
        cause = getattr(error, "error", error)  # a worker wraps what it caught
        if isinstance(cause, MnemoError):
            self.failure = cause
            self.exit(return_code=1)
        else:
            super()._handle_exception(error)
