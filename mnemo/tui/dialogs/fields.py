"""Form fields that complete what is typed. Tab or the right arrow takes the suggestion."""

import asyncio
import os
from pathlib import Path

from textual.suggester import Suggester, SuggestFromList

from mnemo.config.home import expand
from mnemo.core.errors import MnemoError
from mnemo.store import Store
from mnemo.tui.dialogs.form import Field


def channel_field(store: Store, value: str, placeholder: str) -> Field:
    names = [channel.name for channel in store.channels.all() if not channel.archived]
    return Field("channel", value, placeholder, suggester=SuggestFromList(names))


def path_field(placeholder: str, value: str = "") -> Field:
    return Field("path", value, placeholder, suggester=_PathSuggester(use_cache=False, case_sensitive=True))


def typed_path(text: str) -> Path:
    if not (text := text.strip().strip("'\"")):  # a file dragged into a terminal arrives in quotes
        raise MnemoError("type a path")
    return expand(text)


class _PathSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        return await asyncio.to_thread(_complete, value)  # a folder may be huge, or on a slow disk


def _complete(typed: str) -> str | None:
    folder, start = os.path.split(typed)
    try:
        names = [entry.name for entry in expand(folder).iterdir()] if start else []
    except (OSError, ValueError):
        return None
    return min(
        (typed + name[len(start) :] for name in names if name.startswith(start) and name.isprintable()), default=None
    )
