"""One row a document, guarded by its version."""

import secrets
from collections.abc import Callable, Sequence

from tgbot.storage.backend import ABSENT, FORMAT, Conflict, Stored, nothing
from tgbot.storage.postgres import schema
from tgbot.storage.postgres.connections import Pool

EXPECTED_ROW = "shelf = %(collection)s AND key = %(key)s AND version = %(expected)s"
INSERT = (
    "INSERT INTO roundtable_documents (shelf, key, version, body, written_in)"
    f" VALUES (%(collection)s, %(key)s, %(version)s, %(body)s, {FORMAT}) ON CONFLICT DO NOTHING"
)
UPDATE = (
    "UPDATE roundtable_documents SET version = %(version)s, body = %(body)s, changed_at = DEFAULT"
    f" WHERE {EXPECTED_ROW}"
)
DELETE = f"DELETE FROM roundtable_documents WHERE {EXPECTED_ROW}"
SET_ASIDE = (
    f"WITH gone AS ({DELETE} RETURNING shelf, key, body)"
    " INSERT INTO roundtable_unreadable (shelf, key, body) SELECT * FROM gone"
)


def new_version() -> int:
    """Random, so no version comes round again after a delete, a restore or a rolled-back database."""
    return secrets.randbits(63) | 1


class Rows:
    shared = True

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def mark(self, collection: str) -> None:
        with self._pool.borrow() as connection:
            schema.mark(connection, collection)

    def read(self, collection: str, key: str, known: int) -> Stored:
        with self._pool.borrow() as connection:
            row = connection.execute(
                "SELECT version, CASE WHEN version <> %s::bigint THEN body END FROM roundtable_documents"
                " WHERE shelf = %s AND key = %s",
                [known, collection, key],
                binary=True,
            ).fetchone()
        return Stored(*row) if row else Stored(ABSENT, None)

    def read_many(self, collection: str, keys: Sequence[str]) -> dict[str, bytes]:
        query = "SELECT key, body FROM roundtable_documents WHERE shelf = %s AND key = ANY(%s)"
        with self._pool.borrow() as connection:
            return dict(connection.execute(query, [collection, list(keys)], binary=True).fetchall())

    def write(
        self,
        collection: str,
        key: str,
        body: bytes | None,
        expected: int,
        waiting: Callable[[], None] = nothing,
    ) -> int:
        if body is None:
            self._change(DELETE, collection=collection, key=key, expected=expected)
            return ABSENT
        version = new_version()
        waiting()
        statement = INSERT if expected == ABSENT else UPDATE
        self._change(statement, collection=collection, key=key, expected=expected, version=version, body=body)
        return version

    def set_aside(self, collection: str, key: str, expected: int) -> None:
        self._change(SET_ASIDE, collection=collection, key=key, expected=expected)

    def erase_set_aside(self, matches: Callable[[str, str, bytes], bool]) -> None:
        with self._pool.borrow() as connection:
            rows = connection.execute(
                "SELECT shelf, key, body FROM roundtable_unreadable", binary=True
            ).fetchall()
        for row in rows:
            if matches(*row):
                with self._pool.borrow() as connection:
                    connection.execute(
                        "DELETE FROM roundtable_unreadable WHERE shelf = %s AND key = %s AND body = %s", row
                    )

    def keys(self, collection: str) -> list[str]:
        with self._pool.borrow() as connection:
            rows = connection.execute("SELECT key FROM roundtable_documents WHERE shelf = %s", [collection])
            return sorted(key for (key,) in rows)

    def check(self) -> None:
        with self._pool.borrow() as connection:
            schema.probe(connection)

    def _change(self, statement: str, **params: object) -> None:
        # Never retried: a write whose answer was lost may have been committed.
        with self._pool.borrow() as connection:
            changed = connection.execute(statement, params).rowcount
        if not changed:
            raise Conflict
