"""One lock for each document that is in use."""

import threading
from collections import deque
from typing import Any
from weakref import WeakValueDictionary


class KeyLock:
    """A document's lock, with the state that only its holder touches."""

    def __init__(self) -> None:
        self.mutex = threading.RLock()
        self.changing = False
        self.unannounced: deque[Any] = deque()


class KeyLocks:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[tuple[str, str], KeyLock] = WeakValueDictionary()

    def of(self, collection: str, key: str) -> KeyLock:
        """The lock is forgotten with its last reference, so keep the result for as long as it is held."""
        with self._guard:
            return self._locks.setdefault((collection, key), KeyLock())
