"""Exporting: an archive that restores everything, or a file for other programs."""

from functools import partial

from mnemo.archive.progress import Exported, ExportProgress
from mnemo.core import clock
from mnemo.core.errors import MnemoError
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.fields import channel_field, path_field, typed_path
from mnemo.tui.dialogs.form import Field, Form
from mnemo.tui.dialogs.reader import Reader
from mnemo.tui.dialogs.working import Job, work_on
from mnemo.tui.text import plain

_EXPLANATION = (
    "A .zip file is an archive: it holds everything, private channels too, and importing it restores it all. "
    "A .md, .jsonl or .csv file is for other programs."
)


def export_form(desk: Desk) -> Form:
    async def start(values: dict[str, str]) -> None:
        if not (folder := typed_path(values["path"]).parent).is_dir():
            raise MnemoError(f"there is no folder {folder}")
        await work_on(desk, "Exporting", partial(write, values), show, stoppable=True)

    def write(values: dict[str, str], job: Job) -> Exported:
        def note(progress: ExportProgress) -> None:
            job.tell("Writing…", progress.done / (progress.total or 1))

        return desk.store.exports.write(
            typed_path(values["path"]),
            channel=values["channel"].strip() or None,
            include_private=values["private_text"] == "in any file",
            on_progress=note,
            cancelled=job.cancelled,
        )

    async def show(exported: Exported) -> None:
        await form.close()
        await Reader(desk, "Export", plain(exported.summary)).open()

    fields = [
        path_field("A file", f"~/mnemo-{clock.local_now():%Y-%m-%d}.zip"),
        channel_field(desk.store, "", "Optional: only this channel"),
        Field("private_text", "only in an archive", choices=("only in an archive", "in any file")),
    ]
    form = Form(desk, "Export", fields, start, "Export", explanation=_EXPLANATION)
    return form
