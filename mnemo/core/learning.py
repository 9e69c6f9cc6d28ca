"""The kinds of thing that are learnt, which channels.yaml can weigh or keep within a channel."""

import re
from typing import Any

from mnemo.core import topics
from mnemo.core.model import Channel
from mnemo.core.rules import Rules

WRITING_STYLE, TECHNICAL_TERMS = "writing_style", "technical_terms"
KINDS = (WRITING_STYLE, TECHNICAL_TERMS, topics.PREFERENCES, topics.CORRECTIONS)
_OF_TOPIC = {
    topics.CONVENTIONS: TECHNICAL_TERMS,
    topics.PREFERENCES: topics.PREFERENCES,
    topics.CORRECTIONS: topics.CORRECTIONS,
}
_STYLE = (
    r"(?i)\b(?:tone|(?:in)?formal(?:ly)?|casual(?:ly)?|concise(?:ly)?|terse|brief|verbose|wordy|emojis?|jargon"
    r"|bullet(?:s| points?)|spelling|wording|writing style|prose|em.?dash(?:es)?|oxford comma|exclamation marks?"
    r"|greetings?|sign.?offs?|(?:short|long|shorter|longer|detailed) (?:answers|replies|responses|sentences|emails)"
    r"|(?:answers|replies|responses) short|(?:british|american|plain) english)\b"
)
_TERM = r"(?i)\b(?:refers to|stands for|means|is short for|we call)\b"


def kind_learnt(text: str, topic: str) -> str | None:
    if topic in (*_OF_TOPIC, topics.OTHER) and re.search(_STYLE, text):
        return WRITING_STYLE
    return _OF_TOPIC.get(topic) or (TECHNICAL_TERMS if re.search(_TERM, text) else None)


def in_force(name: str, channel: Channel, rules: Rules) -> dict[str, Any]:
    """A channel's `learning`, `global_learning` or `style_preferences`, over those given for all channels."""
    return {**rules.for_all.get(name, {}), **getattr(channel, name)}


def weight(text: str, topic: str, channel: Channel, rules: Rules) -> float:
    kind = kind_learnt(text, topic)
    if kind == WRITING_STYLE and not (channel.learn_style and rules.for_all.get("learn_style", True)):
        return 0
    return float(in_force("learning", channel, rules).get(kind or "", 1))


def is_local(text: str, topic: str, channel: Channel, rules: Rules) -> bool:
    """Whether it is meant for its own channel alone."""
    everywhere = in_force("global_learning", channel, rules)
    return not all(everywhere.values()) and not everywhere.get(kind_learnt(text, topic) or "", True)
