"""What an @memory or @channel command looks like. The parser reads it, and transcript readers leave it out."""

import re

# Clients use @ for files and resources too, and "@memory.md", "@memory/a.py" and "@memory:file://a" are none of ours.
_NAME = r"(?::(?P<name>(?!\S*://)\S*))"
MEMORY = re.compile(rf"\s*(?P<others>(?:@(?!memory\b)\w+\s+){{0,4}})@memory{_NAME}?(?:\s+|$)", re.IGNORECASE)
CHANNEL = re.compile(rf"\s*@channel(?:{_NAME}(?:\s+|$)|\s*$)", re.IGNORECASE)  # "@channel lunch?" is someone's chat


def is_command(text: str) -> bool:
    return bool(MEMORY.match(text) or CHANNEL.match(text))
