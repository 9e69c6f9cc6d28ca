"""Which of the notes in a merge repeat or contradict each other, and which of those stay."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from mnemo.core.errors import MnemoError
from mnemo.core.model import Strategy, Tier
from mnemo.db.notes import Outline


@dataclass(frozen=True, slots=True)
class Conflict:
    """Notes with one key and different texts."""

    key: str
    notes: tuple[int, ...]  # newest first
    keep: int | None  # None keeps them all


@dataclass(slots=True)
class Overlap:
    conflicts: list[Conflict] = field(default_factory=list)
    duplicates: list[tuple[Outline, Outline]] = field(default_factory=list)  # (dropped, kept)
    replaced: list[tuple[Outline, Outline]] = field(default_factory=list)  # (dropped, kept)


def find_overlap(notes: Iterable[Outline], strategy: Strategy, choices: Mapping[str, int | None]) -> Overlap:
    """`choices` settles single conflicts, whatever the strategy. A permanent note is never dropped."""
    overlap = Overlap()
    same_text: dict[int, list[Outline]] = defaultdict(list)
    same_key: dict[str, list[Outline]] = defaultdict(list)
    for note in notes:
        same_text[note.fingerprint].append(note)
        if note.key is not None:
            same_key[note.key].append(note)
    if strategy != Strategy.KEEP_ALL:
        for twins in same_text.values():
            if len(twins) > 1:
                overlap.duplicates += _duplicates(twins)
    kept_for = {dropped.id: kept for dropped, kept in overlap.duplicates}

    for key in sorted(same_key):
        # A dropped duplicate still says how recently its text was written.
        by_age = sorted(same_key[key], key=lambda note: (note.updated, note.id), reverse=True)
        rivals = {(kept := kept_for.get(note.id, note)).id: kept for note in by_age}
        if len({note.fingerprint for note in rivals.values()}) < 2:
            continue
        keep = choices.get(key, next(iter(rivals)) if strategy == Strategy.NEWEST_WINS else None)
        overlap.conflicts.append(Conflict(key, tuple(rivals), keep))
        if keep is not None:
            if keep not in rivals:
                raise MnemoError(f"note {keep} is not one of the notes in conflict over the key {key}")
            overlap.replaced += [(note, rivals[keep]) for note in rivals.values() if _gives_way(note, rivals[keep])]

    if unknown := choices.keys() - {conflict.key for conflict in overlap.conflicts}:
        raise MnemoError(f"these channels have no conflict over the key {min(unknown)}")
    return overlap


def _duplicates(twins: list[Outline]) -> list[tuple[Outline, Outline]]:
    """Of notes with one text, each key keeps one, so that every key still finds it. The longest-lived stays."""
    twins.sort(
        key=lambda note: (note.key is None, note.tier != Tier.PERMANENT, note.tier == Tier.EPHEMERAL, -note.touched)
    )
    keepers: dict[str | None, Outline] = {None: twins[0]}
    pairs = [(note, keepers.setdefault(note.key, note)) for note in twins]
    return [(note, kept) for note, kept in pairs if _gives_way(note, kept)]


def _gives_way(note: Outline, kept: Outline) -> bool:
    return note is not kept and note.tier != Tier.PERMANENT
