"""What the exports of ChatGPT and Claude.ai share: a list of conversations, each a tree of edits and retries."""

from collections.abc import Callable, Iterator

from mnemo.core.incoming import NO_LINE, BadRecord, Incoming, LeftOut
from mnemo.core.text import shorten
from mnemo.importers.formats.json_stream import items
from mnemo.importers.formats.source import Record, Source, UnreadableError
from mnemo.importers.formats.transcript import string

PLACES = ("item", "conversations.item", "")  # a list, a list in an object, or one conversation


def read_conversations(
    source: Source, place: str, id_fields: tuple[str, ...], read_one: Callable[[str, Record], Iterator[Incoming]]
) -> Iterator[Incoming]:
    for number, record in enumerate(items(source, place), start=1):
        try:
            if not isinstance(record, dict):
                raise UnreadableError("not a JSON object")
            name = next(filter(None, (string(record, field) for field in id_fields)), None)
            if name is None:
                raise UnreadableError("it has no id")
            if record.get("is_do_not_remember"):
                # By its id, since even its title is not to be remembered.
                yield LeftOut(NO_LINE, f'conversation {number} ({shorten(name, 40)}) is marked "do not remember"')
            else:
                yield from read_one(name, record)
        except UnreadableError as error:
            yield BadRecord(NO_LINE, f"conversation {number}: {error}")


def visible_branch(parents: dict[str, str | None], leaf: str | None) -> list[str]:
    """The ids from the root to the leaf, or to the newest leaf if that one is unknown.

    `parents` is in order of time. A root's parent is None; any other that is missing is taken to be the one before.
    """
    ids = list(parents)
    if not any(parents.values()):
        return ids  # an export that records no branches
    if leaf not in parents:
        answered = set(parents.values())
        leaf = next((each for each in reversed(ids) if each not in answered), ids[-1])
    before = dict(zip(ids[1:], ids, strict=False))
    branch: dict[str, None] = {}
    while leaf is not None and leaf not in branch:
        branch[leaf] = None
        parent = parents[leaf]
        leaf = parent if parent is None or parent in parents else before.get(leaf)
    return list(reversed(branch))
