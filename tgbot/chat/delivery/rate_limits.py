"""How fast the bot may write."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

from cachetools import TLRUCache


# The `limits` library can't say when several calls will be free, which the sender needs in order to plan.
@dataclass(slots=True)
class Bucket:
    """Allows `burst` at once and `rate` a second after that, so at most `burst + rate * n` in n seconds."""

    burst: float
    rate: float
    # When the bucket will be full again.
    full_at: float = float("-inf")

    def ready_at(self, spare: float = 0) -> float:
        """When one can be taken with `spare` more left over."""
        return self.full_at - (self.burst - 1 - spare) / self.rate

    def take(self, now: float) -> None:
        self.full_at = max(self.full_at, now) + 1 / self.rate


# Telegram allows 20 a minute in a group, about one a second in any chat, and about 30 a second in all.
CHAT_GAP = 1.0


def chat_limit(chat_id: int) -> Bucket:
    return Bucket(5, 14 / 60) if chat_id < 0 else Bucket(5, 1)


def overall_limit() -> Bucket:
    return Bucket(3, 26)


class PersonLimits:
    """How often each person may make the bot speak in each chat. A bucket is forgotten once it is full."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, Lock()
        self._buckets = TLRUCache[tuple[int, str], Bucket](
            100_000, lambda key, bucket, now: bucket.full_at, clock
        )

    def take(self, chat_id: int, player: str) -> bool:
        with self._lock:
            bucket = self._buckets.get((chat_id, player)) or (
                Bucket(5, 1 / 30) if chat_id < 0 else Bucket(20, 0.5)
            )
            if bucket.ready_at() > self._clock():
                return False
            bucket.take(self._clock())
            self._buckets[chat_id, player] = bucket
            return True
