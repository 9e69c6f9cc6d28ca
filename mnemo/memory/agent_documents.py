"""What an agent may do with SOUL.md, USER.md and the other memory files."""

from collections.abc import Mapping, Sequence

from mnemo.memory.documents import Documents


class AgentDocuments:
    """Each change returns one line for the agent: that it was made, or that it waits for review."""

    def __init__(self, documents: Documents, guest: str | None, group: str | None) -> None:
        self._documents, self._guest, self._group = documents, guest, group

    def opening(self) -> list[tuple[str, str]]:
        """(heading, text) pieces for the start of a conversation, the most important first."""
        return []

    def names(self) -> list[str]:
        """SOUL.md, USER.md (this speaker's profile) and the memory files that it may read."""
        raise NotImplementedError

    def read(self, name: str) -> str:
        raise NotImplementedError

    def edit_file(self, name: str, old: str, new: str) -> str:
        """Replaces the one place that holds `old`. With no `old`, adds `new` at the end, making the file if need be."""
        raise NotImplementedError

    def traits(self) -> list[tuple[str, str]]:
        """(key, trait)."""
        raise NotImplementedError

    def add_trait(self, trait: str) -> str:
        raise NotImplementedError

    def remove_trait(self, key: str) -> str:
        raise NotImplementedError

    def upsert_rows(self, section: str, rows: Sequence[Mapping[str, str]]) -> str:
        raise NotImplementedError

    def remove_rows(self, section: str, keys: Sequence[str] = (), indexes: Sequence[int] = ()) -> str:
        raise NotImplementedError
