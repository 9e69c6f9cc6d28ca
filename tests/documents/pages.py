"""Documents as people leave them, for property tests."""

from datetime import UTC, datetime

from hypothesis import strategies as st

NOW = datetime(2026, 5, 8, 12, tzinfo=UTC)
OPEN, CLOSE = "<permanent_instruction>", "</permanent_instruction>"
AWKWARD = ["|", "\\", "&", "<br>", "<BR/>", "&#124;", "&amp;", "&lt;", "\n", " ", "-", "#", "<!--", "-->", "```", "é猫"]
values = st.lists(st.sampled_from(AWKWARD) | st.text("ab;:<>\u2028\t", max_size=3), max_size=6).map("".join)
values = values.map(str.strip).filter(bool)
ASIDES = [
    "",
    "Some prose.  ",
    "* a starred bullet",
    "<!-- a comment -->",
    "<!--\n## Profile\n- hidden\n| a | b |\n-->",
    "```md\n## Evolved Traits\n### 2026-05-08\n- fenced\n| Key |\n```",
    f"{OPEN}\nNever guess.\n{CLOSE}",
    f"Also {OPEN.upper()}be kind{CLOSE} here.",
]


@st.composite
def hand_edited(draw, parts):
    """The parts with other text between them, any mix of line ends, and perhaps a BOM or no final newline."""
    lines = []
    for part in parts:
        lines += "\n".join([part, *draw(st.lists(st.sampled_from(ASIDES), max_size=2))]).split("\n")
    ends = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"]])))
    text = draw(st.sampled_from(["", "\ufeff"])) + "".join(line + draw(ends) for line in lines)
    return text + draw(st.sampled_from(["", "The end"]))


def lines_without(text, *marks):
    """With their line ends."""
    return [line for line in text.splitlines(keepends=True) if not any(mark in line for mark in marks)]


def keeps_every_line(old, new):
    remaining = iter(new)
    return all(any(line in (other, other.rstrip("\r\n")) for other in remaining) for line in old)
