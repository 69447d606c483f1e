"""A clock that stands still while the server is down, so that downtime runs out no deadline."""

from collections.abc import Callable

from tgbot.rooms.documents import Heartbeat
from tgbot.storage import Store

BEAT_EVERY = 5.0
# Silence for longer than this is downtime.
GAP = 10.0


class Uptime:
    def __init__(self, store: Store, wall: Callable[[], float]) -> None:
        self._collection = store.collection("clock", Heartbeat, keep=lambda beat: True)
        self._wall = wall

    def __call__(self) -> float:
        return _reading(self._collection.peek("uptime"), self._wall())

    def afresh(self) -> float:
        """Slower, but right even when a restore has only just put the clock back."""
        return _reading(self._collection.get("uptime"), self._wall())

    def beat(self, needed: bool = True) -> None:
        """Call often, from the instance that runs the deadlines. It stores nothing until first `needed`."""
        wall, last = self._wall(), self._collection.peek("uptime")
        due = needed if last is None else abs(wall - last.seen_at) >= BEAT_EVERY
        if due:
            self._collection.update("uptime", lambda last: _next(last or Heartbeat(wall, 0.0), wall))


def _reading(last: Heartbeat | None, wall: float) -> float:
    return wall if last is None else min(wall, last.seen_at + GAP) - last.downtime


def _next(last: Heartbeat, wall: float) -> Heartbeat:
    return Heartbeat(wall, last.downtime + max(0.0, wall - last.seen_at - GAP))
