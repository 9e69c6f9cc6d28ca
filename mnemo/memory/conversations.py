"""Reading the original record."""

from mnemo.core.model import Message
from mnemo.core.refs import message_id, unknown
from mnemo.db.database import Database


class Conversations:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        return self._db.conversations.count()

    def around(self, ref: str, radius: int = 2) -> list[Message]:
        """A message, with up to `radius` of its neighbours on each side."""
        messages = self._db.conversations.around(message_id(ref), radius)
        if not messages:
            raise unknown("message", message_id(ref))
        return messages
