"""Durable documents, each a small TinyDB of its own, in files or in PostgreSQL."""

from tgbot.storage.collection import Collection
from tgbot.storage.errors import InUse, Invalid, NotEmpty, StorageError, TooNew, Unavailable, Unreadable
from tgbot.storage.store import Store, open_store
from tgbot.storage.survey import Survey, survey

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
    "open_store",
    "survey",
]
