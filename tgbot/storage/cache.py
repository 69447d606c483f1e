"""The values of a collection that are in memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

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
        self._recent: OrderedDict[str, Entry[T]] = OrderedDict()

    def get(self, key: str) -> Entry[T] | None:
        with self._guard:
            if key in self._recent:
                self._recent.move_to_end(key)
                return self._recent[key]
            return self._kept.get(key)

    def put(self, key: str, entry: Entry[T]) -> None:
        kept = entry.value is not None and self._keep is not None and self._keep(entry.value)
        with self._guard:
            self._kept.pop(key, None)
            self._recent.pop(key, None)
            (self._kept if kept else self._recent)[key] = entry
            if len(self._recent) > RECENT:
                self._recent.popitem(last=False)

    def keys(self) -> list[str]:
        with self._guard:
            return [*self._kept, *self._recent]
