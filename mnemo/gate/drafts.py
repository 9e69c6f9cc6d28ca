"""A note that has passed the limits, redaction and screening. This is the slow part of the gate, and needs no lock."""

from dataclasses import dataclass

from mnemo.core import topics
from mnemo.core.model import Tier
from mnemo.core.text import fingerprint
from mnemo.facts import fact_key
from mnemo.gate import clean
from mnemo.gate.topics import guess_topic


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    fingerprint: int
    key: str | None
    own_key: str | None  # the one that its writer gave; otherwise `key` is mnemo's, for a fact with one current value
    topic: str
    channel: str | None  # as the writer named it
    tier: Tier | None
    pinned: bool
    importance: float
    written: int | None
    flag: str | None  # why it looks like prompt injection

    @property
    def words(self) -> str:
        """All that its writer chose."""
        return "\n".join(filter(None, [self.text, self.own_key, None if self.topic in topics.ALL else self.topic]))


def draft(
    text: str,
    *,
    key: str | None = None,
    topic: str | None = None,
    channel: str | None = None,
    tier: Tier | None = None,
    pinned: bool = False,
    importance: float = 0.5,
    written: int | None = None,
) -> Draft:
    text, own_key = clean.note(text), clean.label(key, "a key")
    key = own_key or (None if tier == Tier.EPHEMERAL else fact_key(text))
    topic = clean.topic(topic) or guess_topic(text, key)
    channel = None if channel is None else clean.channel_name(channel)
    flag = suspicion(text, own_key)
    return Draft(text, fingerprint(text), key, own_key, topic, channel, tier, pinned, importance, written, flag)


def suspicion(text: str, key: str | None) -> str | None:
    """Why a note looks like prompt injection. Its key is shown to agents too."""
    from mnemo.screening import screen

    reason = screen(text) or (screen(key) if key else None)
    return reason and f"looks like prompt injection ({reason})"
