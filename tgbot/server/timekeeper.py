"""The thread that runs the deadlines, on whichever instance leads."""

import logging
import threading
from collections.abc import Callable

from tgbot.rooms.scheduler import Scheduler
from tgbot.rooms.uptime import Uptime
from tgbot.storage import StorageError, Store

log = logging.getLogger(__name__)

TICK = 0.1
AFTER_TROUBLE = 2.0


class Timekeeper(threading.Thread):
    def __init__(
        self, store: Store, scheduler: Scheduler, uptime: Uptime, cut_off: Callable[[], bool] = lambda: False
    ) -> None:
        """While the server is `cut_off` from its players, it counts as down."""
        super().__init__(name="timekeeper", daemon=True)
        self._store, self._scheduler, self._uptime = store, scheduler, uptime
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
        self._scheduler.stand_by()

    def step(self) -> None:
        if not self._store.leading:
            self._scheduler.stand_by()
            return
        # A new deployment stays empty, so that it takes a restore without --replace.
        if not self._cut_off() and self._uptime.beat(needed=self._scheduler.unsettled > 0):
            self._resumed_term = 0
        # The sender forgets its rooms whenever the lead is lost, even if this thread didn't see that happen.
        if (term := self._store.term) != self._resumed_term:
            self._scheduler.resume()
            self._resumed_term = term
            log.info("running the deadlines of %d rooms", self._scheduler.unsettled)
        self._scheduler.tick(self._uptime.refresh)
