"""How fast the bot may write."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

from cachetools import TLRUCache


# The `limits` library can't say when the next call will be free, which the sender needs in order to plan.
@dataclass(slots=True)
class Bucket:
    """Allows `burst` at once and `rate` a second after that, so at most `burst + rate * n` in n seconds."""

    burst: float
    rate: float
    # When the bucket will be full again.
    full_at: float = float("-inf")

    def ready_at(self) -> float:
        return self.full_at - (self.burst - 1) / self.rate

    def take(self, now: float) -> None:
        self.full_at = max(self.full_at, now) + 1 / self.rate

    def assume_spent(self, now: float) -> None:
        """Another process has been writing here, and may have just made all the calls that it could."""
        self.full_at = now + self.burst / self.rate


# Telegram allows 20 calls a minute in a group, about one a second in any chat, and about 30 a second in all.
GROUP_CALLS = 20
CHAT_GAP = 1.0
REMEMBERED_PEOPLE = 100_000


def chat_limit(chat_id: int) -> Bucket:
    """A group's calls are spread evenly, since any that came early would force a long gap a minute later."""
    return Bucket(1, GROUP_CALLS / 60 if chat_id < 0 else 1 / CHAT_GAP)


def overall_limit() -> Bucket:
    return Bucket(3, 26)


class PersonLimits:
    """How often each person may make the bot speak in each chat. A bucket is forgotten once it is full."""

    def __init__(self, clock: Callable[[], float], in_a_group: int = 5) -> None:
        self._clock, self._in_a_group, self._lock = clock, in_a_group, Lock()
        self._buckets = TLRUCache[tuple[int, str], Bucket](
            REMEMBERED_PEOPLE, lambda key, bucket, now: bucket.full_at, clock
        )

    def take(self, chat_id: int, player: str) -> bool:
        with self._lock:
            bucket = self._buckets.get((chat_id, player)) or (
                Bucket(self._in_a_group, 1 / 30) if chat_id < 0 else Bucket(20, 0.5)
            )
            if bucket.ready_at() > self._clock():
                return False
            bucket.take(self._clock())
            self._buckets[chat_id, player] = bucket
            return True
