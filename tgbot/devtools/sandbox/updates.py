"""The updates that the bot has yet to receive, and how it wants them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from tgbot.devtools.sandbox.params import Json

TAP_LIFETIME = 150
LIFETIME = 24 * 3600


@dataclass(slots=True)
class Webhook:
    url: str
    secret: str
    max_connections: int
    last_error: tuple[float, str] | None = None


class Updates:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._ids = count(100_000_001)
        self._queue: dict[int, tuple[float, Json]] = {}
        self.allowed: list[str] = []
        self.webhook: Webhook | None = None
        # Lets a waiting long poll see that a newer one has taken its place.
        self.polls = 0

    def add(self, kind: str, payload: Json) -> None:
        if kind in self.allowed if self.allowed else kind != "chat_member":
            number = next(self._ids)
            expiry = self._clock() + (TAP_LIFETIME if kind == "callback_query" else LIFETIME)
            self._queue[number] = expiry, {"update_id": number, kind: payload}

    def pending(self) -> list[Json]:
        now = self._clock()
        self._queue = {number: entry for number, entry in self._queue.items() if entry[0] >= now}
        return [update for _, update in self._queue.values()]

    def confirm(self, number: int) -> None:
        self._queue.pop(number, None)

    def confirm_before(self, offset: int) -> None:
        """A negative offset keeps that many from the end."""
        numbers = list(self._queue)
        for number in numbers[:offset] if offset < 0 else [n for n in numbers if n < offset]:
            self.confirm(number)

    def clear(self) -> None:
        self._queue.clear()
