"""A step that repeats on a thread of its own and outlasts failures."""

import logging
import threading
from collections.abc import Callable

from tgbot.storage.errors import StorageError

log = logging.getLogger(__name__)

TICK = 0.25


class Repeating:
    def __init__(
        self, job: str, step: Callable[[], None], *, pause: float, finish: Callable[[], None] = lambda: None
    ) -> None:
        self._job = job
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(step, pause, finish), name=job, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        # A step may be waiting on a lost database, which must not hold up a shutdown.
        self._thread.join(timeout=1)

    def _run(self, step: Callable[[], None], pause: float, finish: Callable[[], None]) -> None:
        failing = False
        while not self._stopping.wait(TICK if failing else pause):
            try:
                step()
            except Exception as error:
                if not failing:
                    log.error(
                        "%s stopped. %s", self._job, error, exc_info=not isinstance(error, StorageError)
                    )
                failing = True
            else:
                if failing:
                    log.info("%s works again.", self._job)
                failing = False
        finish()
