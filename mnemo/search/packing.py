"""Makes the blocks that let a large store be searched from a cold start."""

from collections.abc import Callable

from mnemo.db.blocks import SOURCES, BlockTable
from mnemo.db.database import Database
from mnemo.db.turns import Turns


def is_due(db: Database) -> bool:
    return any(map(db.tables(BlockTable).missing, SOURCES))


def pack(db: Database, cancelled: Callable[[], bool]) -> None:
    from mnemo.search.timeline import Timeline  # numpy loads only when there is work to do
    from mnemo.search.vectors import Vectors

    blocks, turns = db.tables(BlockTable), Turns(db)
    packers = Timeline(db).pack, Vectors(db, "message").pack, Vectors(db, "note").pack
    for source, packer in zip(SOURCES, packers, strict=True):
        for run in blocks.missing(source):
            if cancelled():
                return
            with turns.writing():
                blocks.save(source, run, packer(run))
