"""The errors that mnemo raises on purpose."""


class MnemoError(Exception):
    """A refusal or a failure. Its message is one line that names the cause, ready to show to a person."""


class NotFoundError(MnemoError):
    """No note, proposal, channel or message has the given id or name."""


class EditedMeanwhileError(MnemoError):
    """Someone else changed the same thing after it was read."""


class LockedError(MnemoError):
    """It needs the key of the encrypted channels."""

    def __init__(self, what: str = "an encrypted channel") -> None:
        super().__init__(f"{what} is locked: `mnemo unlock` or MNEMO_PASSPHRASE opens it")


class NotKeptError(MnemoError):
    """Memory is paused or off, or a condition says that this text is not to be kept."""


class HeldForReviewError(MnemoError):
    """The text looked like prompt injection. It waits in Review instead of being a note."""


class StorageError(MnemoError):
    """The disk or the database failed; the change in hand was not made."""
