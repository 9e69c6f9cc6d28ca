"""The ways in for what a person already has: files, folders, a pasted answer, and folders to follow."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from mnemo.archive.exports import Exports
from mnemo.config.home import expand
from mnemo.config.settings import SettingsFile
from mnemo.core import topics
from mnemo.core.errors import MnemoError
from mnemo.core.incoming import NO_LINE, IncomingNote
from mnemo.core.model import DEFAULT_AGENT, DEFAULT_USER, Outcome, Work
from mnemo.core.text import counted
from mnemo.db.database import Database
from mnemo.distill.known import Known
from mnemo.gate.drafts import draft
from mnemo.importers import formats, paste
from mnemo.importers.batch import Batch
from mnemo.importers.importer import Importer, Paths
from mnemo.importers.report import ImportReport, Progress
from mnemo.search.meaning import Meaning

MOST_PASTED = 50
_IDENTIFIED = 300  # files whose format a preview looks up


@dataclass(frozen=True, slots=True)
class ImportPreview:
    formats: dict[str, int]  # how many files of each would be read
    files: int
    bytes: int
    unchanged: int  # files that need no reading
    problems: list[str]

    @property
    def summary(self) -> str:
        kinds = [f"{name} ({count:,})" for name, count in self.formats.items()]
        kinds += ["more"] * (self.files > _IDENTIFIED)
        read = (
            f"Would read {counted(self.files, 'file')}, {max(self.bytes / 1e6, 0.1 * bool(self.files)):,.1f} MB"
            + ": " * bool(kinds)
        )
        return read + ", ".join(kinds) + f"; {self.unchanged:,} unchanged" * bool(self.unchanged)


class Imports:
    PROMPT = paste.PROMPT

    def __init__(self, db: Database, settings: SettingsFile, meaning: Meaning, exports: Exports) -> None:
        self._db, self._settings, self._meaning, self._exports = db, settings, meaning, exports

    def files(
        self, paths: Paths, channel: str | None, on_progress: Callable[[Progress], None], cancelled: Callable[[], bool]
    ) -> ImportReport:
        return Importer(self._db, self._exports, channel, on_progress, cancelled).run(paths)

    def preview(self, *paths: str | os.PathLike[str], channel: str | None = None) -> ImportPreview:
        """Reads only the start of each file, and stores nothing."""
        importer, names = Importer(self._db, self._exports, channel), Counter[str]()
        files, problems = importer.pending(paths), importer.report.skipped
        for file in files[:_IDENTIFIED]:
            try:
                names[self._exports.describe(file.path) if file.is_archive else formats.name_of(file.path)] += 1
            except MnemoError as error:
                problems.append(f"{file.path}: {error}")
        return ImportPreview(dict(names), len(files), sum(file.size for file in files), importer.unchanged, problems)

    def paste(self, text: str) -> ImportReport:
        """Takes another assistant's answer to `PROMPT`."""
        db, report, known = self._db, ImportReport(), Known(self._db, self._meaning.encoder)
        batch, facts, taken = Batch(db, None, report), paste.read_paste(text), 0
        skips = batch.begin_file()
        if not facts:
            raise MnemoError('found no facts in that; ask for one a line, each starting with "- "')
        with db.journal.record(work=Work.IMPORT) as change:
            for fact in facts:
                note = draft(fact)
                has_no_subject = re.match(r"(?:Prefers|Likes|Dislikes|Lives|Works|Uses|Has|Is|Wants|Enjoys) ", fact)
                standing = known.standing(draft(f"The user {fact[0].lower()}{fact[1:]}") if has_no_subject else note)
                standing = standing if standing.unwanted or standing.in_note else known.standing(note)
                if standing.unwanted or standing.in_note or (standing.in_proposal and note.flag):
                    report.known += 1
                elif taken == MOST_PASTED:
                    report.left_over += 1
                else:
                    taken += 1
                    is_personal = note.topic in (topics.ABOUT_ME, topics.PREFERENCES)  # and so it is routed as such
                    batch.take(IncomingNote(NO_LINE, fact, topic=note.topic if is_personal else topics.ABOUT_ME))
                    batch.store(change, last=True)
            report.change = change.finish(report.summary).change
        report.skipped, report.bad_records = skips.lines("the paste"), skips.bad_records
        return report

    def followed(self) -> list[str]:
        """Only the owner follows folders: the setting is for the whole home, and the histories are theirs."""
        is_owner = (self._db.agent, self._db.user) == (DEFAULT_AGENT, DEFAULT_USER)
        return list(self._settings.current.follow) if is_owner else []

    def follow(self, folder: str | os.PathLike[str], on: bool = True) -> Outcome:
        if (self._db.agent, self._db.user) != (DEFAULT_AGENT, DEFAULT_USER):
            raise MnemoError("only the default agent and user can follow a folder")
        path = expand(folder).absolute()
        if on and not path.is_dir():
            raise MnemoError(f"{path} is not a folder")
        others = [each for each in self.followed() if expand(each).absolute() != path]
        if not on and others == self.followed():
            raise MnemoError(f"{path} is not being followed")
        self._settings.save(follow=[*others, str(path)] if on else others)
        return Outcome(f"{'Following' if on else 'No longer following'} {path}", None)

    def has_news(self) -> bool:
        return bool(Importer(self._db, self._exports, work=Work.FOLLOWING).pending(self.followed()))

    def catch_up(self, cancelled: Callable[[], bool]) -> ImportReport:
        """Imports what is new in the followed folders."""
        return Importer(self._db, self._exports, cancelled=cancelled, work=Work.FOLLOWING).run(self.followed())
