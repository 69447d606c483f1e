"""The thread that runs deadlines and computer players, on whichever instance leads."""

import logging
import threading
from collections.abc import Callable

from tgbot.rooms import Rooms
from tgbot.rooms.uptime import Uptime
from tgbot.storage import StorageError, Store

log = logging.getLogger(__name__)

TICK = 0.1
AFTER_TROUBLE = 2.0


class Timekeeper(threading.Thread):
    def __init__(
        self, store: Store, rooms: Rooms, uptime: Uptime, cut_off: Callable[[], bool] = lambda: False
    ) -> None:
        """While the server is `cut_off` from its players, it counts as down."""
        super().__init__(name="timekeeper", daemon=True)
        self._store, self._rooms, self._uptime = store, rooms, uptime
        self._cut_off = cut_off
        self._stopping = threading.Event()
        self._resumed_term = 0

    def run(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            try:
                self.step()
                pause = TICK
            except StorageError as error:
                log.error("%s", error)
                pause = AFTER_TROUBLE
            except Exception:
                log.exception("deadlines will be tried again")
                pause = AFTER_TROUBLE

    def stop(self) -> None:
        self._stopping.set()
        self.join(1)

    def step(self) -> None:
        if not self._store.leading:
            self._rooms.stand_by()
            return
        # The sender forgets its rooms in any break, even one that this thread spent waiting on storage.
        if (term := self._store.term) != self._resumed_term:
            self._rooms.resume()
            self._resumed_term = term
            log.info("running the deadlines of %d rooms", self._rooms.unsettled)
        if not self._cut_off():
            # A new deployment stays empty, so that it takes a restore without --replace.
            self._uptime.beat(needed=self._rooms.unsettled > 0)
        self._rooms.tick(self._uptime.afresh)
