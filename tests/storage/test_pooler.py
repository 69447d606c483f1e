"""Behind a real PgBouncer."""

import pytest

from tests.support.places import Note, bump, eventually, record
from tests.support.postgres import pgbouncer, sql
from tgbot.storage import StorageError, survey
from tgbot.storage.backup.transfer import backup, restore


@pytest.mark.parametrize(
    ("mode", "sessions", "round_robin"),
    [("transaction", 1, 0), ("transaction", 3, 0), ("transaction", 2, 1), ("statement", 1, 0)],
)
def test_a_pooler_that_shares_sessions_is_refused_before_anything_is_written(
    database, mode, sessions, round_robin
):
    with pgbouncer(database.url, mode, sessions, server_round_robin=round_robin) as url:
        for use in (
            lambda: database.open(url),
            lambda: survey(database.folder, url),
            lambda: backup(database.folder, url, database.folder / "backup"),
        ):
            with pytest.raises(StorageError, match="direct address, or a pooler in session mode"):
                use()
    assert sql(database.url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


def test_instances_work_together_behind_a_pooler_in_session_mode(database):
    with pgbouncer(database.url, "session", 2, default_pool_size=20, server_round_robin=1) as url:
        stores = [database.open(url) for _ in range(2)]
        here, there = (store.collection("notes", Note) for store in stores)
        heard = record(here)
        there.update("a", bump)
        eventually(lambda: heard == [("a", Note(1))])
        assert [store.leading for store in stores] == [True, False]
        assert backup(database.folder, url, database.folder / "backup") == 1
        assert restore(database.folder, url, database.folder / "backup", replace=True) == 1
        database.close()
