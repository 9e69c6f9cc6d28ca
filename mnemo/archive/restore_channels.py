"""Finds or makes a place for each of an archive's channels."""

from itertools import count

from mnemo.archive.part import Part
from mnemo.core.errors import MnemoError
from mnemo.core.model import Channel, Privacy
from mnemo.db.archive import Record
from mnemo.db.journal import Recorder
from mnemo.gate.routing import DEFAULT, FIRST_CHANNELS, Router

MOST_CHANNELS = 10_000


def restore_channels(part: Part, take_over: bool) -> None:
    """With `take_over`, the channels that a new memory starts with become the archive's. Otherwise none changes."""
    db, records = part.db, dict[str, Record]()
    for batch in part.batches("channel"):
        records |= {record["name"]: record for record in batch}
        if len(records) > MOST_CHANNELS:
            raise MnemoError(f"a memory in an archive can have at most {MOST_CHANNELS:,} channels")
    with part.run.record(db) as change:
        router, places, shaped = Router(db), dict[int, int](), list[Record]()
        purposes = {channel.purpose: channel.id for channel in router.channels if channel.purpose}
        taken = set(records)
        free = {channel.name: channel for channel in router.channels}
        for name, record in records.items():
            if take_over:
                renamed = (each for each in free.values() if each.name not in records and each.purpose)
                here = free.get(name) or next((each for each in renamed if each.purpose == record["purpose"]), None)
            else:
                name, here = _place(router, record, taken)
            if here is None:
                places[record["id"]] = db.channels.add(change, name=name, **record["settings"])
                part.run.report.added["channel"] += 1
            else:
                places[record["id"]] = here.id
            if here is not None and take_over:
                db.channels.update(change, [free.pop(here.name).id], name=name, **record["settings"])
            if here is None or take_over:
                shaped.append(record)
                if record["purpose"] and (take_over or record["purpose"] not in purposes):
                    purposes[record["purpose"]] = places[record["id"]]
        _relate(part, change, shaped, places, purposes)
        if take_over:
            db.scope.set(active_channel=places.get(part.memory["active_channel"]))
            first = {channel["name"] for channel in FIRST_CHANNELS}
            spare = {each.id for each in free.values() if each.name in first and not each.merged_into}
            part.rows.drop_channels(spare - {*purposes.values(), *(each.merged_into for each in router.channels)})
        by_id = {channel.id: channel for channel in db.channels.all()}
        part.channels = {old: by_id[new] for old, new in places.items()}


def _place(router: Router, record: Record, taken: set[str]) -> tuple[str, Channel | None]:
    """Text never lands in a channel that guards it less than its own did: it gets a channel beside that one."""
    name, settings = record["name"], record["settings"]
    for attempt in count(1):
        here = router.find(name)
        if here is None:
            break
        here = here if record["archived"] else router.follow(here)
        exposed = settings.get("encrypted") and not here.encrypted
        exposed = exposed or (settings.get("privacy") == Privacy.PRIVATE and here.privacy != Privacy.PRIVATE)
        if not exposed and (record["archived"] or not here.archived):
            break
        name = f"{record['name'][:48]}_restored{attempt if attempt > 1 else ''}"
        while name in taken and router.find(name) is None:
            name += "_"
    taken.add(name)
    return name, here


def _relate(
    part: Part, change: Recorder, shaped: list[Record], places: dict[int, int], purposes: dict[str, int]
) -> None:
    """What can be set only once every channel has its id. No two channels have one purpose."""
    table = part.db.channels
    for record in shaped:
        merged_into = places.get(record["merged_into"])
        table.update(change, [places[record["id"]]], archived=record["archived"], merged_into=merged_into)
    held = {channel: purpose for purpose, channel in purposes.items()} | {purposes[DEFAULT]: DEFAULT}
    for channel in table.all():
        if channel.purpose != held.get(channel.id):
            table.update(change, [channel.id], purpose=held.get(channel.id))
