"""What a collection promises, on files and on PostgreSQL alike."""

import gc
import threading
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from tests.support.places import Note, bump, eventually, put, record
from tgbot.storage import Invalid, StorageError, TooNew, Unavailable, cache

STORED = '{"_default":{"1":{"format":2,"value":{"count":3,"text":"Мерлин 🗡","open":true}}}}'.encode()


def test_a_write_is_stored_with_its_format_and_survives_a_restart(place):
    note = Note(3, "Мерлин 🗡")
    assert place.notes().update("a", put(note)) is note
    assert place.body("a") == STORED
    assert place.contents() == {"a": note}


def test_a_collection_behaves_like_a_dictionary(place, monkeypatch):
    monkeypatch.setattr(cache, "RECENT", 1)
    notes, model = place.notes(keep=lambda note: note.open), {}
    values = st.none() | st.builds(Note, st.integers(), st.text(), st.booleans())

    @given(st.lists(st.tuples(st.sampled_from("abc"), values), max_size=3))
    def apply(writes):
        for key, value in writes:
            assert notes.update(key, put(value)) == value
            model[key] = value
        assert {key: notes.get(key) for key in model} == {key: notes.peek(key) for key in model} == model
        assert notes.keys() == sorted(key for key in model if model[key])

    apply()
    assert place.contents() == {key: value for key, value in model.items() if value}


def test_pydantic_models_are_stored_too(place):
    class Seat(BaseModel, frozen=True, strict=True):
        knows: tuple[int, ...]

    place.open().collection("seats", Seat).update("a", put(Seat(knows=(1, 2))))
    place.close()
    assert place.open().collection("seats", Seat).get("a") == Seat(knows=(1, 2))


def test_only_real_writes_are_timed_and_announced(place):
    store, seconds = place.open(), []
    store.on_write = seconds.append
    notes = store.collection("notes", Note)
    heard = record(notes)
    notes.update("a", bump)
    assert notes.update("a", lambda note: note) == Note(1)
    assert notes.update("missing", put(None)) is None
    with pytest.raises(ZeroDivisionError):
        notes.update("a", lambda note: 1 / 0)
    notes.update("a", put(None))
    assert heard == [("a", Note(1)), ("a", None)]
    assert len(seconds) == 2
    assert place.contents() == {}


def test_a_key_that_no_document_could_have_is_not_found(place):
    notes = place.notes()
    notes.update("a", bump)
    for key in ["", "../notes/a", "a.json", "a\n", "a\0", "é", "a b", "a" * 81]:
        assert (notes.get(key), notes.peek(key), notes.update(key, lambda note: note)) == (None, None, None)
        with pytest.raises(StorageError, match="A key must be"):
            notes.update(key, bump)
    assert notes.keys() == ["a"]


def test_simultaneous_updates_all_count_and_are_announced_in_order(place):
    notes = place.notes()
    heard = record(notes)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda key: (notes.update(key, bump), notes.get(key)), "ab" * 40))
    for key in "ab":
        assert [note.count for name, note in heard if name == key] == list(range(1, 41))
    assert place.contents() == {"a": Note(40), "b": Note(40)}


def test_changes_can_read_each_other_and_write_to_another_collection(place):
    store = place.open()
    notes, totals = store.collection("notes", Note), store.collection("totals", Note)
    both_locked = threading.Barrier(2, timeout=30)

    def change(note):
        both_locked.wait()
        assert (notes.get("a"), notes.get("b")) == (None, None)
        totals.update("all", bump)
        both_locked.wait()
        return Note(1)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda key: notes.update(key, change), "ab"))
    assert totals.get("all") == Note(2)


def test_a_change_cannot_update_its_own_document(files):
    notes = files.notes()
    with pytest.raises(RuntimeError, match="is changing"):
        notes.update("a", lambda note: notes.update("a", bump))
    assert notes.update("a", bump) == Note(1)


def test_listeners_hear_stored_values_in_order_whatever_other_listeners_do(files, caplog):
    notes, stored = files.notes(), []
    notes.watch(lambda key, note: stored.append(b'"count":%d' % note.count in files.body(key)))
    notes.watch(lambda key, note: 1 / 0)
    notes.watch(lambda key, note: note.count == 1 and notes.update(key, bump))
    heard = record(notes)
    assert notes.update("a", bump) == Note(1)
    assert heard == [("a", Note(1)), ("a", Note(2))]
    assert stored == [True, True]
    assert "ZeroDivisionError" in caplog.text


