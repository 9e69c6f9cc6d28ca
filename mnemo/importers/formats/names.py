"""What a file's name says about it, when it is met in a folder or a zip and nobody asked for it by name."""

import re
from collections.abc import Container

SKIPPED_FOLDERS = frozenset({".git", "node_modules", "tool-results", "subagents", "__MACOSX"})

GEMINI_SESSION = re.compile(r"session-\d{4}-.*\.jsonl?")
TRANSCRIPT = re.compile(rf".*\.jsonl(?:\.zst)?|{GEMINI_SESSION.pattern}", re.IGNORECASE)
EXPORT_PART = re.compile(r"conversations(?:-\d+)?\.json|memories\.json", re.IGNORECASE)

# Such a file is meant to be imported, so a failure to read it is worth naming.
EXPECTED = re.compile(rf"{TRANSCRIPT.pattern}|{EXPORT_PART.pattern}|.*\.(?:ndjson|csv|tsv)", re.IGNORECASE)
# Most such files have nothing to do with memory, so only the content can tell.
POSSIBLE = re.compile(r".*\.(?:json|md|markdown|zip)", re.IGNORECASE)

# The metadata that macOS leaves beside a file that it copies, and a file that was uploaded to ChatGPT.
_BYSTANDER = re.compile(r"\._|file[-_][A-Za-z0-9]{20,}")


def is_passed_over(name: str, siblings: Container[str]) -> bool:
    if name.endswith(".zst") and name.removesuffix(".zst") in siblings:  # already unpacked
        return True
    if GEMINI_SESSION.fullmatch(name) and f"{name}l" in siblings:  # resumed, and carried on in JSON Lines
        return True
    return bool(_BYSTANDER.match(name))
