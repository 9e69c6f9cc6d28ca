"""The errors that mnemo raises on purpose."""


class MnemoError(Exception):
    """A refusal or a failure. Its message is one line that names the cause, ready to show to a person."""


class NotFoundError(MnemoError):
    """No note, proposal, channel or message has the given id or name."""


class EditedMeanwhileError(MnemoError):
    """Someone else changed the same thing after it was read."""


class LockedError(MnemoError):
    """It needs the key of the encrypted channels."""

    def __init__(self, what: str = "an encrypted channel", has_key: bool = True) -> None:
        cure = "`mnemo unlock` or MNEMO_PASSPHRASE opens it" if has_key else "`mnemo encryption setup` makes its key"
        super().__init__(f"{what} is locked: {cure}")
        self.has_key = has_key


class NotKeptError(MnemoError):
    """Memory is paused or off, or a condition says that this text is not to be kept."""


class HeldForReviewError(MnemoError):
    """The text waits in Review: it looked like prompt injection, or an agent would have changed a pinned note."""


class StorageError(MnemoError):
    """The disk or the database failed; the change in hand was not made."""


class StoppedError(MnemoError):
    """The caller asked for a long change to stop, and it was rolled back."""
