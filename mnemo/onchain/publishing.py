"""Publishing a note and destroying its asset. Each takes a plan, which holds what the owner must be told first."""

from dataclasses import dataclass
from functools import partial

from mnemo.algorand import PUBLISH_WARNING, Account, key_is_taken
from mnemo.algorand.layout import check_key
from mnemo.core import clock
from mnemo.core.errors import EditedMeanwhileError, LockedError, MnemoError, NotFoundError
from mnemo.core.model import Note, Outcome, Tier
from mnemo.core.refs import Id, Ids, parse_ids
from mnemo.core.text import shorten
from mnemo.db.database import Database
from mnemo.db.publications import Publications, Standing
from mnemo.gate.routing import Router
from mnemo.memory.notes import Notes, find_notes, require_active


@dataclass(frozen=True, slots=True)
class PublishPlan:
    note: Note
    key: str
    guarded: bool  # its channel is private or encrypted
    question: str
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Published:
    summary: str
    note: int
    key: str
    asset: int | None  # None for a permanent note
    transaction: str  # the first, if the text takes several
    changed: bool  # False if the chain held it already


@dataclass(frozen=True, slots=True)
class DestroyPlan:
    assets: tuple[int, ...]
    ledgers: frozenset[str]  # where this store saw them
    question: str
    warnings: tuple[str, ...] = (
        "Destroying cannot be undone. It keeps the note here, and stops a rebuild from bringing it back. "
        "The key and every encrypted version stay in the chain's history.",
    )


def plan(db: Database, note_id: Id) -> PublishPlan:
    with db.reading():
        note = Notes(db).get(note_id)
        channel = Router(db).get(note.channel)
        asset = db.tables(Publications).of_key(note.key, permanent=False) if note.key else None
    require_active(note.id, note.state)
    if channel.encrypted and not db.unlocked:
        raise LockedError(f"channel {channel.name}")
    if note.tier == Tier.EPHEMERAL:
        raise MnemoError(f"note {note.id} is ephemeral, and a chain is forever: `mnemo promote {note.id}` first")
    if note.key is None:
        raise MnemoError(f"note {note.id} needs a key, which will be public: `mnemo edit {note.id} --key KEY`")
    check_key(note.key)

    warnings = [PUBLISH_WARNING]
    if channel.encrypted:
        warnings.append(
            f"Its channel, {channel.name}, is encrypted: your identity file alone opens the published copy."
        )
    elif channel.guarded:
        warnings.append(f"Its channel, {channel.name}, is private: the published copy is not marked so.")
    if note.tier == Tier.PERMANENT:
        warnings.append("It is permanent: nothing else can ever be published under this key.")
    elif asset and asset.asset and asset.state != Standing.DESTROYED and asset.note != note.id:
        warnings.append(f"It replaces the text of asset {asset.asset}, which another note with this key published.")
    question = f'Publish note {note.id} under the key "{shorten(note.key, 100)}"?'
    return PublishPlan(note, note.key, channel.guarded, question, tuple(warnings))


def publish(db: Database, account: Account, agreed: PublishPlan) -> Published:
    now = plan(db, agreed.note.id)
    if (now.note.text, now.key, now.warnings) != (agreed.note.text, agreed.key, agreed.warnings):
        raise EditedMeanwhileError(f"note {now.note.id} was changed meanwhile, so it was not published: look again")
    note, key, permanent = now.note, now.key, now.note.tier == Tier.PERMANENT
    table, ledger = db.tables(Publications), account.ledger()
    # The chain itself would take a second record, and readers would show that instead.
    fixed = table.of_key(key, permanent=True)
    if fixed and fixed.ledger == ledger and (fixed.transaction or not permanent):
        if not (permanent and fixed.transaction and fixed.note == note.id and fixed.state == Standing.PUBLISHED):
            raise key_is_taken(key)
        return _published(note, key, None, fixed.transaction, changed=False)

    record = partial(table.record, ledger, key, permanent, note)
    earlier = table.of_key(key, permanent)
    asset = earlier.asset if earlier and earlier.ledger == ledger and earlier.state != Standing.DESTROYED else None
    # Noted before it is sent, so that the store knows of it even if no reply comes.
    sent = account.publish(key, note.text, permanent, before_sending=lambda: record(time=clock.now(), asset=asset))
    first = sent.transactions[0]
    time = clock.from_datetime(earlier.time) if earlier and earlier.transaction == first else clock.now()
    record(time=time, asset=sent.asset_id, transaction=first)
    return _published(note, key, sent.asset_id, first, sent.changed)


def _published(note: Note, key: str, asset: int | None, transaction: str, changed: bool) -> Published:
    place = f"transaction {transaction}" if asset is None else f"asset {asset}"
    summary = f"Published note {note.id} as {place}" if changed else f"Note {note.id} is already published, as {place}"
    return Published(summary, note.id, key, asset, transaction, changed)


def plan_destroy(db: Database, notes: Ids, assets: Ids) -> DestroyPlan:
    table, chosen = db.tables(Publications), []
    for note in find_notes(db, notes):
        found = [each for each in table.of_notes([note.id]) if each.state != Standing.DESTROYED]
        if live := [each for each in found if each.asset]:
            chosen += live
        elif any(not each.permanent for each in found):
            raise MnemoError(f"the asset of note {note.id} is not confirmed: `mnemo algorand rebuild` looks for it")
        else:
            raise NotFoundError(f"note {note.id} has no asset{': a permanent note cannot be destroyed' * bool(found)}")
    ids = tuple(dict.fromkeys([*(each.asset for each in chosen if each.asset), *parse_ids(assets, "asset")]))
    if not ids:
        raise MnemoError("name a note or an asset to destroy")
    chosen += [each for each in table.all() if each.asset in parse_ids(assets, "asset")]
    return DestroyPlan(ids, frozenset(each.ledger for each in chosen), f"Destroy {_name(ids)}?")


def destroy(db: Database, account: Account, agreed: DestroyPlan) -> Outcome:
    ledger, live = account.ledger(), account.assets()
    if agreed.ledgers - {ledger}:  # there, the same id may be another note's asset
        raise MnemoError("that was published on another LocalNet, or before this one was reset: nothing was destroyed")
    table = db.tables(Publications)
    if unknown := set(agreed.assets) - live.keys() - {each.asset for each in table.all()}:
        raise NotFoundError(f"your account has no memory asset {min(unknown)}")
    for key in dict.fromkeys(live[asset] for asset in agreed.assets if asset in live):
        account.destroy(key)
        live = {asset: other for asset, other in live.items() if other != key}
        table.record_destroyed(ledger, live)
    table.record_destroyed(ledger, live)  # those that were gone already
    return Outcome(f"Destroyed {_name(agreed.assets)}; the history stays on the chain", None)


def _name(assets: tuple[int, ...]) -> str:
    return f"asset{'s' * (len(assets) > 1)} {', '.join(map(str, assets))}"
