"""How fast the bot may write, as buckets that refill."""

from dataclasses import dataclass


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


def chat_budget(chat_id: int) -> Bucket:
    return Bucket(5, 14 / 60) if chat_id < 0 else Bucket(5, 1)


def overall_budget() -> Bucket:
    return Bucket(3, 26)


class Allowances:
    """How often each person may make the bot speak in each chat."""

    def __init__(self) -> None:
        self._buckets: dict[tuple[int, int], Bucket] = {}
        self._sweep_at = 0.0

    def take(self, chat_id: int, user_id: int, now: float) -> bool:
        if now >= self._sweep_at:
            self._buckets = {key: bucket for key, bucket in self._buckets.items() if bucket.full_at > now}
            self._sweep_at = now + 60
        bucket = self._buckets.setdefault(
            (chat_id, user_id), Bucket(5, 1 / 30) if chat_id < 0 else Bucket(20, 0.5)
        )
        if bucket.ready_at() > now:
            return False
        bucket.take(now)
        return True
