"""What the text formats hold: the active notes and the conversations that are fit to be written in the clear."""

from collections.abc import Iterator, Sequence

from mnemo.archive.progress import Tally
from mnemo.core.errors import LockedError
from mnemo.core.model import Channel, Conversation, Message, Note, View
from mnemo.core.refs import conversation_id
from mnemo.core.text import counted
from mnemo.db.archive import StoredRows
from mnemo.db.database import Database

_PAGE = 200


class Contents:
    def __init__(self, db: Database, only: Channel | None, include_private: bool, tally: Tally) -> None:
        """Naming a channel counts as asking for it."""
        self._db, self._tally = db, tally
        every = [only] if only else db.channels.all()
        self.channels = [each for each in every if include_private or only or not each.guarded]
        for channel in self.channels:
            if channel.encrypted and not db.unlocked:
                raise LockedError(f"channel {channel.name}")

        rows = db.tables(StoredRows)
        self._conversations: dict[int, list[int]] = {channel.id: [] for channel in self.channels}
        hidden = 0
        for row in rows.conversations(list(self._conversations)):
            if include_private or not (row["private"] or row["guest"]):
                self._conversations[row["channel"]].append(row["id"])
            else:
                hidden += 1
        tally.total = sum(channel.notes for channel in self.channels) + rows.count_messages(list(self._conversations))

        guarded = [each.name for each in every if each.id not in self._conversations]
        left_out = [f"the private or encrypted channel{'s' * (len(guarded) > 1)} {', '.join(guarded)}"] * bool(guarded)
        left_out += [counted(hidden, "private or guest conversation")] * bool(hidden)
        if left_out:
            tally.remarks.append(f"left out {' and '.join(left_out)}")
        if opened := [channel.name for channel in self.channels if channel.encrypted]:
            tally.remarks.append(f"{', '.join(opened)} is not encrypted in this file")

    def is_empty(self, channel: Channel) -> bool:
        return not (channel.notes or self._conversations[channel.id])

    def notes(self, channel: Channel) -> Iterator[Note]:
        ids = self._db.notes.ids(View(channel=channel.name, by_topic=True))
        return self._tally.counting("notes", (note for page in _pages(ids) for note in self._db.notes.get(page)))

    def conversations(self, channel: Channel) -> Iterator[Conversation]:
        pages = map(self._db.conversations.get, _pages(self._conversations[channel.id]))
        return self._tally.counting("conversations", (each for page in pages for each in page))

    def messages(self, conversation: Conversation) -> Iterator[Message]:
        table = self._db.conversations
        pages = map(table.messages, _pages(table.message_ids([conversation_id(conversation.ref)])))
        return self._tally.counting("messages", (each for page in pages for each in page))


def _pages(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _PAGE] for start in range(0, len(ids), _PAGE))
