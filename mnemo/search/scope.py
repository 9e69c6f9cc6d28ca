"""From what a caller asks to cover, to the rows that it does."""

from mnemo.core.model import Where
from mnemo.db.database import Database
from mnemo.db.selection import Selection
from mnemo.gate.routing import Router


def select(db: Database, where: Where) -> Selection:
    if where.channel is None:
        return db.selector.select(where, None)
    router = Router(db)
    return db.selector.select(where, router.follow(router.get(where.channel)).id)
