"""The tables, and the format marks in them."""

from tgbot.storage.backend import FORMAT, WHOLE_STORE, Marker
from tgbot.storage.errors import refuse_newer
from tgbot.storage.postgres.connections import Connection

CHANNEL = "roundtable"
# Advisory locks are numbered, within one database.
SCHEMA_LOCK = int.from_bytes(b"RTschema")
LEADER_LOCK = int.from_bytes(b"RTleader")

# The column `shelf` holds the name of a collection.
TABLES = f"""
CREATE TABLE roundtable_formats (shelf text PRIMARY KEY, format integer NOT NULL);
CREATE TABLE roundtable_documents (
    shelf text,
    key text,
    version bigint NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    body bytea NOT NULL,
    PRIMARY KEY (shelf, key)
);
CREATE INDEX ON roundtable_documents (changed_at);
CREATE TABLE roundtable_unreadable (
    shelf text NOT NULL, key text NOT NULL, found_at timestamptz NOT NULL DEFAULT now(), body bytea NOT NULL
);
CREATE OR REPLACE FUNCTION roundtable_notify() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_notify('{CHANNEL}', concat_ws(
        ' ', coalesce(NEW.shelf, OLD.shelf), coalesce(NEW.key, OLD.key), coalesce(NEW.version, 0)));
    RETURN NULL;
END $$;
CREATE TRIGGER notify AFTER INSERT OR UPDATE OR DELETE ON roundtable_documents
    FOR EACH ROW EXECUTE FUNCTION roundtable_notify();
"""
# During a deploy the old server still runs. It refuses documents of a newer format, but it could add new
# ones in its own. Its INSERT doesn't fill this column, so that fails too.
FORMAT_COLUMN = """
ALTER TABLE roundtable_documents ADD COLUMN IF NOT EXISTS written_in integer NOT NULL DEFAULT 1;
ALTER TABLE roundtable_documents ALTER COLUMN written_in DROP DEFAULT;
"""


def has_tables(connection: Connection) -> bool:
    return connection.scalar("SELECT to_regclass('roundtable_formats')") is not None


def prepare(connection: Connection) -> None:
    with connection.transaction():
        # Instances that start together take turns.
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [SCHEMA_LOCK])
        if not has_tables(connection):
            connection.execute(TABLES)
        markers(connection)
        if format_of(connection, WHOLE_STORE) < FORMAT:
            connection.execute(FORMAT_COLUMN)
            mark(connection, WHOLE_STORE)


def format_of(connection: Connection, collection: str) -> int:
    """The format that a collection is marked with, or 0. Raises TooNew for a later one than ours."""
    found: int = connection.scalar(
        "SELECT coalesce(max(format), 0) FROM roundtable_formats WHERE shelf = %s", collection
    )
    refuse_newer(f"The database's collection {collection}" if collection else "The database", found)
    return found


def mark(connection: Connection, collection: str) -> None:
    if format_of(connection, collection) < FORMAT:
        connection.execute(
            "INSERT INTO roundtable_formats AS old VALUES (%s, %s)"
            " ON CONFLICT (shelf) DO UPDATE SET format = greatest(old.format, excluded.format)",
            [collection, FORMAT],
        )


def probe(connection: Connection) -> None:
    """A write that changes nothing."""
    connection.execute("UPDATE roundtable_formats SET format = format WHERE shelf = %s", [WHOLE_STORE])


def markers(connection: Connection) -> list[Marker]:
    """Each collection's mark. Raises TooNew if any is later than ours."""
    query = "SELECT shelf FROM roundtable_formats WHERE shelf <> %s ORDER BY shelf"
    names = connection.execute(query, [WHOLE_STORE]).fetchall()
    return [Marker(name, format_of(connection, name)) for (name,) in names]
