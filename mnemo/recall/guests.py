"""What is taken out of a result before a guest gets it. Which rows they get at all is settled in `search.scope`."""

from dataclasses import replace
from typing import TypeVar

from mnemo.core.model import Conversation, Message, Note, Where
from mnemo.recall.context import Context
from mnemo.search.scope import is_filtered

Item = TypeVar("Item", Note, Message, Conversation)


def censored(item: Item, where: Where) -> Item:
    if where.guest is None:
        return item

    def unless_filtered(text: str | None) -> str | None:
        return None if is_filtered(where, text) else text

    if isinstance(item, Note):  # its sources are the owner's conversations, and its routing is the owner's rules
        return replace(item, sources=(), routed="")
    if isinstance(item, Conversation):
        return replace(item, name=unless_filtered(item.name) or item.ref, title=unless_filtered(item.title))
    name = unless_filtered(item.conversation) or item.conversation_ref
    return replace(item, conversation=name, title=unless_filtered(item.title), id=unless_filtered(item.id))


class GuestContext:
    """Stands in front of a `Context`, and passes on only what the guest may read."""

    def __init__(self, context: Context, where: Where) -> None:
        self._context, self._where = context, where

    def __getattr__(self, name: str) -> object:
        return getattr(self._context, name)

    def add(self, heading: str, text: str, reserve: int = 0) -> bool:
        return not is_filtered(self._where, text) and self._context.add(heading, text, reserve)

    def add_item(self, heading: str, item: Note | Message, about: str, reserve: int = 0) -> bool:
        if isinstance(item, Note):
            return self._context.add_item(heading, censored(item, self._where), about, reserve)
        return not is_filtered(self._where, item.speaker) and self._context.add_item(heading, item, about, reserve)
