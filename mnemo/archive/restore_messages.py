"""Adds an archive's new messages, and their conversations."""

from contextlib import suppress

from mnemo.archive.part import Part
from mnemo.core.errors import NotKeptError
from mnemo.db.archive import Record
from mnemo.db.journal import Recorder


def restore_messages(part: Part) -> None:
    for kind in ("note", "proposal"):
        for record in part.glance(kind):
            with suppress(TypeError):
                part.messages |= dict.fromkeys(record.get("sources", ()))
    conversations = {record["id"]: record for batch in part.batches("conversation") for record in batch}
    for batch in filter(None, part.batches("message")):
        with part.run.record(part.db) as change:
            _Batch(part, conversations, batch).store(change)


class _Batch:
    """Make it inside the transaction: it looks up what is here already."""

    def __init__(self, part: Part, conversations: dict[int, Record], batch: list[Record]) -> None:
        self._part, self._conversations, self._batch = part, conversations, batch
        identities = [form for message in batch for form in part.keys.forms(message["identity"])]
        homes = {conversations[old]["identity"] for each in batch if (old := each["conversation"]) in conversations}
        self._known = part.rows.messages(identities)
        self._erased = part.rows.erased([*identities, *homes])
        self._homes = part.rows.conversations(homes)  # by identity
        self._encrypted = {channel.id for channel in part.db.channels.all() if channel.encrypted}
        self._opened: list[Record] = []
        self._seen: set[object] = set()

    def store(self, change: Recorder) -> None:
        part, run = self._part, self._part.run
        messages = part.admitted(self._batch, self._admit)
        opened = run.numbered("conversation", self._opened)
        part.rows.add(change, "conversation", opened)
        ids = {identity: home["id"] for identity, home in self._homes.items()}
        ids |= {conversation["identity"]: conversation["id"] for conversation in opened}
        messages = [each | {"conversation": ids[each["home"]]} for each in run.numbered("message", messages)]
        part.rows.add(change, "message", messages)
        part.rows.mark_distilled(each["id"] for each in messages if each["distilled"])
        part.messages |= {each["was"]: each["id"] for each in messages if each["was"] in part.messages}
        run.report.added.update(conversation=len(opened), message=len(messages))

    def _admit(self, message: Record) -> Record | None:
        part, forms = self._part, self._part.keys.forms(message["identity"])
        for form in forms:
            if form in self._known and message["id"] in part.messages:
                part.messages[message["id"]] = self._known[form]
            if form in self._known or form in self._erased or form in self._seen:
                return None
        if (theirs := self._conversations.get(message["conversation"])) is None:
            raise NotKeptError("its conversation could not be read")
        if theirs["identity"] in self._erased:
            return None
        part.policy.check_time(message["time"])
        part.check(message["text"], app=theirs["origin"])
        home = self._homes.get(theirs["identity"]) or self._new_home(theirs)
        if theirs["private"] and not home["private"]:
            raise NotKeptError("its conversation is private in the archive, and is not here")
        message = part.keys.stored("message", message, home["channel"] in self._encrypted)
        if theirs["identity"] not in self._homes:  # only now, so that no conversation is left with no message
            self._homes[theirs["identity"]] = home
            self._opened.append(home)
        home["last"] = max(home["last"] + 1, message["position"])
        self._seen.update(forms)
        return message | {"home": theirs["identity"], "position": home["last"]}

    def _new_home(self, theirs: Record) -> Record:
        part = self._part
        channel = part.channel(theirs["channel"])
        home: Record = theirs | {"last": 0}
        try:
            part.check(home["title"], app=theirs["origin"])
        except NotKeptError:
            home["title"] = None
        return part.keys.stored("conversation", home, channel.id in self._encrypted) | {"channel": channel.id}
