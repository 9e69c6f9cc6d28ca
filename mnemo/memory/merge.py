"""Merging channels: a preview, then one transaction that one undo reverts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mnemo.channel_file.sync import ChannelFile
from mnemo.channel_file.values import distinct_keywords
from mnemo.core.choices import choose
from mnemo.core.errors import LockedError, MnemoError
from mnemo.core.model import Channel, Outcome, Privacy, State, Strategy, Tier
from mnemo.core.retention import longest, parse_retention
from mnemo.db.database import Database
from mnemo.db.journal import Recorder
from mnemo.db.overlaps import Overlaps
from mnemo.gate import clean
from mnemo.gate.routing import Router
from mnemo.memory.overlap import Conflict, Overlap, find_overlap


@dataclass(frozen=True, slots=True)
class MergeRequest:
    sources: str | Sequence[str]
    into: str  # a new channel, an existing one, or one of the sources
    strategy: str = Strategy.KEEP_ALL
    keep: Mapping[str, int | None] = field(default_factory=dict)  # by key: the note that wins, or None for all
    retention: str | None = None  # None takes the longest of the channels
    privacy: str | None = None  # None takes the strictest


@dataclass(frozen=True, slots=True)
class MergePreview:
    sources: list[Channel]
    into: str
    existing: Channel | None  # the target as it is now
    strategy: Strategy
    duplicates: int  # notes that will be archived as duplicates
    replaced: int  # and as losers of a conflict
    notes: int  # active in the target afterwards
    conversations: int
    conflicts: list[Conflict]
    keywords: tuple[str, ...]
    retention_days: int | None
    privacy: Privacy
    shortened: int  # notes that would expire sooner than they do now
    exposed: list[str]  # private channels that would stop being private
    hidden: list[str]  # and the other way round
    encrypted: bool

    @property
    def channels(self) -> list[Channel]:
        return [self.existing, *self.sources] if self.existing else self.sources


class Merger:
    def __init__(self, db: Database, file: ChannelFile) -> None:
        self._db, self._file = db, file

    def preview(self, request: MergeRequest) -> MergePreview:
        with self._db.reading():
            return self._plan(request)[0]

    def apply(self, request: MergeRequest) -> Outcome:
        db = self._db
        with db.roomy(), self._file.mirroring(), db.journal.record() as change:
            keeps_all = choose(Strategy, request.strategy) == Strategy.KEEP_ALL and not request.keep
            plan, overlap = self._plan(request, compare=not keeps_all)
            settings: dict[str, Any] = {
                "keywords": plan.keywords,
                "retention_days": plan.retention_days,
                "privacy": plan.privacy,
            }
            settings |= _cautious(plan.channels)
            if plan.existing:
                target = plan.existing.id
                db.channels.update(change, [target], archived=False, merged_into=None, **settings)
            else:
                target = db.channels.add(change, name=plan.into, **settings)
            sources = [channel.id for channel in plan.sources]
            self._archive_overlap(change, overlap, target)
            # Forgotten and archived notes move too, so that restoring one later does not reopen its old channel.
            db.notes.update(change, db.notes.in_channels(sources), channel=target)
            db.conversations.update(change, db.conversations.in_channels(sources), channel=target)
            db.channels.update(change, sources, archived=True, merged_into=target)
            return change.finish(f"Merged {', '.join(channel.name for channel in plan.sources)} into {plan.into}")

    def _plan(self, request: MergeRequest, compare: bool = True) -> tuple[MergePreview, Overlap]:
        strategy = choose(Strategy, request.strategy)
        sources, into, existing = self._channels(request)
        channels = [existing, *sources] if existing else sources
        for channel in channels:
            if channel.encrypted and not self._db.unlocked:
                raise LockedError(f"channel {channel.name}")
        ids = [channel.id for channel in channels]
        alike = self._db.notes.outlines(self._db.tables(Overlaps).among(ids)) if compare else []
        overlap = find_overlap(alike, strategy, request.keep)

        safe_days = longest(channel.retention_days for channel in channels)
        days = safe_days if request.retention is None else parse_retention(request.retention)
        private = [channel.name for channel in channels if channel.privacy == Privacy.PRIVATE]
        privacy = choose(Privacy, request.privacy or (Privacy.PRIVATE if private else Privacy.NORMAL))
        normal = [channel.name for channel in channels if channel.name not in private]
        preview = MergePreview(
            sources=sources,
            into=into,
            existing=existing,
            strategy=strategy,
            duplicates=len(overlap.duplicates),
            replaced=len(overlap.replaced),
            notes=sum(channel.notes for channel in channels) - len(overlap.duplicates) - len(overlap.replaced),
            conversations=self._db.conversations.count(ids),
            conflicts=overlap.conflicts,
            keywords=distinct_keywords(keyword for channel in channels for keyword in channel.keywords),
            retention_days=days,
            privacy=privacy,
            shortened=0 if days is None or days == safe_days else self._db.notes.count_shortened(ids, days),
            exposed=private if privacy == Privacy.NORMAL else [],
            hidden=normal if privacy == Privacy.PRIVATE else [],
            encrypted=any(channel.encrypted for channel in channels),
        )
        return preview, overlap

    def _channels(self, request: MergeRequest) -> tuple[list[Channel], str, Channel | None]:
        router = Router(self._db)
        into = clean.channel_name(request.into)
        named = [request.sources] if isinstance(request.sources, str) else request.sources
        sources = [channel for channel in dict.fromkeys(map(router.get, named)) if channel.name != into]
        if not sources:
            raise MnemoError("a merge needs a source channel other than its target")
        for channel in sources:
            if channel.archived:
                raise MnemoError(f"channel {channel.name} is archived: restore it first")
        return sources, into, router.find(into)

    def _archive_overlap(self, change: Recorder, overlap: Overlap, target: int) -> None:
        """A note that stays takes over the pin and the lifetime of those that give way, and a duplicate's sources."""
        notes = self._db.notes
        kept_for = {dropped.id: kept.id for dropped, kept in overlap.duplicates}
        notes.link(change, [(kept_for[note], message) for note, message in notes.sources(kept_for)])
        # Duplicates go first, since the one that stays may in turn lose a conflict.
        lasting, renewed = set[int](), set[int]()
        for dropped, kept in [*overlap.duplicates, *overlap.replaced]:
            if kept.tier == Tier.EPHEMERAL and (dropped.tier == Tier.MUTABLE or dropped.id in lasting):
                lasting.add(kept.id)
            if dropped.touched > kept.touched or dropped.id in renewed:
                renewed.add(kept.id)
        notes.update(change, lasting, tier=Tier.MUTABLE)
        notes.update(change, renewed, touched=change.time)
        pinned = {kept.id for dropped, kept in overlap.duplicates if dropped.pinned}
        pinned |= {kept.id for dropped, kept in overlap.replaced if dropped.pinned or dropped.id in pinned}
        notes.update(change, pinned, pinned=True)

        for pairs, reason in [
            (overlap.duplicates, "a duplicate in a merge"),
            (overlap.replaced, "replaced in a merge"),
        ]:
            ids = [dropped.id for dropped, _ in pairs]
            notes.update(change, ids, state=State.ARCHIVED, state_reason=reason, channel=target)


def _cautious(channels: Sequence[Channel]) -> dict[str, Any]:
    """The settings by which no note ends up less protected, or seen from more places, than it was."""
    return {
        "encrypted": any(channel.encrypted for channel in channels),
        "auto_archive": all(channel.auto_archive for channel in channels),
        "backup": all(channel.backup for channel in channels),
        "priority": max(channel.priority for channel in channels),
        "share_with": tuple(
            name for name in channels[0].share_with if all(name in each.share_with for each in channels)
        ),
    }
