"""What can go wrong in storage. No message holds a document's contents or the database's password."""

from tgbot.storage.backend import FORMAT

CLOSED = "The store is closed: try again once the server has restarted."


class StorageError(Exception):
    """Storage refused; the message says why, and what to do."""


class Unavailable(StorageError):
    """The disk or the database failed. Memory is unchanged, and the call works again once storage does.

    A write that failed at the last moment may be stored all the same, so it must be safe to repeat.
    """


class InUse(StorageError):
    """Another process has the data folder."""


class Unreadable(StorageError):
    """A document, a marker or a backup is damaged."""


class Invalid(StorageError):
    """A document is sound JSON of a shape that this version doesn't know, so it is left alone."""


class TooNew(StorageError):
    """A later version wrote the data, so this one leaves it alone."""


class NotEmpty(StorageError):
    """A restore would overwrite documents."""

    def __init__(self) -> None:
        super().__init__(
            "The store already holds data: back that up under another name, then restore with --replace."
        )


def refuse_newer(what: str, found: int) -> None:
    if found > FORMAT:
        raise TooNew(
            f"{what} is in format {found}, but this version of Round Table reads only up to {FORMAT}: "
            "upgrade Round Table."
        )
