"""A merge preview in words."""

from mnemo.core.retention import spell_retention
from mnemo.core.text import counted
from mnemo.memory.merge import MergePreview


def facts(plan: MergePreview) -> list[tuple[str, str]]:
    settled = sum(conflict.keep is not None for conflict in plan.conflicts)
    target = counted(plan.existing.notes, "note") if plan.existing else "new"
    were_kept = ", ".join(f"{channel.name} {spell_retention(channel.retention_days)}" for channel in plan.channels)
    return [
        ("from", ", ".join(f"{channel.name} ({counted(channel.notes, 'note')})" for channel in plan.sources)),
        ("into", f"{plan.into} ({target})"),
        ("strategy", plan.strategy),
        ("conflicts", f"{len(plan.conflicts):,}, of which {settled:,} keep one note" if plan.conflicts else "none"),
        ("archived", f"{counted(plan.duplicates, 'duplicate')}, {plan.replaced:,} replaced, and the source channels"),
        ("result", f"{counted(plan.notes, 'note')}, {counted(plan.conversations, 'conversation')}"),
        ("keywords", ", ".join(plan.keywords) or "none"),
        ("retention", f"{spell_retention(plan.retention_days)} (now: {were_kept})"),
        (
            "privacy",
            plan.privacy
            + ", encrypted" * plan.encrypted
            + (f" (newly so for {', '.join(plan.hidden)})" if plan.hidden else ""),
        ),
    ]


def warnings(plan: MergePreview) -> list[str]:
    """What the person's own choices give up."""
    found = []
    if plan.shortened:
        found.append(f"{counted(plan.shortened, 'note')} will expire sooner.")
    if plan.exposed:
        found.append(f"What is in {', '.join(plan.exposed)} will no longer be private.")
    if len({channel.backup for channel in plan.channels}) > 1:
        found.append(f"One of these channels is left out of backups, so all of {plan.into} will be.")
    if plan.encrypted and not all(channel.encrypted for channel in plan.channels):
        found.append(
            "Encrypting the rest drops the proposals about it and replaces the backups; undo cannot restore those."
        )
    return found
