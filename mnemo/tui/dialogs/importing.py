"""Importing: what to read, its progress, and what came of it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.widget import Widget
from textual.widgets import ProgressBar

from mnemo.config.home import expand
from mnemo.core.errors import MnemoError
from mnemo.core.text import counted
from mnemo.importers.discovery import History, find_histories
from mnemo.importers.report import ImportReport, Progress
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.base import Dialog
from mnemo.tui.dialogs.choosing import Menu
from mnemo.tui.dialogs.fields import channel_field, path_field
from mnemo.tui.dialogs.form import Form
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.line import Line

WELCOME = (
    "mnemo keeps what you and your AI agents said, and the notes worth remembering from it, on this machine.\n\n"
    "Your store is empty. Importing only reads your files, and nothing becomes a note until you accept it."
)


class ImportFlow:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    async def welcome(self, open_demo: Callable[[], None]) -> None:
        choices = [
            *self._choices(await self._desk.read(find_histories)),
            Choice("Open the demo", open_demo, "invented data; your store is not touched"),
            Choice("Start empty", detail=f"{self._desk.keymap.label('import_files')} imports later"),
        ]
        await Menu(self._desk, "Welcome to mnemo", plain(WELCOME), choices).open()

    async def start(self) -> None:
        if histories := await self._desk.read(find_histories):
            await Menu(self._desk, "Import", plain("Only what is new is added."), self._choices(histories)).open()
        else:
            await self._ask_for_path()

    def _choices(self, histories: Sequence[History]) -> list[Choice]:
        files: dict[str, list[History]] = {}
        for history in histories:
            files.setdefault(history.agent, []).append(history)
        if len(files) > 1:
            files = {" and ".join(files): list(histories), **files}
        found = [
            Choice(
                f"Import from {agent}",
                partial(self._run, [history.folder for history in some], None),
                f"{counted(sum(history.files for history in some), 'transcript')} found",
            )
            for agent, some in files.items()
        ]
        return [*found, Choice("Import a file or folder…", self._ask_for_path)]

    async def _ask_for_path(self) -> None:
        asked: dict[str, str] = {}

        def check(values: dict[str, str]) -> None:
            # A file dragged into a terminal arrives in quotes.
            asked.update(values, path=values["path"].strip().strip("'\""))
            if not asked["path"]:
                raise MnemoError("type the path of a file or a folder")
            if not expand(asked["path"]).exists():
                raise MnemoError(f"there is nothing at {asked['path']}")

        fields = [
            path_field("A transcript, JSON Lines or CSV file, or a folder"),
            channel_field(self._desk.store, "", "Optional: put everything in this channel"),
        ]
        run = lambda: self._run([expand(asked["path"])], asked["channel"].strip() or None)  # noqa: E731
        await Form(self._desk, "Import", fields, check, "Import", then=run).open()

    async def _run(self, paths: Sequence[Path], channel: str | None) -> None:
        dialog = _Importing(self._desk)
        await dialog.open()
        dialog.app.run_worker(self._import(dialog, paths, channel))

    async def _import(self, dialog: "_Importing", paths: Sequence[Path], channel: str | None) -> None:
        desk = self._desk

        def cancelled() -> bool:
            return dialog.cancelled or desk.closing

        def work() -> ImportReport:
            report = desk.store.import_files(*paths, channel=channel, on_progress=dialog.note, cancelled=cancelled)
            dialog.doing = "Looking for what is worth remembering…"
            desk.store.distill(cancelled)
            return report

        try:
            report = await desk.background(work)
        except MnemoError as error:
            await dialog.close()
            await Reader(desk, "The import stopped", plain(str(error), "error")).open()
            return
        await dialog.close()
        if report.change is not None:
            desk.changes.append(report.change)
        desk.reload()
        desk.say(plain(report.summary))
        await self._show(report)

    async def _show(self, report: ImportReport) -> None:
        waiting = self._desk.store.review.count()
        parts = [plain(f"{report.summary}.", "success")]
        if report.cancelled:
            parts.append(plain("Stopped early. Importing again adds the rest."))
        if report.skipped:
            parts.append(plain("Skipped:\n" + "\n".join(report.skipped[:200]), "warning"))
        if report.messages and not waiting:
            parts.append(plain("Nothing in these conversations looked worth remembering."))
        show_review = partial(self._desk.show_pane, "review")
        review = [Choice(f"Review {counted(waiting, 'proposal')}", show_review)] if waiting else []
        await Menu(self._desk, "Import", paragraphs(parts), [*review, Choice("Close")]).open()


class _Importing(Dialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Importing")
        self.cancelled = False
        self.doing = "Finding files…"
        self._progress: Progress | None = None
        self._line, self._bar = Line(), ProgressBar(show_eta=False)

    def body(self) -> Iterable[Widget]:
        return [self._line, self._bar]

    def hints(self) -> list[Text]:
        return [self.desk.hint("back", "Stop")]

    def note(self, progress: Progress) -> None:
        """Called on the importing thread."""
        self._progress, self.doing = progress, progress.file.name

    def on_mount(self) -> None:
        self.set_interval(0.1, self._draw)

    async def action_back(self) -> None:
        self.cancelled = True

    def _draw(self) -> None:
        self._line.show(plain("Stopping…" if self.cancelled else self.doing))
        if self._progress:
            self._bar.update(total=self._progress.total_bytes or 1, progress=self._progress.done_bytes)
