"""Importing: what to read, a preview, its progress, and what came of it."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from mnemo.core.errors import MnemoError
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER
from mnemo.core.text import counted
from mnemo.importers.discovery import History, find_histories
from mnemo.importers.report import ImportReport, Progress
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import CANCEL, CLOSE, Menu
from mnemo.tui.dialogs.fields import channel_field, path_field, typed_path
from mnemo.tui.dialogs.form import Form
from mnemo.tui.dialogs.pasting import PastePrompt
from mnemo.tui.dialogs.working import Job, look_up, work_on
from mnemo.tui.text import paragraphs, plain
from mnemo.tui.widgets.chooser import Choice

if TYPE_CHECKING:
    from mnemo.importers.imports import ImportPreview

WELCOME = (
    "mnemo keeps what you and your AI agents said, and the notes worth remembering from it, on this machine.\n\n"
    "Your store is empty. Importing only reads your files, and nothing said in a conversation becomes a note until you "
    "accept it. In a shell, `mnemo setup CLIENT` connects an agent."
)
DISTIL_SECONDS = 3  # enough for the first proposals; the background finds the rest
_NAMED = 200  # problems


class ImportFlow:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    async def welcome(self, open_demo: Callable[[], None]) -> None:
        choices = [
            *self._choices(await self._desk.read(find_histories)),
            Choice("Open the demo", open_demo, "invented data; your store is not touched"),
            Choice("Start empty", detail=f"the key {self._desk.keymap.label('import_files')} imports later"),
        ]
        await Menu(self._desk, "Welcome to mnemo", plain(WELCOME), choices).open()

    async def start(self) -> None:
        desk = self._desk
        histories, imports = await desk.read(lambda: (find_histories(), desk.store.imports))  # it is slow to load
        choices = self._choices(histories)
        for folder in imports.followed():
            choices.append(
                Choice("Stop following", partial(desk.change, partial(imports.follow, folder, False)), folder)
            )
        about = desk.keymap.prose("Only what is new is added, and Recent changes ({recent_changes}) can revert it.", "")
        await Menu(desk, "Import", about, choices).open()

    def _choices(self, histories: Sequence[History]) -> list[Choice]:
        files: dict[str, list[History]] = {}
        for history in histories:
            files.setdefault(history.agent, []).append(history)
        if len(files) > 1:
            files = {" and ".join(files) if len(files) == 2 else "all of these": list(histories), **files}
        found = [
            Choice(
                f"Import from {agent}",
                partial(self._preview, [history.folder for history in some], None),
                f"{counted(sum(history.files for history in some), 'transcript')} found",
            )
            for agent, some in files.items()
        ]
        return [
            *found,
            Choice("Import a file or folder…", self._ask_for_path, "an export, transcripts or notes"),
            Choice("Paste from an assistant…", lambda: PastePrompt(self._desk, self._show).open(), "what it remembers"),
        ]

    async def _ask_for_path(self) -> None:
        async def preview(values: dict[str, str]) -> None:
            if not (path := typed_path(values["path"])).exists():
                raise MnemoError(f"there is nothing at {path}")
            await self._preview([path], values["channel"].strip() or None, form)

        fields = [
            path_field("A file or a folder; Tab completes it"),
            channel_field(self._desk.store, "", "Optional: put everything in this channel"),
        ]
        explanation = "An export from ChatGPT, Claude or mnemo, an agent's transcripts, or notes."
        form = Form(self._desk, "Import", fields, preview, "Preview", explanation=explanation)
        await form.open()

    async def _preview(self, paths: Sequence[Path], channel: str | None, form: Form | None = None) -> None:
        """The form stays open until the preview is ready, so that a refusal loses nothing that was typed."""
        desk, store = self._desk, self._desk.store

        async def ask(preview: "ImportPreview") -> None:
            if form:
                await form.close()
            choices = [Choice("Import", partial(self._run, paths, channel), f"into {channel}" if channel else "")]
            is_owner = (store.agent, store.user) == (DEFAULT_AGENT, DEFAULT_USER)
            if is_owner and channel is None and all(path.is_dir() for path in paths):
                follow = partial(self._run, paths, None, follow=True)
                choices.append(Choice("Import and follow", follow, "new conversations then arrive unasked"))
            parts = [plain("\n".join(map(str, paths)), "bold"), plain(f"{preview.summary}.")]
            parts += _problems("Would be skipped", preview.problems)
            await Menu(desk, "Import preview", paragraphs(parts), [*choices, CANCEL]).open()

        await look_up(desk, "Looking at the files", lambda: store.imports.preview(*paths, channel=channel), ask)

    async def _run(self, paths: Sequence[Path], channel: str | None, follow: bool = False) -> None:
        store, remarks = self._desk.store, list[str]()

        def work(job: Job) -> ImportReport:
            def note(progress: Progress) -> None:
                job.tell(progress.file.name, progress.done_bytes / (progress.total_bytes or 1))

            job.tell("Finding files…")
            report = store.import_files(*paths, channel=channel, on_progress=note, cancelled=job.cancelled)
            if follow and not report.cancelled:
                for path in paths:
                    store.imports.follow(path)
                remarks.append("New conversations there will arrive by themselves.")
            # A language model takes minutes, and can fail: it is left to the background.
            if store.settings.current.auto_distill and not store.settings.current.distill_model:
                job.tell("Looking for what is worth remembering…")
                deadline = time.monotonic() + DISTIL_SECONDS
                store.distill(lambda: job.cancelled() or time.monotonic() >= deadline)
                if time.monotonic() >= deadline:
                    remarks.append("More proposals may follow while the app is open.")
            return report

        await work_on(self._desk, "Importing", work, partial(self._show, remarks=remarks), stoppable=True)

    async def _show(self, report: ImportReport, remarks: Sequence[str] = ()) -> None:
        desk = self._desk
        desk.done(report.summary, report.change)
        waiting = desk.store.review.count()
        parts = [plain(f"{report.summary}.", "success"), *map(plain, remarks)]
        if report.cancelled:
            parts.append(plain("Stopped early. Importing again adds the rest."))
        parts += _problems("Skipped", report.skipped)
        choices = [Choice(f"Review {counted(waiting, 'proposal')}", partial(desk.show_pane, "review", ""))] * bool(
            waiting
        )
        if report.notes and report.change:
            ids = await desk.read(partial(desk.store.history.notes_of, report.change))
            choices.insert(0, Choice(f"Show {counted(len(ids), 'note')}", partial(desk.show_notes, "Imported", ids)))
        await Menu(desk, "Import", paragraphs(parts), [*choices, CLOSE]).open()


def _problems(title: str, problems: Sequence[str]) -> list[Text]:
    return [plain("\n".join([f"{title}:", *problems[:_NAMED]]), "warning")] if problems else []
