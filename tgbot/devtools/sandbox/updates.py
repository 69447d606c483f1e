"""The updates that the bot has yet to receive, and how it wants them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from random import Random

from tgbot.devtools.sandbox.params import Json
from tgbot.devtools.sandbox.unknown import Unknown, with_unknown

TAP_LIFETIME = 150
LIFETIME = 24 * 3600


@dataclass(slots=True)
class Webhook:
    url: str
    secret: str
    max_connections: int
    last_error: tuple[float, str] | None = None


Queue = tuple[str, int]


def queue_of(update: Json) -> Queue:
    """Telegram keeps the order of the updates in one queue, and no other order."""
    match update:
        case {"message": message} | {"edited_message": message}:
            return "messages", message["chat"]["id"]
        case {"callback_query": tap}:
            return "taps", tap["from"]["id"]
        case {"my_chat_member": change}:
            return "the bot's status", change["chat"]["id"]
        case {"chat_member": change}:
            return "a member's status", change["new_chat_member"]["user"]["id"]
    return "alone", update["update_id"]


def interleaved(updates: list[Json], rng: Random) -> list[Json]:
    """The updates in one of the orders in which a webhook may get them."""
    queues: dict[Queue, list[Json]] = {}
    for update in updates:
        queues.setdefault(queue_of(update), []).append(update)
    return [queues[queue_of(update)].pop(0) for update in rng.sample(updates, len(updates))]


class Updates:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._ids = count(100_000_001)
        self._queue: dict[int, tuple[float, Json]] = {}
        self.allowed: list[str] = []
        self.webhook: Webhook | None = None
        # Lets a waiting long poll see that a newer one has taken its place.
        self.polls = 0
        # What the next updates hold that is unknown to the bot, and in how many of them.
        self.unknown: tuple[Unknown, float] = Unknown.FIELDS, 0

    def add(self, kind: str, payload: Json) -> None:
        if not (kind in self.allowed if self.allowed else kind != "chat_member"):
            return
        what, times = self.unknown
        self.unknown = what, times - 1
        for name, content in with_unknown(what, kind, payload) if times > 0 else [(kind, payload)]:
            number = next(self._ids)
            expiry = self._clock() + (TAP_LIFETIME if name == "callback_query" else LIFETIME)
            self._queue[number] = expiry, {"update_id": number, name: content}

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
