"""Search by meaning: whether it is on, and filling in the vectors that it needs. It loads no model until it must."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from mnemo.config.home import expand
from mnemo.config.settings import OFF, SettingsFile
from mnemo.core.errors import MnemoError
from mnemo.db.database import Database
from mnemo.db.vectors import KINDS
from mnemo.db.words import Kind
from mnemo.embedding import files

if TYPE_CHECKING:
    from mnemo.embedding.encoder import Encoder

BATCH_TEXTS, BATCH_CHARS = 512, 100_000  # about a second of work, which is all that an interruption loses
FEW_TEXTS, FEW_CHARS = 64, 12_000


@dataclass(frozen=True, slots=True)
class MeaningStatus:
    on: bool
    model: str
    reason: str | None  # why it is off
    waiting: int  # texts that have no vectors yet
    declined: bool = False  # the settings turn it off

    @property
    def summary(self) -> str:
        if not self.on:
            return f"meaning is off: {self.reason}"
        return f"meaning is on; `mnemo maintain` embeds {self.waiting:,} more" if self.waiting else "meaning is on"


class Meaning:
    def __init__(self, db: Database, settings: SettingsFile) -> None:
        self._db, self._settings = db, settings
        self._broken: dict[files.ModelFiles, str] = {}

    def status(self) -> MeaningStatus:
        try:
            self._files()
        except MnemoError as error:
            return MeaningStatus(
                False, self._model, str(error), self._db.vectors.count_due(), self._model.lower() == OFF
            )
        return MeaningStatus(True, self._model, None, self._db.vectors.count_due())

    def is_due(self) -> bool:
        """Whether there is a model to fetch, or vectors to make or replace."""
        if self._model.lower() == OFF:
            return False
        found, table = self._find(), self._db.vectors
        if found is None or found.identity != table.model():
            return any(table.due(kind, 1) or table.newest(kind) for kind in KINDS)
        return any(table.due(kind, 1) for kind in KINDS)

    def encoder(self) -> "Encoder | None":
        """Never downloads."""
        try:
            return self._load()
        except MnemoError:
            return None

    def identity(self) -> str | None:
        """Of the model, without loading it."""
        try:
            return self._files().identity
        except MnemoError:
            return None

    def download(self, on_progress: Callable[[int, int], None]) -> None:
        """Fetches the model unless it is here already."""
        if files.is_hub_name(self._model) and not self._find():
            files.download(self._model, on_progress)

    def fill(
        self,
        cancelled: Callable[[], bool],
        on_left: Callable[[int], None],
        gently: bool = False,
        kinds: Sequence[Kind] = KINDS,
    ) -> int:
        """Embeds all that waits, notes and the newest first. Returns how many texts that was."""
        from concurrent.futures import ThreadPoolExecutor

        db, encoder, done = self._db, self._load(), 0
        with db.writing():
            db.vectors.use_model(encoder.identity)
        total = db.vectors.count_due()
        with ThreadPoolExecutor(1 if gently else min(os.cpu_count() or 1, 8)) as pool:
            for kind in kinds:
                while not cancelled() and db.vectors.model() == encoder.identity and (texts := self._batch(kind)):
                    vectors = list(pool.map(encoder.embed_pieces, texts.values()))
                    with db.writing():
                        done += db.vectors.save(kind, encoder.identity, texts, vectors)
                    on_left(max(total - done, 0))
        return done

    def catch_up(self, encoder: "Encoder", kind: Kind) -> None:
        """Embeds what was just saved, if that is little, so that the next search finds it by meaning too."""
        table = self._db.vectors
        due = table.due(kind, FEW_TEXTS + 1)
        if 0 < len(due) <= FEW_TEXTS and sum(length for _, length in due) <= FEW_CHARS:
            if table.model() is None:
                self._db.write_if_free(partial(table.use_model, encoder.identity))
            if table.model() == encoder.identity:
                texts = table.texts(kind, [owner for owner, _ in due])
                vectors = list(map(encoder.embed_pieces, texts.values()))
                self._db.write_if_free(partial(table.save, kind, encoder.identity, texts, vectors))

    def _batch(self, kind: Kind) -> dict[int, str]:
        due = self._db.vectors.due(kind, BATCH_TEXTS)
        fitting = sum(chars <= BATCH_CHARS for chars in accumulate(length for _, length in due))
        return self._db.vectors.texts(kind, [owner for owner, _ in due[: max(fitting, 1)]])

    @property
    def _model(self) -> str:
        return self._settings.current.embedding_model.strip()

    def _find(self) -> files.ModelFiles | None:
        """A relative folder is under the home, so that it is the same one for every process."""
        here = files.in_folder(self._settings.path.parent / expand(self._model))
        return here or (files.in_cache(self._model) if files.is_hub_name(self._model) else None)

    def _files(self) -> files.ModelFiles:
        if self._model.lower() == OFF:
            raise MnemoError("config.toml is broken" if self._settings.problem else "config.toml says so")
        found = self._find()
        if found is None and files.is_hub_name(self._model):
            raise MnemoError("`mnemo maintain` downloads the model")
        if found is None:
            raise MnemoError(f"{self._model} is not a folder with tokenizer.json and model.onnx")
        if found in self._broken:
            raise MnemoError(self._broken[found])
        return found

    def _load(self) -> "Encoder":
        found = self._files()
        from mnemo.embedding.encoder import load_encoder

        try:
            return load_encoder(found)
        except MnemoError as error:
            self._broken[found] = str(error)
            raise
