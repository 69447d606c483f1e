"""Other instances' writes: heard through LISTEN, and looked up after a lost connection."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from psycopg import Notify

from tgbot.storage.backend import ABSENT
from tgbot.storage.background import TICK
from tgbot.storage.collection import Collection
from tgbot.storage.postgres.connections import Connection, connect, in_database
from tgbot.storage.postgres.schema import CHANNEL

# A row is stamped before it is committed, so catching up starts this much earlier than the last contact.
OVERLAP = timedelta(seconds=30)


class Listener:
    def __init__(self, url: str, collections: Mapping[str, Collection[Any]]) -> None:
        self._url = url
        self._collections = collections
        self._connection: Connection | None = None
        self._heard_until: datetime | None = None
        self._news: dict[tuple[str, str], int] = {}

    def listen(self) -> Connection:
        with in_database():
            connection = self._connection = connect(self._url)
            connection.add_notify_handler(self._hear)
            connection.execute(f"LISTEN {CHANNEL}")
            if self._heard_until:
                self._catch_up(connection, self._heard_until - OVERLAP)
            else:
                self._heard_until = connection.scalar("SELECT now()")
        return connection

    def step(self) -> None:
        try:
            with in_database():
                connection = self._connection or self.listen()
                if not self._news:
                    connection.has_input(TICK)
                # Any query collects the notifications, and shows that the connection is alive.
                now = connection.scalar("SELECT now()")
            for (collection, key), version in self._news.items():
                if collection in self._collections:
                    self._collections[collection].refresh(key, version)
            self._news.clear()
            self._heard_until = now
        except BaseException:
            self.hang_up()
            raise

    def hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self._news.clear()

    def _hear(self, notify: Notify) -> None:
        collection, key, version = notify.payload.split(" ")
        self._news[collection, key] = int(version)

    def _catch_up(self, connection: Connection, since: datetime) -> None:
        for name, collection in list(self._collections.items()):
            # Deleted rows leave no trace, so every cached key is asked after too.
            cached = collection.cached_keys()
            rows = connection.execute(
                "SELECT key, version FROM roundtable_documents"
                " WHERE shelf = %s AND (changed_at >= %s OR key = ANY(%s))",
                [name, since, cached],
            ).fetchall()
            for key, version in (dict.fromkeys(cached, ABSENT) | dict(rows)).items():
                # A notification heard since LISTEN is as new as this row, or a newer one follows it.
                self._news.setdefault((name, key), version)
