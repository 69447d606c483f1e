"""Which instance leads: the one whose connection holds an advisory lock."""

import logging
import time

from tgbot.storage.postgres.connections import Connection, connect, in_database
from tgbot.storage.postgres.schema import LEADER_LOCK

log = logging.getLogger(__name__)

# A leader that is cut off or frozen stops after LEASE seconds; only later does the server free its lock.
LEASE = 2.0
SESSION_TIMEOUT = 3.0


class Leadership:
    def __init__(self, url: str) -> None:
        self._url = url
        self._connection: Connection | None = None
        self._locked = False
        self._until = 0.0
        self.term = 0

    def leading(self) -> bool:
        return time.monotonic() < self._until

    def step(self) -> None:
        """Try for the lock, or renew the lease on it.

        The lease begins a step after the lock is won, which gives a leader whose connection was cut the
        time to notice.
        """
        try:
            with in_database():
                if self._connection is None:
                    self._connection = connect(self._url)
                    self._connection.execute(f"SET idle_session_timeout = {int(SESSION_TIMEOUT * 1000)}")
                if self._locked:
                    asked = time.monotonic()
                    self._connection.execute("SELECT 1")
                    ended, self._until = self._until, asked + LEASE
                    if ended <= time.monotonic():
                        self.term += 1
                elif self._connection.scalar("SELECT pg_try_advisory_lock(%s)", LEADER_LOCK):
                    self._locked = True
                    log.info("This instance now leads.")
        except BaseException:
            self.resign()
            raise

    def resign(self) -> None:
        self._until = 0.0
        self._locked = False
        if self._connection:
            self._connection.close()
        self._connection = None