def test_only_kept_and_recent_values_stay_in_memory(place, monkeypatch, size):
    monkeypatch.setattr(cache, "RECENT", 5)
    store = place.open()
    notes = store.collection("notes", Note, keep=lambda note: note.open)
    kept, finished = weakref.ref(notes.update("kept", bump)), []
    for number in range(size(30, 10_000)):
        notes.update(f"n{number}", bump)
        finished.append(weakref.ref(notes.update(f"n{number}", put(Note(open=False)))))
    store.close()
    assert notes.peek("kept") is kept() is not None
    assert sum(note() is not None for note in finished) == 5
    gc.collect(0)
    assert not store._locks._locks


def test_an_unreadable_document_is_set_aside_whole_and_reported_once(place, caplog):
    damaged = {
        "cut": STORED[:-9],
        "empty": b"",
        "binary": b"\xff\0",
        "bare": b"{}",
        "deep": b"[" * 5000,
    }
    place.notes().update("good", bump)
    for key, body in damaged.items():
        place.plant(key, body)
    place.close()
    notes = place.notes()
    assert [notes.get(key) for key in [*damaged, *damaged]] == [None] * 10
    assert sorted(place.set_aside()) == sorted(damaged.values())
    assert [caplog.text.count(f"notes/{key} ") for key in damaged] == [1] * 5
    notes.update("cut", bump)
    assert place.contents() == {"cut": Note(1), "good": Note(1)}


def test_a_value_that_could_not_be_read_back_is_refused_without_being_quoted(files):
    notes, secret = files.notes(), "merlin"
    notes.update("a", bump)
    for note in [Note(count=secret), Note(text=secret + "\ud800")]:
        with pytest.raises(StorageError, match="doesn't fit") as refusal:
            notes.update("a", put(note))
        assert secret not in "".join(traceback.format_exception(refusal.value))
    assert files.contents() == {"a": Note(1)}


@pytest.mark.parametrize(
    ("old", "new"), [(b"3", b'"merlin"'), (b'"open"', b'"merlin":1,"open"'), (b'"format":2', b'"format":1')]
)
def test_sound_json_of_another_shape_is_refused_untouched_and_unquoted(place, old, new):
    notes = place.notes(if_lost=lambda key: Note())
    place.plant("a", body := STORED.replace(old, new))
    for use in (notes.get, lambda key: notes.update(key, bump)):
        with pytest.raises(Invalid, match="notes/a doesn't fit") as refusal:
            use("a")
        assert "merlin" not in "".join(traceback.format_exception(refusal.value))
    assert (place.body("a"), place.set_aside()) == (body, [])


def test_newer_data_is_refused_untouched(place):
    notes = place.notes()
    newer = b'{"_default":{"1":{"format":3,"contents":[]}}}'
    place.plant("a", newer)
    for use in (notes.get, lambda key: notes.update(key, bump)):
        with pytest.raises(TooNew, match=r"notes/a is in format 3.*upgrade"):
            use("a")
    place.close()
    place.mark(3, "notes")
    with pytest.raises(TooNew, match="notes is in format 3"):
        place.open()
    place.mark(2, "notes")
    place.mark(3)
    with pytest.raises(TooNew):
        place.open()
    assert (place.body("a"), place.set_aside()) == (newer, [])


def test_a_lone_store_leads_and_is_healthy_until_it_is_closed(place):
    store = place.open()
    notes = store.collection("notes", Note)
    assert store.leading
    store.check()
    store.close()
    for use in (store.check, lambda: notes.update("a", bump)):
        with pytest.raises(Unavailable, match="closed"):
            use()


@pytest.mark.parametrize("name", ["notes", "unreadable", "", "../up"])
def test_a_collection_needs_a_plain_name_of_its_own(files, name):
    store = files.open()
    store.collection("notes", Note)
    with pytest.raises(ValueError, match="collection name"):
        store.collection(name, Note)


def test_a_key_that_was_missing_is_seen_once_another_instance_makes_it(database):
    here, there = database.notes(), database.notes()
    assert (here.peek("a"), here.peek("b"), here.peek("c")) == (None, None, None)
    for key in "abc":
        there.update(key, bump)
    assert (here.get("a"), here.update("b", bump)) == (Note(1), Note(2))
    eventually(lambda: here.peek("c") == Note(1))


def test_guessing_at_keys_pushes_no_value_out_of_memory(place, monkeypatch):
    monkeypatch.setattr(cache, "RECENT", 2)
    store = place.open()
    notes = store.collection("notes", Note)
    note = notes.update("a", bump)
    assert [notes.get(key) for key in "bcde"] == [None] * 4
    assert len(notes.cached_keys()) <= 3
    store.close()
    assert notes.peek("a") is note
