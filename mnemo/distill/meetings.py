"""Action items and participants, for the channels whose `capture` asks for them. English only."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core import topics
from mnemo.core.text import one_line
from mnemo.distill.statements import Statement

_LONGEST = 300
_NAME = r"[A-Z][\w'-]+"
_PATTERNS = {
    topics.ACTION_ITEMS: (
        r"(?i:(?:action(?: items?| points?)?|to.?dos?|next steps?|follow.?ups?) ?[:–-] ?\S)"
        rf"|(?!It|Th(?:at|is|ere))(?:{_NAME}|I|i)(?: will|'ll| (?:is|am) going to"
        r"| needs? to| agreed to| to (?=.* by ))(?! be\b) ?\w"
    ),
    topics.PARTICIPANTS: (
        r"(?i:(?:attendees|participants|present|attending|attended|on the call|in attendance)(?: ?:| were| are) ?\S)"
        rf"|(?i:(?:i |we )?(?:met|meeting|call|sync|spoke|talked) with) {_NAME}"
        rf"|{_NAME}(?:, {_NAME})*,? and {_NAME} (?:attended|joined|were (?:there|present))"
    ),
    topics.DECISIONS: r"(?i:(?:decisions?|decided|agreed) ?[:–-] ?\S)",
}


def meeting_statements(message: str, wanted: Sequence[str]) -> Iterator[Statement]:
    patterns = {topic: pattern for topic, pattern in _PATTERNS.items() if topic in wanted}
    for piece in re.split(r"\n|(?<=[.!]) +", message[:20_000]) if patterns else []:
        sentence = one_line(piece).lstrip("-*• ").replace("’", "'")
        if len(sentence) <= _LONGEST and "?" not in sentence and "[redacted]" not in sentence:
            for topic in [topic for topic, pattern in patterns.items() if re.match(pattern, sentence)][:1]:
                yield Statement(sentence, topic, None, 0.7, 0.8)
