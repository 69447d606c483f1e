"""Durable documents, each a small TinyDB of its own, in files or in PostgreSQL."""

from .collection import Collection
from .errors import InUse, Invalid, NotEmpty, StorageError, TooNew, Unavailable, Unreadable
from .store import Store, open_store
from .survey import Survey, survey
from .transfer import backup, restore, reviser

__all__ = [
    "Collection",
    "InUse",
    "Invalid",
    "NotEmpty",
    "StorageError",
    "Store",
    "Survey",
    "TooNew",
    "Unavailable",
    "Unreadable",
    "backup",
    "open_store",
    "restore",
    "reviser",
    "survey",
]
