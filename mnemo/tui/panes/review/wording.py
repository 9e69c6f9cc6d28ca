"""How each kind of proposal looks: as a row, in full, and in the footer."""

import re
from dataclasses import dataclass

from rich.console import RenderableType
from rich.text import Text

from mnemo.core import phrases
from mnemo.core.model import Author, Kind, Message, Proposal
from mnemo.memory.review import ProposalDetail
from mnemo.tui.diff import unified, word_diff
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.text_panel import facts_table

SOURCE_CHARS, NEIGHBOUR_CHARS = 420, 160
_PAIRS = (Kind.DUPLICATE, Kind.REPLACEMENT)


@dataclass(frozen=True, slots=True)
class Wording:
    label: str
    style: str
    title: str
    accept: str = "Accept"
    reject: str = "Reject"


WORDINGS = {
    Kind.NOTE: Wording("new", "muted", "Proposal"),
    Kind.REVISION: Wording("revises", "warning", "A changed fact"),
    Kind.FLAGGED: Wording("flagged", "error", "Kept from your agents", "Save anyway"),
    Kind.DUPLICATE: Wording("repeats", "primary", "The same thing twice?", "Merge", "Keep both"),
    Kind.REPLACEMENT: Wording("replaces", "warning", "Has this changed?", "Replace", "Keep both"),
    Kind.SHARE: Wording("share", "success", "Share it with every user?", "Share", "Not this"),
    Kind.PROFILE: Wording("profile", "accent", "A change to your profile"),
    Kind.TRAIT: Wording("trait", "accent", "A change to the soul"),
}


def draw(proposal: Proposal, width: int) -> Text:
    wording = WORDINGS[proposal.kind]
    repeats = f"×{len(proposal.sources)}" if len(proposal.sources) > 1 else ""
    # Several pairs may keep the same note, and so have the same text.
    pair = f"note {proposal.replaces} → {proposal.about}: " if proposal.kind in _PAIRS else ""
    return (
        cell(wording.label, 9, wording.style)
        + plain(pair, "muted")
        + cell(proposal.text, width - 31 - len(pair))
        + cell(repeats, 4, "muted", right=True)
        + cell("skipped" if proposal.skipped else proposal.topic, 12, "muted", right=True)
        + cell(phrases.age(proposal.said), 5, "muted", right=True)
    )


def describe(detail: ProposalDetail) -> list[RenderableType]:
    proposal = detail.proposal
    parts: list[RenderableType] = [plain(proposal.text, "bold")]
    if proposal.reason:
        parts.append(plain(f"It {proposal.reason}.", "error" if proposal.kind == Kind.FLAGGED else "warning"))
    facts = [("goes to", detail.channel), ("said" if proposal.sources else "since", phrases.local_time(proposal.said))]
    facts += [("key", proposal.key)] if proposal.key else []
    facts += [("from", f"an {proposal.author}")] * (proposal.author in (Author.AGENT, Author.IMPORT))
    return [*parts, Text(), *_effect(detail), Text(), facts_table(facts)]


def turn(message: Message, proposal: Proposal) -> Text:
    if message.ref not in proposal.sources:
        words = plain(phrases.excerpt(message.text, "", NEIGHBOUR_CHARS), "muted")
        return plain(f"{phrases.speaker(message)}\n", "muted") + words + "\n"
    words = plain(phrases.excerpt(message.text, proposal.text, SOURCE_CHARS))
    words.highlight_regex("(?i)" + r"\s+".join(map(re.escape, proposal.text.rstrip(".").split())), "match")
    return plain(f"» {phrases.speaker(message)}\n", "heading") + words + "\n"


def _effect(detail: ProposalDetail) -> list[RenderableType]:
    proposal, note = detail.proposal, detail.nearest
    if detail.diff is not None:
        return [unified(detail.diff) or plain(f"It would leave {detail.channel} as it is.", "muted")]
    if proposal.kind == Kind.SHARE:
        return [plain("A copy goes to every user of this agent, without your name or your conversation.", "muted")]
    if note is None:
        return [plain("No note is like it.", "muted")]
    before, after = word_diff(note.text, proposal.text)
    if proposal.kind in _PAIRS:
        return [facts_table([(f"archives note {note.id}", before), (f"keeps note {proposal.about}", after)])]
    relation = "Replaces" if note.id == proposal.replaces else "Nearest is"
    heading = plain(f"{relation} note {note.id} in {note.channel}:", "muted")
    return [heading, facts_table([("-", before), ("+", after)])]
