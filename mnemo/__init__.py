"""mnemo: the memory that your AI agents share, and that you can see and correct. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mnemo.core.errors import (
        HeldForReviewError,
        LockedError,
        MnemoError,
        NotFoundError,
        NotKeptError,
        StoppedError,
        StorageError,
    )
    from mnemo.core.model import Channel, Message, Note, Order, Proposal, State, View, Where
    from mnemo.memory.merge import MergeRequest
    from mnemo.store import Store

__all__ = [
    "Channel",
    "HeldForReviewError",
    "LockedError",
    "MergeRequest",
    "Message",
    "MnemoError",
    "NotFoundError",
    "NotKeptError",
    "Note",
    "Order",
    "Proposal",
    "State",
    "StoppedError",
    "StorageError",
    "Store",
    "View",
    "Where",
]


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `mnemo --help` does not wait for the database layer."""
    if name in __all__:
        for module in ("core.errors", "core.model", "store", "memory.merge"):
            if found := getattr(import_module(f"mnemo.{module}"), name, None):
                return found
    raise AttributeError(f"module 'mnemo' has no attribute {name!r}")
