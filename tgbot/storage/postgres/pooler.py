"""Refuses a pooler that lends a server's session for one transaction or statement at a time.

Notifications, the leader's lock, time limits and prepared statements all belong to a session. Behind such a
pooler they would be lost or shared without any error.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from tgbot.storage.errors import StorageError
from tgbot.storage.postgres.connections import Connection, connect, in_database

SHARED_SESSIONS = (
    "DATABASE_URL leads to a pooler in transaction or statement mode, where instances would miss each "
    "other's changes: use the database's direct address, or a pooler in session mode."
)
# A pooler that picks a session at random is unlikely to pick the same ones this often.
ASKED = 5


@contextmanager
def own_session(url: str, patience: float | None = None) -> Iterator[Connection]:
    """A connection that has been shown to keep one session to itself."""
    with in_database(), closing(connect(url, patience)) as connection:
        # Only PostgreSQL itself greets a client with the id of the process that then serves it.
        if _process(connection) != connection.info.backend_pid:
            with closing(connect(url)) as other:
                ours, others = ({_process(each) for _ in range(ASKED)} for each in (connection, other))
            # Either a connection moved between sessions, or two connections shared one.
            if (len(ours), len(others)) != (1, 1) or ours == others:
                raise StorageError(SHARED_SESSIONS)
        yield connection


def _process(connection: Connection) -> int:
    [(process,)] = connection.execute("SELECT pg_backend_pid()", prepare=False)
    return int(process)
