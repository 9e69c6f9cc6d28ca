"""Peewee models of the tables. The migrations define them; these are for writing queries.

No model is bound to a database, so any number of stores can be open at once.
"""

from peewee import AutoField, BareField, BooleanField, FloatField, IntegerField, Model, TextField


class Secret(BareField):
    """A text or a hash, which in an encrypted channel is a blob."""


class Table(Model):
    class Meta:
        legacy_table_names = False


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
    priority = IntegerField()
    auto_archive = BooleanField()
    auto_accept = BooleanField()
    backup = BooleanField()
    encrypted = BooleanField()
    style = TextField()
    learn_style = BooleanField()
    capture = TextField()
    share_with = TextField()
    style_preferences = TextField()
    learning = TextField()
    global_learning = TextField()


class Conversation(Scoped):
    channel = IntegerField()
    origin = TextField()
    name = Secret()
    identity = IntegerField()
    title = Secret(null=True)
    private = BooleanField()
    guest = TextField(null=True)


class ConversationCount(Table):
    conversation = IntegerField(primary_key=True)
    messages = IntegerField()
    characters = IntegerField()
    first = IntegerField(null=True)
    last = IntegerField(null=True)


class Message(Scoped):
    conversation = IntegerField()
    position = IntegerField()
    identity = Secret()
    name = Secret(null=True)
    role = TextField()
    speaker = Secret(null=True)
    time = IntegerField(null=True)
    length = IntegerField()
    traits = IntegerField()
    text = Secret()
    terms = Secret(null=True)


class Undistilled(Table):
    message = IntegerField(primary_key=True)


class Note(Scoped):
    channel = IntegerField()
    state = TextField()
    state_reason = TextField(null=True)
    key = Secret(null=True)
    topic = Secret()
    tier = TextField()
    pinned = BooleanField()
    importance = FloatField()
    author = TextField()
    routed = Secret()
    revision = IntegerField()
    fingerprint = Secret()
    import_identity = Secret(null=True)
    created = IntegerField()
    updated = IntegerField()
    touched = IntegerField()
    recalled = IntegerField()
    uses = IntegerField()
    retention_days = IntegerField(null=True)
    vouched = BooleanField()
    successor = IntegerField(null=True)
    salt = Secret(null=True)
    text = Secret()
    terms = Secret(null=True)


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
    fingerprint = Secret()
    replaced = IntegerField()
    text = Secret()


class Proposal(Scoped):
    decision = TextField()
    note = IntegerField(null=True)
    kind = TextField()
    author = TextField()
    replaces = IntegerField(null=True)
    about = IntegerField(null=True)
    reason = TextField(null=True)
    details = TextField()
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


class DocumentEdit(Scoped):
    path = TextField()
    before = TextField()
    after = TextField()


class Change(Scoped):
    summary = TextField()
    time = IntegerField()
    undone = BooleanField()
    automatic = BooleanField()
    final = BooleanField()
    work = TextField()
    linked = IntegerField(null=True)


class Inverse(Table):
    change = IntegerField()
    table_name = TextField()
    field = TextField()
    row_id = IntegerField()
    value = BareField(null=True)

    class Meta:
        primary_key = False
