"""Several instances on one PostgreSQL, and losing the way to it."""

import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.places import Note, bump, eventually, put, record
from tests.support.postgres import PASSWORD, sql
from tests.support.relay import Relay
from tgbot.storage import Unavailable
from tgbot.storage.postgres import connections, leadership, listener


@pytest.fixture
def relay(database):
    relay = Relay(database.url)
    yield relay
    relay.close()


@pytest.fixture
def unnotified(monkeypatch):
    """Keeps cached copies stale, as they are until a notification arrives."""
    monkeypatch.setattr(listener.Listener, "_hear", lambda self, notify: None)


def test_instances_that_start_together_share_the_work_and_have_one_leader(database):
    with ThreadPoolExecutor(6) as threads:
        stores = list(threads.map(lambda _: database.open(), range(3)))
        collections = list(threads.map(lambda store: store.collection("notes", Note), stores))
        counts = threads.map(lambda notes: notes.update("a", bump).count, collections * 30)
        assert sorted(counts) == list(range(1, 91))
    assert [notes.get("a") for notes in collections] == [Note(90)] * 3
    eventually(lambda: any(store.leading for store in stores))
    assert sum(store.leading for store in stores) == 1
    query = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'roundtable'"
    assert sql(database.url, query)[0][0] <= 18


def test_a_stale_copy_decides_nothing(database, unnotified):
    here, there = database.notes(), database.notes()
    here.update("a", bump)

    there.update("a", bump)
    assert (here.peek("a"), here.get("a")) == (Note(1), Note(2))

    there.update("a", bump)
    assert here.update("a", bump) == Note(4)

    there.update("a", bump)
    assert here.update("a", lambda note: bump(note) if note.count == 5 else note) == Note(6)

    there.update("a", bump)
    assert here.update("a", lambda note: bump(note) if note.count == 7 else 1 / 0) == Note(8)

    there.update("a", bump)
    assert here.update("a", lambda note: None if note.count == 8 else note) == Note(9)


def test_a_document_made_again_is_not_taken_for_the_deleted_one(database, unnotified):
    here, there = database.notes(), database.notes()
    here.update("a", put(Note(1, "first")))
    there.update("a", put(None))
    there.update("a", put(Note(1, "second")))
    assert here.update("a", bump) == Note(2, "second")


def test_each_instance_hears_each_write_once(database):
    here, there = database.notes(), database.notes()
    heard_here, heard_there, expected = record(here), record(there), []
    for notes, value in [(there, Note(1)), (here, Note(2)), (there, None), (here, Note(3)), (there, Note(4))]:
        notes.update("a", put(value))
        assert here.get("a") == there.get("a") == value
        expected.append(("a", value))
        eventually(lambda: heard_here == heard_there == expected)


def test_listeners_catch_up_and_leadership_moves_when_an_instance_is_cut_off(database, relay):
    first, second = database.open(relay.url), database.open()
    here, there = first.collection("notes", Note), second.collection("notes", Note)
    for key in ("changed", "deleted", "same"):
        here.update(key, bump)
    heard = record(here)
    assert (first.leading, second.leading) == (True, False)

    relay.state = "cut"
    eventually(lambda: second.leading and not first.leading)
    there.update("changed", bump)
    there.update("deleted", put(None))
    there.update("created", bump)
    relay.state = "open"
    eventually(lambda: dict(heard) == {"changed": Note(2), "deleted": None, "created": Note(1)})
    assert not first.leading

    second.close()
    eventually(lambda: first.leading)
    assert not second.leading


def test_a_leader_that_goes_silent_stops_before_another_starts(database, relay, monkeypatch):
    monkeypatch.setattr(leadership, "LEASE", 0.6)
    monkeypatch.setattr(leadership, "SESSION_TIMEOUT", 1.0)
    first = database.open(relay.url)
    eventually(lambda: first.leading)
    second = database.open()
    relay.state = "silent"
    eventually(lambda: second.leading)
    assert not first.leading


def test_a_write_whose_answer_is_lost_is_refused_but_never_applied_twice(database, relay, monkeypatch):
    notes = database.open(relay.url).collection("notes", Note)
    notes.update("a", bump)
    heard = record(notes)
    with monkeypatch.context() as impatient:
        impatient.setattr(connections.Connection, "patience", property(lambda _: 0.2, lambda *_: None))
        relay.state = "deaf"
        with pytest.raises(Unavailable, match="isn't answering"):
            notes.update("a", bump)
        assert (notes.peek("a"), heard) == (Note(1), [])
        eventually(lambda: b'"count":2' in database.body("a"))
        relay.state = "open"
    sql(
        database.url,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'roundtable'",
    )
    eventually(lambda: heard == [("a", Note(2))])


def test_a_lost_database_refuses_until_it_is_back(database, postgres):
    store = database.open()
    notes = store.collection("notes", Note)
    notes.update("a", bump)
    postgres.stop()
    for use in (store.check, notes.keys, lambda: notes.get("a"), lambda: notes.update("a", bump)):
        with pytest.raises(Unavailable, match="isn't answering"):
            use()
    assert notes.peek("a") == Note(1)
    eventually(lambda: not store.leading)
    postgres.start()
    assert notes.update("a", bump) == Note(2)
    eventually(lambda: store.leading)

    postgres.stop()
    postgres.start()
    assert notes.update("a", bump) == Note(3)


def test_a_read_only_database_fails_the_check(database):
    store = database.open()
    name = database.url.rpartition("/")[2]
    sql(database.url, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    sql(
        database.url, "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE query LIKE 'COMMIT'"
    )
    with pytest.raises(Unavailable, match="read-only"):
        store.check()


def test_a_wrong_url_is_explained_without_its_password(database):
    for url, advice in [
        (database.url.replace(PASSWORD, PASSWORD + "2"), "user and password"),
        (database.url + "_missing", "don't exist"),
        (database.url.replace(PASSWORD, PASSWORD + "%zz"), "malformed"),
        (database.url.replace("postgres:", "mysql:"), "malformed"),
    ]:
        with pytest.raises(Unavailable, match=advice) as refusal:
            database.open(url)
        assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
    assert database.open(f" {database.url}\r\n").leading
