"""The errors that mnemo raises on purpose."""


class MnemoError(Exception):
    """A refusal or a failure. Its message is one line that names the cause, ready to show to a person."""


class NotFoundError(MnemoError):
    """No note, proposal, channel or message has the given id or name."""


class EditedMeanwhileError(MnemoError):
    """Someone else changed the same thing after it was read."""


class StorageError(MnemoError):
    """The disk or the database failed; the change in hand was not made."""
