"""The tools. Each class is one: its docstring and fields are what the agent reads, so every word of them costs."""

from functools import cache
from typing import Any, ClassVar, Literal

from mcp import types
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mnemo.agents.assistant import Assistant
from mnemo.core import limits
from mnemo.core.errors import HeldForReviewError, MnemoError
from mnemo.core.text import one_line, shorten
from mnemo.mcp import replies

MOST_ITEMS = 20


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)
    read_only: ClassVar[bool] = False
    destructive: ClassVar[bool] = False  # its purpose includes taking something away

    def run(self, assistant: Assistant) -> str:
        raise NotImplementedError


class Remember(Tool):
    """Save one fact, decision, preference or correction that will matter in a later conversation. Write it so that
    it stands alone. Not for routine progress or secrets. The user can see, edit and undo it."""

    note: str
    id: int | str = Field("", description="Revise this note instead of adding one")
    key: str = Field("", description="A short slug like decision-auth-1. Saving under a known key revises its note")
    channel: str = Field("", description="Leave out unless the user names one")
    sources: list[str] = Field([], max_length=MOST_ITEMS, description="Refs from query_source, like message:12")
    tier: Literal["mutable", "ephemeral"] | None = Field(None, description="mutable by default; ephemeral lasts 7 days")

    def run(self, assistant: Assistant) -> str:
        given = self.model_dump(exclude={"note", "id"}, exclude_defaults=True)
        return replies.saved(*assistant.remember(self.note, note_id=None if self.id == "" else self.id, **given))


class SummarizeTask(Tool):
    """At the end of a task, save a one-line summary of what was done and what is left. It is keyed by the task,
    replaces an earlier summary of it, and lasts 7 days."""

    task: str = Field(description="The task, as the user put it")
    summary: str

    def run(self, assistant: Assistant) -> str:
        return replies.saved(*assistant.summarize_task(self.task, self.summary))


class Recall(Tool):
    """Get what is remembered about a task or question; use it before starting one. With no arguments, gives the
    persona, the user's profile and the pinned notes. A note is not proof: check quotes with query_source."""

    read_only = True
    query: str = Field("", max_length=limits.NOTE_CHARS, description="The task or question, in plain words")
    key: str = Field("", description="Instead: the note with exactly this key")
    prefix: str = Field("", description="Instead: the notes whose keys start so, as in task-")

    def run(self, assistant: Assistant) -> str:
        if not (self.query.strip() or self.key or self.prefix):
            return assistant.introduction() or "Nothing is stored yet."
        return replies.recalled(assistant.recall(self.query, key=self.key or None, prefix=self.prefix or None))


class QuerySource(Tool):
    """Search past conversations and notes by text, or open a ref with the dialogue around it. With neither, lists
    the latest rows of a table."""

    read_only = True
    text: str = Field("", max_length=limits.NOTE_CHARS)
    ref: str = Field("", description="Like message:12, note:3 or conversation:4")
    table: Literal["notes", "messages", "conversations"] | None = None
    channel: str = Field("", description="Only this one. Each git project has a channel named after its folder")
    since: str = Field("", description="An ISO 8601 date or time")
    until: str = ""
    include_archived: bool = False
    limit: int = Field(8, ge=1, le=MOST_ITEMS)
    cursor: str = Field("", description="From the previous page")
    offset: int = Field(0, ge=0, description="With a ref: skip this many characters of a text that was cut")

    def run(self, assistant: Assistant) -> str:
        given = self.model_dump(exclude={"limit", "offset"}, exclude_defaults=True)
        found = assistant.query_source(limit=self.limit, **given)
        return replies.page(found, self.text, self.offset if self.ref else 0)


class Forget(Tool):
    """Forget a note that is wrong, or that the user wants gone. The user can undo it. Its conversation stays."""

    destructive = True
    id: int | str

    def run(self, assistant: Assistant) -> str:
        return replies.line(f"{assistant.forget(self.id).summary.removesuffix(' for an agent')}; the user can undo it.")


