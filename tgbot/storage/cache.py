"""The values of a collection that are in memory."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

RECENT = 256


@dataclass(slots=True)
class Entry(Generic[T]):
    version: int
    value: T | None
    announced: bool = False


class Cache(Generic[T]):
    """Holds every value that `keep` wants, and the last few of the others."""

    def __init__(self, keep: Callable[[T], bool] | None) -> None:
        self._keep = keep
        self._guard = threading.Lock()
        self._kept: dict[str, Entry[T]] = {}
        self._recent: LRUCache[str, Entry[T]] = LRUCache(RECENT)

    def get(self, key: str) -> Entry[T] | None:
        with self._guard:
            return self._kept.get(key) or self._recent.get(key)

    def put(self, key: str, entry: Entry[T]) -> None:
        kept = entry.value is not None and self._keep is not None and self._keep(entry.value)
        with self._guard:
            self._kept.pop(key, None)
            self._recent.pop(key, None)
            (self._kept if kept else self._recent)[key] = entry

    def keys(self) -> list[str]:
        with self._guard:
            return [*self._kept, *self._recent]
