"""The two places a store can be, with a way to reach behind its back."""

import time
from contextlib import ExitStack
from dataclasses import dataclass

from tests.support.postgres import sql
from tgbot.storage import open_store


@dataclass(frozen=True)
class Note:
    count: int = 0
    text: str = ""
    open: bool = True


def put(value):
    return lambda old: value


def bump(note):
    return Note(note.count + 1, note.text) if note else Note(1)


def record(collection):
    heard = []
    collection.watch(lambda key, value: heard.append((key, value)))
    return heard


def eventually(condition):
    """Wait for another thread or process. The limit only ends a test that has already failed."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Place:
    def __init__(self, folder, url=None):
        self.folder = folder
        self.url = url
        self._stores = ExitStack()

    def open(self, url=None):
        store = open_store(self.folder, url or self.url)
        self._stores.callback(store.close)
        return store

    def notes(self, **options):
        return self.open().collection("notes", Note, **options)

    def close(self):
        self._stores.close()

    def contents(self):
        self.close()
        notes = self.notes()
        return {key: notes.get(key) for key in notes.keys()}  # noqa: SIM118


class Files(Place):
    def plant(self, key, body):
        (self.folder / "notes" / f"{key}.json").write_bytes(body)

    def body(self, key):
        return (self.folder / "notes" / f"{key}.json").read_bytes()

    def set_aside(self):
        return [path.read_bytes() for path in self.folder.glob("unreadable/*")]

    def mark(self, format, collection=""):
        (self.folder / collection / ".format").write_text(str(format))


class Database(Place):
    def plant(self, key, body):
        sql(self.url, "INSERT INTO roundtable_documents VALUES ('notes', %s, 7, now(), %s, 2)", key, body)

    def body(self, key):
        return sql(self.url, "SELECT body FROM roundtable_documents WHERE key = %s", key)[0][0]

    def set_aside(self):
        return [body for (body,) in sql(self.url, "SELECT body FROM roundtable_unreadable")]

    def mark(self, format, collection=""):
        sql(self.url, "UPDATE roundtable_formats SET format = %s WHERE shelf = %s", format, collection)