class UpdateProfile(Tool):
    """Change rows in USER.md, the profile of whoever you are talking to. It may wait for the user's review.
    Sections and columns, the key first. The user: Profile, Preferences (Key, Value); Collaboration Notes (Topic, Note).
    A guest: Profile, Preferences (Key, Value); Notes (Topic, Note). A group: People (Nickname, Identity, Notes);
    Group Vibe (Aspect, Description); Topic Hints (Topic, Hint)."""

    destructive = True
    section: str
    operation: Literal["upsert", "remove"]
    rows: list[dict[str, str]] = Field(
        [], max_length=MOST_ITEMS, description='To upsert, like [{"Key": "city", "Value": "Oslo"}]'
    )
    keys: list[str] = Field([], max_length=MOST_ITEMS, description="To remove, by the key column")
    indexes: list[int] = Field([], max_length=MOST_ITEMS, description="To remove, by the # column")

    def run(self, assistant: Assistant) -> str:
        if self.operation == "upsert" and self.rows and not (self.keys or self.indexes):
            return replies.line(assistant.documents.upsert_rows(self.section, self.rows))
        if self.operation == "remove" and (self.keys or self.indexes) and not self.rows:
            return replies.line(assistant.documents.remove_rows(self.section, self.keys, self.indexes))
        raise MnemoError("upsert takes rows, and remove takes keys or indexes")


class UpdateTraits(Tool):
    """List, add or remove traits in SOUL.md: lasting habits of yours that the user asked for, like "States the
    tradeoff before the recommendation". A change may wait for the user's review."""

    destructive = True
    operation: Literal["list", "add", "remove"]
    trait: str = Field("", description="To add")
    key: str = Field("", description="To remove; list gives the keys")

    def run(self, assistant: Assistant) -> str:
        if self.operation == "list":
            return replies.traits(assistant.documents.traits())
        if self.operation == "add" and self.trait:
            return replies.line(assistant.documents.add_trait(self.trait))
        if self.operation == "remove" and self.key:
            return replies.line(assistant.documents.remove_trait(self.key))
        raise MnemoError("add takes a trait, and remove takes a key")


class ReadFile(Tool):
    """Read SOUL.md (your persona), USER.md or another Markdown memory file. With no name, lists them."""

    read_only = True
    name: str = ""
    offset: int = Field(0, ge=0, description="In characters")

    def run(self, assistant: Assistant) -> str:
        documents = assistant.documents
        return replies.file(documents.read(self.name) if self.name else "\n".join(documents.names()), self.offset)


class EditFile(Tool):
    """Replace one passage of a Markdown memory file, or add to its end. For USER.md, use update_profile.
    Permanent instructions cannot be changed."""

    destructive = True
    name: str
    old: str = Field("", description="The exact text, found once. Leave out to append, making the file if need be")
    new: str

    def run(self, assistant: Assistant) -> str:
        return replies.line(assistant.documents.edit_file(self.name, self.old, self.new))


TOOLS: dict[str, type[Tool]] = {
    "remember": Remember,
    "recall": Recall,
    "query_source": QuerySource,
    "forget": Forget,
    "update_profile": UpdateProfile,
    "summarize_task": SummarizeTask,
    "update_traits": UpdateTraits,
    "read_file": ReadFile,
    "edit_file": EditFile,
}


def call(assistant: Assistant, name: str, arguments: dict[str, Any]) -> str:
    if name not in TOOLS:
        raise MnemoError(f'there is no tool "{shorten(name, 40)}"; there are {", ".join(TOOLS)}')
    try:  # some models send null for what they leave out
        tool = TOOLS[name].model_validate({field: value for field, value in arguments.items() if value is not None})
    except ValidationError as error:
        faults = {str(fault["loc"][0] if fault["loc"] else name): fault["msg"] for fault in reversed(error.errors())}
        told = "; ".join(f"{shorten(field, 40)}: {fault}" for field, fault in list(faults.items())[:3])
        raise MnemoError(f"{told}. {name} takes {', '.join(TOOLS[name].model_fields)}") from None
    try:
        return tool.run(assistant)
    except HeldForReviewError as held:
        return replies.line(f"Not in use yet: {held}. Only the user can accept it, so do not send it again.")


@cache
def describe(name: str) -> types.Tool:
    tool = TOOLS[name]
    schema = tool.model_json_schema()
    description = one_line(schema.pop("description"))
    del schema["title"]
    schema["properties"] = {field: _plain(each) for field, each in schema["properties"].items()}
    hints = types.ToolAnnotations(
        read_only_hint=tool.read_only, destructive_hint=tool.destructive, open_world_hint=False
    )
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    """Without what tells a model nothing: the title, an empty default, and "or null"."""
    if {"type": "null"} in field.get("anyOf", ()):
        field = field.pop("anyOf")[0] | field
    return {name: value for name, value in field.items() if name != "title" and (name != "default" or value)}
