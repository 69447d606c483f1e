"""How fast the bot may write."""

from collections import deque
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
# A group is busy when it has had this many calls in the last minute.
BUSY_CALLS = 15
REMEMBERED_PEOPLE = 100_000


class GroupLimit:
    """A group's calls are spread evenly, since using them up early would silence the rest of the minute."""

    def __init__(self) -> None:
        self._even = Bucket(2, GROUP_CALLS / 60)
        self._recent = deque([float("-inf")] * GROUP_CALLS, maxlen=GROUP_CALLS)

    @property
    def full_at(self) -> float:
        return self._recent[-1] + 60

    def ready_at(self) -> float:
        # Two calls close together can force a long gap a minute later, so a busy group gets no such pair.
        spaced = min(self._recent[-1] + 1 / self._even.rate, self._recent[-BUSY_CALLS] + 60)
        return max(self._even.ready_at(), self._recent[0] + 60, spaced)

    def take(self, now: float) -> None:
        self._even.take(now)
        self._recent.append(now)

    def assume_spent(self, now: float) -> None:
        self._even.assume_spent(now)
        gap = 1 / self._even.rate
        # Each is put at the latest time at which it can have been made.
        agos = (max(0, (before - self._even.burst) * gap) for before in range(GROUP_CALLS, 0, -1))
        self._recent.extend(now - ago for ago in agos)


def chat_limit(chat_id: int) -> GroupLimit | Bucket:
    return GroupLimit() if chat_id < 0 else Bucket(1, 1 / CHAT_GAP)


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
