"""What a place for documents must do. A backend sees only names and bytes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

KEY = re.compile(r"[A-Za-z0-9_-]{1,80}")
COLLECTION = re.compile(r"(?!unreadable$)[a-z][a-z0-9_-]{0,39}")

# The format that this version writes. The store, each collection and each document are marked with it.
FORMAT = 2
# The store's own mark is kept as if the store were a collection with no name.
WHOLE_STORE = ""
# A restore keeps this collection's stored documents, so that it can't undo an erasure.
ERASURES = "erasures"
# A server writes this collection as it starts, so a store that has no other takes a restore as an empty one.
MENUS = "menus"

# Versions are only ever compared for equality. This one means that there is no document.
ABSENT = 0


class Stored(NamedTuple):
    version: int
    # None when there is no document, or when the reader already has this version.
    body: bytes | None


class Marker(NamedTuple):
    collection: str
    format: int


class Item(NamedTuple):
    collection: str
    key: str
    body: bytes


class Conflict(Exception):
    """Another instance changed the document after it was read."""


def nothing() -> None:
    pass


class Backend(Protocol):
    # Whether other instances write here too, so that a cached copy may be stale.
    shared: bool

    def mark(self, collection: str) -> None:
        """Make room for a collection and record its format, or raise TooNew."""

    def read(self, collection: str, key: str, known: int) -> Stored: ...

    def read_many(self, collection: str, keys: Sequence[str]) -> dict[str, bytes]:
        """The bodies of those that exist."""

    def write(
        self,
        collection: str,
        key: str,
        body: bytes | None,
        expected: int,
        waiting: Callable[[], None] = nothing,
    ) -> int:
        """Durably replace the `expected` version, or delete it if `body` is None. Returns the new one.

        It calls `waiting` just before it starts to wait for the disk or the database.
        """

    def set_aside(self, collection: str, key: str, expected: int) -> None: ...

    def erase_set_aside(self, matches: Callable[[str, str, bytes], bool]) -> None: ...

    def keys(self, collection: str) -> list[str]: ...

    def check(self) -> None: ...
