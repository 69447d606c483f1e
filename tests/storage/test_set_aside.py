"""Erasing documents that were set aside."""

from tests.support.places import Note


def test_only_the_matching_documents_are_erased(place):
    store, asked = place.open(), []
    notes = store.collection("notes", Note)
    store.erase_set_aside(lambda *document: 1 / 0)
    damaged = [("a", b"{Ada\xff"), ("a", b"{Ben"), ("b-1", b"{Ada")]
    for key, body in damaged:
        place.plant(key, body)
        assert notes.get(key) is None

    def matches(collection, key, body):
        asked.append((collection, key, body))
        return b"Ada" in body

    store.erase_set_aside(matches)
    assert sorted(asked) == [("notes", *document) for document in damaged]
    assert place.set_aside() == [b"{Ben"]
