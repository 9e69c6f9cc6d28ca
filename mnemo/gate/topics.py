"""A topic for a note that was given none."""

import re

from mnemo.core import topics

_KEY_FAMILIES = {
    "user": topics.ABOUT_ME,
    "feedback": topics.CORRECTIONS,
    "decision": topics.DECISIONS,
    "project": topics.PROJECTS,
    "conversation": "conversations",
    "benchmark": "benchmarks",
    "release": "releases",
    "agent": "agents",
}
_OPENINGS = {
    topics.PREFERENCES: r"(i|user|the user) (\S+ )?(prefer|like|love|hate|dislike|enjoy)s?\b|my favou?rite\b",
    topics.DECISIONS: r"(i|we)(['’]ve| have)? (decided|chose|agreed|settled)\b|decision\b",
    topics.ABOUT_ME: r"i(['’]m| am| live| work| moved| speak| was born| grew up)\b|my \w+(['’]s \w+)? (is|are)\b",
    topics.CONVENTIONS: r"(we )?(always|never|use|avoid|prefer)\b",
}


def guess_topic(text: str, key: str | None) -> str:
    family = (key or "").partition("-")[0].lower()
    if family in _KEY_FAMILIES:
        return _KEY_FAMILIES[family]
    opening = text[:60].lower()
    return next((topic for topic, pattern in _OPENINGS.items() if re.match(pattern, opening)), topics.OTHER)
