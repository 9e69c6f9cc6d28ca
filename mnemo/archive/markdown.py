"""Markdown, for reading. No stored text can become a heading, a link, an image or HTML in it."""

import re
from itertools import groupby
from typing import IO

from mnemo.archive.contents import Contents
from mnemo.core import phrases
from mnemo.core.model import Note, Tier
from mnemo.core.text import one_line, printable

START = "<!-- Exported by mnemo -->"
_MARKUP = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[-+=#>]|#$")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def write_markdown(file: IO[str], contents: Contents) -> None:
    file.write(f"{START}\n")
    for channel in contents.channels:
        if contents.is_empty(channel):
            continue
        file.write(f"\n# {_escaped(channel.name)}\n")
        for topic, notes in groupby(contents.notes(channel), lambda note: note.topic):
            file.write(f"\n## Notes: {_escaped(topic)}\n\n")
            file.writelines(map(_item, notes))
        for conversation in contents.conversations(channel):
            file.write(f"\n## Conversation: {_escaped(one_line(conversation.title or conversation.name))}\n")
            for message in contents.messages(conversation):
                when = f", {phrases.local_time(message.time)}" if message.time else ""
                quoted = "  \n> ".join(_lines(message.text))
                file.write(f"\n**{_escaped(message.speaker or message.role)}**{when}\n\n> {quoted}\n")


def _item(note: Note) -> str:
    facts = [f"key {_escaped(note.key)}"] if note.key else []
    facts += ["pinned"] * note.pinned + [note.tier] * (note.tier != Tier.MUTABLE)
    about = ", ".join([*facts, phrases.local_time(note.updated)])
    text = "  \n  ".join(_lines(note.text))
    return f"- {text} *({about})*\n"


def _lines(text: str) -> list[str]:
    """An indent is kept as spaces that do not break, since four plain ones would start a block of code."""
    lines = printable(text).split("\n")
    return ["\xa0" * (len(line) - len(line.lstrip(" "))) + _escaped(line.strip(" ")) for line in lines]


def _escaped(line: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(line)))
