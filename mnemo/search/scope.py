"""From what a caller asks to cover, to the rows that it does."""

from mnemo.core.errors import LockedError, NotFoundError
from mnemo.core.model import PERSONAL, Channel, Privacy, Where
from mnemo.core.text import shorten
from mnemo.db.database import Database
from mnemo.db.selection import Selection
from mnemo.gate.routing import Router


def is_filtered(where: Where, *texts: str | None) -> bool:
    return any(word.casefold() in text.casefold() for word in where.without for text in texts if text)


def select(db: Database, where: Where) -> Selection:
    router = Router(db)
    personal = {router.follow(channel).id for channel in router.channels if channel.purpose == PERSONAL}

    def is_shown(channel: Channel) -> bool:
        if where.guest is not None:
            return not (channel.guarded or channel.id in personal or is_filtered(where, channel.name))
        asked_for = where.include_private or channel == router.active
        return (asked_for or channel.privacy != Privacy.PRIVATE) and (db.unlocked or not channel.encrypted)

    shown = list(filter(is_shown, router.channels))
    if where.channel is None:
        return db.selector.select(where, [channel.id for channel in shown], with_shared=True)

    named = router.find(where.channel)
    if where.guest is not None and not (named and is_shown(router.follow(named))):
        raise NotFoundError(f'there is no channel "{shorten(where.channel, 64)}"')
    channel = router.follow(router.get(where.channel))
    if channel.encrypted and not db.unlocked:
        raise LockedError(f"channel {channel.name}")
    names = {each.name for each in router.channels if router.follow(each) == channel}
    sharing = [each.id for each in shown if names.intersection(each.share_with)]
    return db.selector.select(where, [channel.id, *sharing], with_shared=False)
