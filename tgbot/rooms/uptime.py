"""The time by which rooms run. It stands still while the server is down, and ignores the machine's clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from tgbot.storage import Store

BEAT_EVERY = 5.0
# Time stands still this many seconds after the last heartbeat.
GAP = 10.0


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """The uptime was `reading` when the machine's clock said `seen_at`."""

    reading: float
    seen_at: float


class Uptime:
    def __init__(
        self,
        store: Store,
        wall: Callable[[], float] = time.time,
        steady: Callable[[], float] = time.monotonic,
    ) -> None:
        self._beats = store.collection("clock", Heartbeat, keep=lambda beat: True)
        self._wall, self._steady = wall, steady
        self._offset = wall() - steady()
        # The newest heartbeat, and when it was made by the steady clock.
        self._last: tuple[Heartbeat | None, float] = None, 0.0

    def __call__(self) -> float:
        beat, age = self._newest()
        return self._offset + self._steady() if beat is None else beat.reading + min(age, GAP)

    def refresh(self) -> None:
        """Read the heartbeat from storage, since a restore may only just have put it back."""
        self._beats.get("uptime")

    def beat(self, needed: bool = True) -> bool:
        """Call this often, on the instance that runs the deadlines. It says whether time had stood still.

        It stores nothing until it is first `needed`.
        """
        beat, age = self._newest()
        if age >= BEAT_EVERY if beat else needed:
            new = Heartbeat(self(), self._wall())
            self._beats.update("uptime", lambda stored: new if stored == beat else stored)
        return age > GAP

    def _newest(self) -> tuple[Heartbeat | None, float]:
        """The heartbeat and its age. The machine's clock dates it once, when this process first sees it."""
        beat, (last, made_at) = self._beats.peek("uptime"), self._last
        if beat is None:
            return None, 0.0
        if beat is not last:
            made_at = self._steady() - min(max(self._wall() - beat.seen_at, 0), GAP)
            self._last = beat, made_at
        return beat, self._steady() - made_at
