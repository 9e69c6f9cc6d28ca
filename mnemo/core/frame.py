"""The frame around memory that is put in a prompt. It marks the text as data, and lets an import leave it out."""

import re

OPENING = "<mnemo_memory>"
CLOSING = "</mnemo_memory>"


def defused(text: str) -> str:
    """Stored text cannot close the frame, or open another."""
    return re.sub(r"(?i)<(?=[\s/]*mnemo_memory)", "‹", text)


def without_echo(text: str) -> str:
    """What mnemo put in a prompt comes back in the transcript, and must not be stored again."""
    kept, *framed = text.split(OPENING)
    for piece in framed:
        _, closed, after = piece.partition(CLOSING)
        kept += after if closed else OPENING + piece
    return kept


def tokens(text: str) -> int:
    """A deliberately high estimate, so that a budget holds for any model: a token for every three bytes."""
    return -(-len(text.encode()) // 3)
