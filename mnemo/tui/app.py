"""The app: themes, dialogs that belong to no pane, and keeping up with the store."""

from collections.abc import Callable
from functools import partial, partialmethod

from textual import events

from mnemo.core.errors import MnemoError
from mnemo.store import Store
from mnemo.tui.actions import ACTIONS
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dialogs.choosing import Picker
from mnemo.tui.dialogs.help import help_dialog, palette
from mnemo.tui.dispatch import ActionApp
from mnemo.tui.garbage import Collector
from mnemo.tui.main_screen import MainScreen
from mnemo.tui.preferences import load_preferences
from mnemo.tui.text import plain
from mnemo.tui.upkeep import Upkeep
from mnemo.tui.widgets.chooser import Choice

OPEN_DEMO = "demo"  # what the app returns when the person asks for the demo
WATCH_SECONDS = 0.25


class MnemoApp(ActionApp):
    ACTION_GROUPS = ("app",)
    TITLE = "mnemo"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours is made from the action table

    def __init__(self, store: Store, demo: bool = False, background: bool = False, news: str = "") -> None:
        """With `background`, due work such as distilling and embedding is done while the app is open."""
        super().__init__()
        self.animation_level = "none"
        self.failure: MnemoError | None = None
        self.collector = Collector()
        self._store, self._news = store, news
        self._preferences = load_preferences(store.home)
        self.keymap = self._preferences.keymap
        self._main = MainScreen(store, self.keymap, demo)
        self.desk = self._main.desk
        self._upkeep = Upkeep(self._main) if background else None
        self._looks = (store.settings.current.theme, store.settings.current.keys)
        self._use_preferred_theme()

    def get_default_screen(self) -> MainScreen:
        return self._main

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent):
            self.collector.note_input()
        await super().on_event(event)

    def on_mount(self) -> None:
        self.call_next(self._main.reload)
        self.call_after_refresh(self._settle_in)

    def on_unmount(self) -> None:
        self.desk.close()
        if self._upkeep:
            self._upkeep.stop()

    async def action_import_files(self) -> None:
        await (await self.desk.load("dialogs.importing")).ImportFlow(self.desk).start()

    async def offer_key(self, then: Callable[[], object] | None = None) -> None:
        await (await self.desk.load("dialogs.vault")).key_form(self.desk, then).open()

    async def _open(self, module: str, dialog: str) -> None:
        await getattr(await self.desk.load(f"dialogs.{module}"), dialog)(self.desk).open()

    action_export = partialmethod(_open, "exporting", "export_form")
    action_recent_changes = partialmethod(_open, "changes", "RecentChanges")
    action_command_line = partialmethod(_open, "command_line", "CommandLine")
    action_use_channel = partialmethod(_open, "routing", "active_channel_picker")
    action_try_routing = partialmethod(_open, "routing", "RoutingTester")
    action_consolidation = partialmethod(_open, "consolidation", "LastConsolidation")
    action_encryption = partialmethod(_open, "vault", "encryption_dialog")
    action_backups = partialmethod(_open, "backups", "Backups")
    action_settings = partialmethod(_open, "settings", "SettingsList")
    action_try_recall = partialmethod(_open, "recall", "RecallPreview")

    async def action_help(self) -> None:
        title = ACTIONS[f"show_{self._main.pane_name}"].label
        await help_dialog(self, self.desk, title, self._main.pane.ABOUT).open()

    async def action_palette(self) -> None:
        await palette(self, self.desk, self._theme_choices("Theme: ")).open()

    async def action_theme(self) -> None:
        await Picker(self.desk, "Theme", self._theme_choices("")).open()

    def refuse(self, reason: str | None) -> None:
        if isinstance(self.screen, Dialog):
            self.screen.refuse(reason)
        else:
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

    async def _settle_in(self) -> None:
        """What can wait until the first screen is painted."""
        if self._news:
            self.desk.say(plain(self._news))
        self._name_problems()
        self.set_interval(WATCH_SECONDS, partial(self.call_later, self._watch))
        if self._upkeep:
            self._upkeep.start()
        if self._store.is_empty() and not self._news:
            from mnemo.tui.dialogs.importing import ImportFlow  # at once, so that no key gets in before it

            await ImportFlow(self.desk).welcome(partial(self.exit, OPEN_DEMO))

    def _watch(self) -> None:
        settings = self._store.settings
        if not settings.problem and (now := (settings.current.theme, settings.current.keys)) != self._looks:
            self._looks, self._preferences = now, load_preferences(self._store.home)
            self.keymap.keys = self._preferences.keymap.keys
            self._use_preferred_theme()
            self._name_problems()
        self._main.reload_if_changed()
        self.collector.tidy_if_idle()

    def _use_preferred_theme(self) -> None:
        for theme in self._preferences.themes.values():
            self.register_theme(theme.for_textual())
        self._use_theme(self._preferences.theme)

    def _name_problems(self) -> None:
        """A config.toml that cannot be read at all is named by the main screen, for as long as that lasts."""
        problems = [each for each in self._preferences.problems if each != self._store.settings.problem]
        self._main.warn("\n".join(f"{problem} (left out for now)" for problem in problems) or None)

    def _handle_exception(self, error: Exception) -> None:
        """A store that fails while it is being drawn ends the app with one line, not a traceback."""
        cause = getattr(error, "error", error)  # a worker wraps what it caught
        if isinstance(cause, MnemoError):
            self.failure = cause
            self.exit(return_code=1)
        else:
            super()._handle_exception(error)
