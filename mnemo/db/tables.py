"""Peewee models of the tables. The migrations define them; these are for writing queries.

No model is bound to a database, so any number of stores can be open at once.
"""

from peewee import AutoField, BareField, BooleanField, FloatField, IntegerField, Model, TextField


class Table(Model):
    class Meta:
        legacy_table_names = False


class Scope(Table):
    id = AutoField()
    agent = TextField()
    user = TextField()


class Scoped(Table):
    id = AutoField()
    scope = IntegerField()


class Channel(Scoped):
    name = TextField()
    description = TextField()
    keywords = TextField()
    retention_days = IntegerField(null=True)
    privacy = TextField()
    purpose = TextField(null=True)
    archived = BooleanField()
    merged_into = IntegerField(null=True)


class Conversation(Scoped):
    channel = IntegerField()
    origin = TextField()
    name = TextField()
    identity = IntegerField()
    title = TextField(null=True)
    private = BooleanField()


class ConversationCount(Table):
    conversation = IntegerField(primary_key=True)
    messages = IntegerField()
    characters = IntegerField()
    first = IntegerField(null=True)
    last = IntegerField(null=True)


class Message(Scoped):
    conversation = IntegerField()
    position = IntegerField()
    identity = IntegerField()
    name = TextField(null=True)
    role = TextField()
    speaker = TextField(null=True)
    time = IntegerField(null=True)
    length = IntegerField()
    traits = IntegerField()
    text = TextField()
    terms = TextField(null=True)


class Undistilled(Table):
    message = IntegerField(primary_key=True)


class Note(Scoped):
    channel = IntegerField()
    state = TextField()
    state_reason = TextField(null=True)
    key = TextField(null=True)
    topic = TextField()
    tier = TextField()
    pinned = BooleanField()
    importance = FloatField()
    author = TextField()
    routed = TextField()
    revision = IntegerField()
    fingerprint = IntegerField()
    import_identity = IntegerField(null=True)
    created = IntegerField()
    updated = IntegerField()
    touched = IntegerField()
    recalled = IntegerField()
    uses = IntegerField()
    text = TextField()
    terms = TextField(null=True)


class NoteCount(Table):
    scope = IntegerField()
    channel = IntegerField()
    state = TextField()
    topic = TextField()
    notes = IntegerField()

    class Meta:
        primary_key = False


class NoteSource(Table):
    id = AutoField()
    note = IntegerField()
    message = IntegerField()


class Revision(Table):
    id = AutoField()
    note = IntegerField()
    number = IntegerField()
    fingerprint = IntegerField()
    replaced = IntegerField()
    text = TextField()


class Proposal(Scoped):
    decision = TextField()
    note = IntegerField(null=True)
    key = TextField(null=True)
    topic = TextField()
    importance = FloatField()
    confidence = FloatField()
    fingerprint = IntegerField()
    said = IntegerField()
    skipped = IntegerField()
    text = TextField()


class ProposalSource(Table):
    proposal = IntegerField()
    message = IntegerField()

    class Meta:
        primary_key = False


class Tombstone(Table):
    scope = IntegerField()
    digest = IntegerField()

    class Meta:
        primary_key = False


class Change(Scoped):
    summary = TextField()
    time = IntegerField()
    undone = BooleanField()
    automatic = BooleanField()
    final = BooleanField()


class Inverse(Table):
    change = IntegerField()
    table_name = TextField()
    field = TextField()
    row_id = IntegerField()
    value = BareField(null=True)

    class Meta:
        primary_key = False
